/* A misspelt name in a view picks nothing and says nothing, so each is held against what can be measured. */
#include "support.h"

#include "program/account.h"
#include "protocol/names.h"
#include "protocol/protocol.h"
#include "run/energy.h"
#include "run/program_tasks.h"
#include "store/case_name.h"
#include "util/text.h"
#include "view/view.h"

#include <glob.h>

#define KERNEL_METRICS "total calls mean min max share per_frame calls_per_frame"
#define LITERAL "\"(?:[^\"\\\\\\n]|\\\\.)*\""

static GArray *keys; /* struct row_key of every row that there can be; `bytes` is 1 if it has a size */
static GString *unknown;

static void add_keys(struct row_key key, const char *metrics, const char *timer)
{
    g_auto(GStrv) each = text_split(metrics, " ");
    for (char **metric = each; *metric; metric++) {
        key = row_key_make("", key.benchmark, key.variant, key.bytes, *metric, timer);
        g_array_append_val(keys, key);
    }
}

static void add_catalogue(void)
{
    g_autofree char *worker = g_build_filename(g_getenv("BUILD"), "double", WORKER_NAME, NULL);
    g_autofree char *text = NULL;
    assert_true(g_spawn_sync(NULL, (char *[]){worker, "describe", NULL}, NULL, G_SPAWN_DEFAULT, NULL, NULL,
                             &text, NULL, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    struct row_key key = {0};
    for (char **line = lines; *line && **line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, "\t", -1);
        if (text_equal(fields[0], SAY_BENCHMARK)) {
            key.benchmark = g_intern_string(fields[1]);
            key.bytes = *fields[3] != '\0';
        } else if (text_equal(fields[0], SAY_VARIANT)) {
            key.variant = g_intern_string(fields[1]);
            add_keys(key, ENERGY_WATTS_AND_JOULES, "sensor");
        } else {
            add_keys(key, fields[1], *fields[3] == '1' ? "cupti" : TIMER_HOST);
        }
    }
    assert_true(keys->len > 0);
}

static void add_program(void)
{
    g_autoptr(GPtrArray) metrics = g_ptr_array_new();
    const struct program programs[] = {
        {.name = "app", .metrics = metrics},
        {.name = "app", .metrics = metrics, .frame = "frame", .deadline_ns = 1}};
    for (size_t p = 0; p < G_N_ELEMENTS(programs); p++) {
        g_autoptr(GPtrArray) tasks = program_tasks(&programs[p], &(struct config){0}, "", 1);
        for (guint t = 0; t < tasks->len; t++) {
            const GArray *rows = ((struct task *)tasks->pdata[t])->rows;
            for (guint r = 0; r < rows->len; r++)
                g_array_append_val(keys, g_array_index(rows, struct row, r).key);
        }
    }
    add_keys((struct row_key){.benchmark = PROGRAM_BENCHMARK, .variant = "app"},
             "p50.range p99.range rate.range end_to_end_p50 end_to_end_p99 dropped", TIMER_HOST);
    add_keys((struct row_key){.benchmark = PROGRAM_BENCHMARK, .variant = "app"}, "peak_memory cpu",
             TIMER_PROC);
    add_keys((struct row_key){.benchmark = STAGE_BENCHMARK, .variant = "any"},
             "p50 p99 rate busy thread_busy", TIMER_HOST);
    add_keys((struct row_key){.benchmark = KERNEL_BENCHMARK, .variant = "any"}, KERNEL_METRICS, "cupti");
    for (enum account_entry entry = 0; entry < ACCOUNT_ENTRY_COUNT; entry++) {
        struct row_key key = account_key("", entry);
        g_array_append_val(keys, key);
    }
}

static void begin(void)
{
    if (!keys) {
        keys = g_array_new(FALSE, FALSE, sizeof(struct row_key));
        unknown = g_string_new(NULL);
        add_catalogue();
        add_program();
    }
    g_string_truncate(unknown, 0);
}

/* `benchmark` is the one that the row must be of, or NULL for any. */
static bool exists(const char *benchmark, const char *pattern)
{
    g_autofree char *cases = g_strndup(pattern, strcspn(pattern, ":"));
    uint64_t bytes = case_name_bytes(cases) ? case_name_bytes(cases) : MIB;
    for (guint i = 0; i < keys->len; i++) {
        struct row_key key = g_array_index(keys, struct row_key, i);
        if (benchmark && !text_equal(benchmark, key.benchmark))
            continue;
        g_autofree char *name = case_name(key.benchmark, key.variant, key.bytes * bytes);
        if (series_matches(&(struct series){.key = key, .case_name = name}, pattern))
            return true;
    }
    return false;
}

static void require_rows(const char *benchmark, const char *rows)
{
    g_auto(GStrv) patterns = text_split(rows, ",");
    for (char **pattern = patterns; *pattern; pattern++)
        if (!exists(benchmark, *pattern))
            text_append_item(unknown, " ", "%s", *pattern);
}

static bool cell_exists(const char *line, const char *pattern)
{
    g_auto(GStrv) parts = g_strsplit(pattern, "{}", -1);
    g_autofree char *expanded = g_strjoinv(line, parts);
    return exists(NULL, expanded);
}

/* A grid may have holes, but no line and no column's pattern that can never have a figure. */
static void check_grid(const struct grid *grid)
{
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    for (const struct grid_column *column = grid->columns; column->rows; column++) {
        g_auto(GStrv) patterns = text_split(column->rows, ",");
        for (char **pattern = patterns; *pattern; pattern++) {
            bool found = false;
            for (const struct axis_value *line = grid->lines; line->name; line++) {
                if (cell_exists(line->name, *pattern)) {
                    found = true;
                    g_hash_table_add(used, (gpointer)line);
                }
            }
            if (!found)
                text_append_item(unknown, " ", "%s", *pattern);
        }
    }
    for (const struct axis_value *line = grid->lines; line->name; line++)
        if (!g_hash_table_contains(used, line))
            text_append_item(unknown, " ", "{%s}", line->name);
}

static void check_view(const char *benchmark, const struct view *view)
{
    require_rows(benchmark, view->lead);
    require_rows(benchmark, view->ungated);
    for (const struct dependence *entry = view->depends; entry && entry->rows; entry++)
        require_rows(benchmark, entry->rows);
    for (const struct axis_value *label = view->labels; label && label->name; label++)
        require_rows(benchmark, label->name);
    for (const struct axis_value *label = view->metric_labels; label && label->name; label++)
        require_rows(benchmark, label->name);
    for (const struct headline *headline = view->headlines; headline && headline->label; headline++)
        require_rows(benchmark, headline->rows);
    for (const struct grid *grid = view->grids; grid && grid->title; grid++)
        check_grid(grid);
    for (const struct chart *chart = view->charts; chart && chart->name; chart++)
        require_rows(NULL, chart->rows);
}

static char *replace(const char *text, const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    return g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
}

/* Checks the first group of each match, after `prefix`. What printf would fill in may be anything. */
static void check_matches(const char *source, const char *pattern, const char *prefix)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, source, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *found = g_match_info_fetch(match, 1);
        g_autofree char *open = replace(found, "%[a-z]+", "*");
        g_autofree char *rows = g_strconcat(prefix, open, NULL);
        require_rows(NULL, rows);
    }
}

/* What a view's functions look up is only to be found in their text. */
static void check_source(const char *source)
{
    g_autofree char *code = replace(source, "(" LITERAL ")|#include.*|/\\*(?s:.*?)\\*/", "\\1");
    g_autofree char *joined = replace(code, "\"\\s+\"", "");
    g_autofree char *name = replace(joined, "(?s)^(?:.*const struct view (\\w+)_view)?.*$", "\\1");
    /* The harness links views weakly, so one under a wrong name is just never used. */
    require_rows(NULL, name);
    g_autofree char *own = g_strconcat(*name ? name : "*", ":", NULL);
    check_matches(joined, "series_beside\\((?:[^()\"]|\\([^()]*\\))*,\\s*\"(\\w+)\"\\)", own);
    check_matches(joined, "(?:result_select|result_find|headline_pick)\\(\\s*\\w+,\\s*\"([\\w*]+)\"", "");
    g_autofree char *strings = replace(joined, "(" LITERAL ")|[^\"]+", "\\1");
    /* Any string, or item of a list, that has the shape of a pattern. A unit such as frames/s has too. */
    check_matches(strings, "[\",] ?([a-z0-9_]+(?:/(?!s[\",])|:)[\\w*%/:.+-]+)(?=[\",])", "");
    check_matches(strings, "\"(:[\\w*:]+)(?=[\",])", "*");
}

TEST(what_views_declare_can_be_measured)
{
    begin();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < keys->len; i++) {
        const char *benchmark = g_array_index(keys, struct row_key, i).benchmark;
        if (g_hash_table_add(seen, (gpointer)benchmark))
            check_view(benchmark, view_of(benchmark));
    }
    assert_string_equal(unknown->str, "");
}

TEST(what_views_look_up_can_be_measured)
{
    begin();
    g_autofree char *pattern = g_build_filename(g_getenv("ROOT"), "benchmarks/*/view*.c", NULL);
    glob_t files;
    assert_int_equal(glob(pattern, 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        g_autofree char *source = NULL;
        assert_true(g_file_get_contents(files.gl_pathv[i], &source, NULL, NULL));
        check_source(source);
    }
    globfree(&files);
    assert_string_equal(unknown->str, "");
}

TEST(a_typo_in_any_field_is_found)
{
    begin();
    const struct view view = {
        .lead = "program:p50, program:a",
        .ungated = "program:b",
        .depends = (const struct dependence[]){{"kernel"}, {0}},
        .labels = (const struct axis_value[]){{"program/c"}, {0}},
        .metric_labels = (const struct axis_value[]){{"program:d"}, {0}},
        .headlines = (const struct headline[]){{"", "program:p50:device"}, {0}},
        .grids = (const struct grid[]){{"", (const struct axis_value[]){{"p99"}, {"f"}, {0}},
                                        (const struct grid_column[]){{"", "program:{}"}, {"", "e:{}"}, {0}}},
                                       {0}},
        .charts = (const struct chart[]){{CHART_BARS, "", "", "program:g"}, {0}},
    };
    check_view(PROGRAM_BENCHMARK, &view);
    assert_string_equal(
        unknown->str, "program:a program:b kernel program/c program:d program:p50:device e:{} {f} program:g");
}

TEST(a_typo_in_a_function_is_found)
{
    begin();
    check_source(
        "#include \"view/view.h\"\n"
        "series_beside(f(a, b), \"p50\"); series_beside(s, \"total\"); result_find(result, \"a\");\n"
        "result_select(result, \"program:p99, program:\" \n \"b, c/%s-x%d\"); g(name, \":d:device,\");\n"
        "h(\"frames/s\", \"Note: %s\"); const struct view program_view = {0};");
    assert_string_equal(unknown->str, "program:total a program:b c/*-x* *:d:device");
    begin();
    check_source("const struct view progam_view = {0};");
    assert_string_equal(unknown->str, "progam");
}

RUN_TESTS(CASE(what_views_declare_can_be_measured), CASE(what_views_look_up_can_be_measured),
          CASE(a_typo_in_any_field_is_found), CASE(a_typo_in_a_function_is_found))
