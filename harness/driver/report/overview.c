#include "report/overview.h"

#include "analysis/precision.h"
#include "report/section.h"
#include "store/board_name.h"
#include "util/text.h"
#include "view/headline.h"

#include <math.h>
#include <string.h>

enum {
    MOST_SETTING_COLUMNS = 4
};

static void add_fact(GString *line, const struct facts *facts, const char *before, enum fact fact,
                     const char *after)
{
    if (facts_has(facts, fact))
        text_append_item(line, ", ", "%s%s%s", before, facts_get(facts, fact), after);
}

void overview_board(struct document *document, const struct run *run)
{
    const struct facts *facts = run->facts;
    document_heading(document, 1, "%s", run_is_of_a_log(run) ? "A log of tegrastats" : board_name(facts));
    g_autoptr(GString) line = g_string_new(NULL);
    if (!text_equal(board_name(facts), facts_get(facts, FACT_BOARD)))
        add_fact(line, facts, "", FACT_BOARD, "");
    add_fact(line, facts, "", FACT_GPU_ARCHITECTURE, "");
    add_fact(line, facts, "", FACT_GPU_MULTIPROCESSORS, " SMs");
    double memory_bytes = facts_number(facts, FACT_GPU_MEMORY_BYTES);
    if (memory_bytes > 0)
        text_append_item(line, ", ", "%s GiB %s", digits_text(memory_bytes / (double)GIB).text,
                         facts_number(facts, FACT_GPU_INTEGRATED) == 1 ? "shared with the CPU"
                                                                       : "dedicated memory");
    add_fact(line, facts, "L4T ", FACT_L4T, "");
    if (facts_has(facts, FACT_GPU_NAME))
        add_fact(line, facts, "CUDA ", FACT_CUDA, "");
    add_fact(line, facts, "found in mode ", FACT_MODE, "");
    add_fact(line, facts, "", FACT_CPU_CORES_USABLE, " CPU cores");
    if (line->len)
        document_text(document, "%s", line->str);
}

static bool is_doubles(const struct run *run)
{
    return text_equal(facts_get(run->facts, FACT_GPU_RUNTIME), "test-double");
}

static bool is_fixtures(const struct run *run)
{
    return facts_is_yes(run->facts, FACT_SYSROOT) && facts_has(run->facts, FACT_GPU_STEPS_MHZ);
}

bool overview_is_not_real(const struct run *run)
{
    return is_doubles(run) || is_fixtures(run);
}

void overview_caveats(struct document *document, const struct run *run, bool by_name)
{
    const char *subject = by_name ? run->name : "This run";
    const char *state = facts_get(run->facts, FACT_STATE);
    if (run_is_unfinished(run))
        document_text(document, "%s is unfinished (%s).", subject, state);
    if (is_doubles(run))
        document_text(document, "%s comes from a test double, not from a GPU.", subject);
    if (is_fixtures(run))
        document_text(document, "%s was made with --sysroot: its modes, clocks and watts are not real.",
                      subject);
    if (facts_has(run->facts, FACT_RESUMED_BY_VERSION))
        document_text(document,
                      "%s was begun by jetmark %s and resumed by %s, which may measure differently.", subject,
                      facts_get(run->facts, FACT_VERSION), facts_get(run->facts, FACT_RESUMED_BY_VERSION));
    bool unlocked = !by_name && run->results->len;
    for (guint i = 0; i < run->results->len; i++)
        unlocked &= result_is_unlocked(run->results->pdata[i]);
    if (unlocked)
        document_text(document,
                      "The clocks were not locked, so %s ran at what the governor gave them. To lock them "
                      "for a run, add --clocks max, as root.",
                      facts_has(run->facts, FACT_PROGRAM) ? "the program's kernels"
                                                          : "single launches and loops");
    const char *flags = run->results->len == 1 ? flags_text(result_disturbances(run->results->pdata[0])) : "";
    if (*flags && !by_name)
        document_text(document, "Some rows are flagged: %s. The flags are explained in docs/measuring.md.",
                      flags);
}

void overview_conditions(struct document *document, const struct run *run)
{
    struct table *table =
        document_table(document, "setting,>GPU MHz,>memory MHz,>CPU MHz,>idle W,>top °C,flags");
    for (guint i = 0; i < run->results->len; i++) {
        const struct result *result = run->results->pdata[i];
        const struct conditions *seen = &result->conditions;
        if (isnan(seen->hz[DOMAIN_GPU]) && isnan(seen->idle_w) && run->results->len == 1)
            continue;
        table_text(table, result->setting);
        for (enum domain domain = 0; domain < DOMAIN_COUNT; domain++)
            table_number(table, floor(seen->hz[domain] / 1e6));
        table_figure(table, seen->idle_w, "");
        table_number(table, round(seen->temperature_c));
        table_text(table, seen->failed ? "failed" : flags_text(result_disturbances(result)))->tone =
            seen->failed ? TONE_BAD : TONE_PLAIN;
    }
}

static bool leads_the_table(const struct figure *figure)
{
    return view_of(figure->series->key.benchmark)->comes_first || series_beside(figure->series, "power");
}

/* The user's program stays in front, and then come the figures that have watts. */
static int leading_first(gconstpointer a, gconstpointer b)
{
    return leads_the_table(b) - leads_the_table(a);
}

void overview_settings(struct document *document, const struct run *run)
{
    g_autoptr(GArray) figures = headlines_of(run->results);
    g_array_sort(figures, leading_first);
    guint count = MIN(figures->len, MOST_SETTING_COLUMNS);
    struct table *table = document_table(document, "setting");
    for (guint c = 0; c < count; c++)
        table_column(table, g_array_index(figures, struct figure, c).label, true);
    for (guint r = 0; count && r < run->results->len; r++) {
        table_text(table, ((struct result *)run->results->pdata[r])->setting);
        g_autoptr(GHashTable) with_watts = g_hash_table_new(NULL, NULL);
        for (guint c = 0; c < count; c++) {
            const struct series *speed =
                result_counterpart(run->results->pdata[r], g_array_index(figures, struct figure, c).series);
            const struct series *power = series_beside(speed, "power");
            bool is_new = power && g_hash_table_add(with_watts, (gpointer)power);
            table_printf(table, "%s%s%s", series_text(speed).text, is_new ? " at " : "",
                         series_text(is_new ? power : NULL).text);
        }
    }
}

void overview_power(struct document *document, const struct result *result)
{
    g_autoptr(GPtrArray) loads = result_select(result, "*:power:sensor");
    struct table *table =
        document_table(document, "Steady load,>power,>above idle,>per operation,measured on");
    for (guint i = 0; i < loads->len; i++) {
        const struct series *load = loads->pdata[i];
        table_text(table, load->case_name);
        table_series(table, load);
        table_series(table, series_beside(load, "power_above_idle"));
        table_series(table,
                     series_beside(load, series_beside(load, "energy") ? "energy" : "energy_per_frame"));
        table_text(table, load->note);
    }
}

static void problems_of(struct document *document, const struct run *run, enum status status, guint most)
{
    g_autoptr(GHashTable) cases_by_note =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    g_autoptr(GPtrArray) firsts = g_ptr_array_new();
    for (guint i = 0; i < run->series->len; i++) {
        struct series *series = run->series->pdata[i];
        if (series->status != status)
            continue;
        if (!g_hash_table_contains(cases_by_note, series->note)) {
            g_hash_table_insert(cases_by_note, (gpointer)series->note, g_hash_table_new(NULL, NULL));
            g_ptr_array_add(firsts, series);
        }
        g_hash_table_add(g_hash_table_lookup(cases_by_note, series->note), (gpointer)series->case_name);
    }
    for (guint i = 0; i < MIN(firsts->len, most); i++) {
        const struct series *first = firsts->pdata[i];
        guint others = g_hash_table_size(g_hash_table_lookup(cases_by_note, first->note)) - 1;
        g_autofree char *more = others ? g_strdup_printf(" and %u more", others) : g_strdup("");
        g_autofree char *where =
            run->results->len > 1 ? g_strconcat(" in ", first->key.setting, NULL) : g_strdup("");
        document_item(document, "%s: %s%s%s: %s", status_name(status), first->case_name, more, where,
                      first->note);
    }
    if (most < firsts->len)
        document_item(document, "%s for %u other reasons, which summary.csv gives", status_name(status),
                      firsts->len - most);
}

void overview_problems(struct document *document, const struct run *run, guint most)
{
    problems_of(document, run, STATUS_FAILED, most);
    problems_of(document, run, STATUS_SKIPPED, most);
}

void overview_precision(struct document *document, const struct run *run)
{
    enum {
        MOST_NAMES = 20
    };
    double percent = 100 * facts_number(run->facts, FACT_PRECISION);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (guint r = 0; r < run->results->len; r++) {
        g_autoptr(GPtrArray) lacking = precision_lacking(run->results->pdata[r]);
        for (guint i = 0; i < lacking->len; i++) {
            const struct series *series = lacking->pdata[i];
            g_ptr_array_add(names, g_strdup_printf("%s%s%s (%s within %s%% after %u repeats)",
                                                   run->results->len > 1 ? series->key.setting : "",
                                                   run->results->len > 1 ? " " : "", series->case_name,
                                                   series->key.metric,
                                                   digits_text(100 * series_imprecision(series)).text,
                                                   series->values->len));
        }
    }
    for (guint r = 0; percent > 0 && r < run->results->len; r++) {
        const struct result *result = run->results->pdata[r];
        g_autoptr(GPtrArray) unknown = precision_unknown(result);
        for (guint i = 0; i < unknown->len; i++) {
            const struct series *series = unknown->pdata[i];
            g_ptr_array_add(names, g_strdup_printf("%s%s%s (no valid figure)",
                                                   run->results->len > 1 ? result->setting : "",
                                                   run->results->len > 1 ? " " : "", series->case_name));
        }
    }
    g_autofree char *list = text_join(names, ", ", MOST_NAMES);
    if (percent > 0 && (*list || run_count(run, STATUS_OK)))
        document_text(document,
                      *list ? "These did not get within %g%%: %s." : "Every case is known to within %g%%.%s",
                      percent, list);
}

/* Versions and names may look like numbers, but only these are counts, sizes and rates. */
static bool is_quantity(const char *key, const char *value)
{
    return g_regex_match_simple("^(gpu|cpu|cuda_says|memory|peak|over_current|under_voltage|slowdown|"
                                "duration)_(?!name|architecture|steps|measuring)",
                                key, 0, 0) &&
           *value && text_equal(number_text(g_ascii_strtod(value, NULL)).text, value);
}

void overview_facts(struct document *document, const struct facts *facts)
{
    struct table *table = document_table(document, "key,value");
    for (guint i = 0; i < facts->by_key->keys->len; i++) {
        const char *key = facts->by_key->keys->pdata[i];
        table_text(table, key);
        if (is_quantity(key, dictionary_get(facts->by_key, key)))
            table_number(table, dictionary_number(facts->by_key, key));
        else
            table_text(table, dictionary_get(facts->by_key, key));
    }
}
