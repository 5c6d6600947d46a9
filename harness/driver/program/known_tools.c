#include "program/known_tools.h"

#include "program/printed.h"
#include "util/text.h"

#include <string.h>

#define NUMBER "([0-9.]+(?:e[-+]?[0-9]+)?)"

/* The groups of the first match, from index 1; NULL if there is none. The pattern is a literal. */
static char **groups_of(const char *pattern, const char *line)
{
    static GHashTable *compiled;
    compiled = compiled ? compiled : g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(compiled, pattern))
        g_hash_table_insert(compiled, (gpointer)pattern, g_regex_new(pattern, 0, 0, NULL));
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(g_hash_table_lookup(compiled, pattern), line, 0, &match)
               ? g_match_info_fetch_all(match)
               : NULL;
}

/* NULL if the user has a metric of that name. */
static struct printed_figure *add_as(const struct tool_reader *reader, GPtrArray *printed, const char *name,
                                     const char *unit, uint64_t flag_bits, const char *text)
{
    for (guint i = 0; reader->rules && i < reader->rules->len; i++)
        if (text_equal(((const struct metric_rule *)reader->rules->pdata[i])->name, name))
            return NULL;
    printed_add(printed, name, unit_for_storing(unit), (struct flags){flag_bits}, text);
    return printed_find(printed, name);
}

static void add(struct tool_reader *reader, GPtrArray *printed, const char *name, const char *unit,
                uint64_t flag_bits, const char *text)
{
    reader->times =
        reader->times ? reader->times : g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    guint times = GPOINTER_TO_UINT(g_hash_table_lookup(reader->times, name)) + 1;
    g_hash_table_insert(reader->times, g_strdup(name), GUINT_TO_POINTER(times));
    g_autofree char *numbered = times > 1 ? g_strdup_printf("%s.%u", name, times) : g_strdup(name);
    add_as(reader, printed, numbered, unit, flag_bits, text);
}

/* TensorRT 6 and earlier print a line for each few runs, and no summary. Before 5 it lacks the host's time.
 */
static void take_old_trtexec(struct tool_reader *reader, const char *line, GPtrArray *printed)
{
    g_auto(GStrv) times = groups_of("Average over [0-9]+ runs is " NUMBER " ms \\((?:host walltime is " NUMBER
                                    " ms, )?[0-9.% ]*percentile time is",
                                    line);
    if (!times)
        return;
    bool has_hosts = times[2] && *times[2];
    struct printed_figure *mean = add_as(reader, printed, "latency_mean", "ms", 0, times[has_hosts ? 2 : 1]);
    if (mean)
        mean->is_called_average = true;
    if (has_hosts)
        add_as(reader, printed, "gpu_compute", "ms", FLAG_BIT(FLAG_DETAIL), times[1]);
}

static void add_latencies(struct tool_reader *reader, const char *text, GPtrArray *printed)
{
    g_auto(GStrv) median = groups_of("median(?: =|:) " NUMBER " ms", text);
    if (median)
        add(reader, printed, "latency_p50", "ms", 0, median[1]);
    g_autoptr(GString) percents = g_string_new("50");
    g_auto(GStrv) parts = text_split(text, ",");
    for (char **part = parts; *part; part++) {
        g_auto(GStrv) since_8 = groups_of("^percentile\\(([0-9.]+)%\\) = " NUMBER " ms", *part);
        g_auto(GStrv) before_8 = groups_of("^percentile: " NUMBER " ms (?:at |\\()([0-9.]+)%", *part);
        if (!since_8 && !before_8)
            continue;
        const char *percent = since_8 ? since_8[1] : before_8[2];
        /* A name that came again would pass for a second engine's. */
        if (text_has_word(percents->str, percent))
            continue;
        text_append_item(percents, " ", "%s", percent);
        g_autofree char *name = g_strconcat("latency_p", percent, NULL);
        uint64_t detail = text_equal(percent, "99") ? 0 : FLAG_BIT(FLAG_DETAIL);
        add(reader, printed, name, "ms", FLAG_BIT(FLAG_TAIL) | detail, since_8 ? since_8[2] : before_8[1]);
    }
}

/* TensorRT 8 and later print a line for each figure; 7 a heading, and a line for each statistic. */
static void take_trtexec(struct tool_reader *reader, const char *text, GPtrArray *printed)
{
    if (text_equal(text, "=== Performance summary ==="))
        reader->within = TRT_SUMMARY;
    else if (text_equal_nocase(text, "Host Latency"))
        reader->within = TRT7_LATENCY;
    else if (text_equal(text, "GPU Compute"))
        reader->within = TRT7_COMPUTE;
    else if ((reader->within == TRT7_LATENCY && text_equal(text, "Enqueue Time")) ||
             g_str_has_prefix(text, "Total Host Walltime") || g_str_has_prefix(text, "total compute time"))
        reader->within = TOOL_NONE;
    bool is_summary = reader->within == TRT_SUMMARY;
    g_auto(GStrv) throughput = is_summary || reader->within == TRT7_LATENCY
                                   ? groups_of("^[Tt]hroughput: " NUMBER " qps", text)
                                   : NULL;
    g_auto(GStrv) compute =
        reader->within == TRT7_COMPUTE || (is_summary && g_str_has_prefix(text, "GPU Compute Time: "))
            ? groups_of("median(?: =|:) " NUMBER " ms", text)
            : NULL;
    /* TensorRT 7 prints 0 for every model with an explicit batch. */
    if (throughput && !is_summary && text_equal(throughput[1], "0"))
        return;
    if (throughput)
        add(reader, printed, "throughput", "qps", 0, throughput[1]);
    else if (compute)
        add(reader, printed, "gpu_compute", "ms", FLAG_BIT(FLAG_DETAIL), compute[1]);
    else if (reader->within == TRT7_LATENCY || (is_summary && g_str_has_prefix(text, "Latency: ")))
        add_latencies(reader, text, printed);
}

/* Named as in llama-bench's own table, whichever format it came in. */
static void add_test(struct tool_reader *reader, GPtrArray *printed, const char *speed)
{
    static const char *const words[] = {"pp", "tg", "d"};
    g_autoptr(GString) name = g_string_new(NULL);
    for (int i = 0; i < 3; i++)
        if (reader->tokens[i] > 0)
            text_append_item(name, i < 2 ? "+" : "_", "%s%" G_GINT64_FORMAT, words[i], reader->tokens[i]);
    if (name->len)
        add(reader, printed, name->str, "tokens/s", 0, speed);
    memset(reader->tokens, 0, sizeof reader->tokens);
}

static void take_test(struct tool_reader *reader, char **groups, GPtrArray *printed)
{
    for (int i = 0; groups && i < 3; i++)
        reader->tokens[i] = g_ascii_strtoll(groups[1 + i], NULL, 10);
    if (groups)
        add_test(reader, printed, groups[4]);
    g_strfreev(groups);
}

static void take_json(struct tool_reader *reader, const char *line, GPtrArray *printed)
{
    static const char *const keys[] = {"\"n_prompt\": ", "\"n_gen\": ", "\"n_depth\": "};
    for (int i = 0; i < 3; i++)
        if (strstr(line, keys[i]))
            reader->tokens[i] = g_ascii_strtoll(strstr(line, keys[i]) + strlen(keys[i]), NULL, 10);
    g_auto(GStrv) speed = strstr(line, "\"avg_ts\"") ? groups_of("\"avg_ts\": " NUMBER, line) : NULL;
    if (speed)
        add_test(reader, printed, speed[1]);
}

/* CSV and SQL. The columns before these come and go from release to release. */
#define CELL "[\"'], ?[\"']"
#define FROM_TEST_TIME CELL "[0-9-]+T[0-9:]+Z" CELL "[0-9]+" CELL "[0-9]+" CELL NUMBER

void tool_reader_take(struct tool_reader *reader, const char *line, GPtrArray *printed)
{
    const char *info = strstr(line, "[I] ");
    g_autofree char *message = info ? g_strchomp(g_strdup(info + strlen("[I] "))) : NULL;
    if (message)
        take_trtexec(reader, message, printed);
    if (strstr(line, "Average over "))
        take_old_trtexec(reader, line, printed);
    if (*line == '|' && strstr(line, "| model ") && strstr(line, " test |") && strstr(line, " t/s |"))
        reader->within = LLAMA_TABLE;
    if (strstr(line, "avg_ts,") && strstr(line, "n_prompt,")) {
        reader->within = LLAMA_COLUMNS;
        reader->has_depth = strstr(line, "n_depth,") != NULL;
    }
    if (reader->within == LLAMA_TABLE && *line == '|')
        take_test(reader,
                  groups_of("\\| +(?:pp ?([0-9]+))?\\+?(?:tg ?([0-9]+))?(?: @ d([0-9]+))? +\\| +" NUMBER " ±",
                            line),
                  printed);
    else if (reader->within == LLAMA_COLUMNS)
        take_test(reader,
                  groups_of(reader->has_depth ? "[\"']([0-9]+)" CELL "([0-9]+)" CELL "([0-9]+)" FROM_TEST_TIME
                                              : "[\"']([0-9]+)" CELL "([0-9]+)()" FROM_TEST_TIME,
                            line),
                  printed);
    take_json(reader, line, printed);
    reader->knows_the_tool |= reader->within != TOOL_NONE ||
                              g_str_has_prefix(line, "&&&& RUNNING TensorRT.trtexec") ||
                              strstr(line, "\"build_commit\": ");
}

void tool_reader_clear(struct tool_reader *reader)
{
    g_clear_pointer(&reader->times, g_hash_table_unref);
}
