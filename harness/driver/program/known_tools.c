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

static bool is_users(const struct tool_reader *reader, const char *name)
{
    for (guint i = 0; reader->rules && i < reader->rules->len; i++)
        if (text_equal(((const struct metric_rule *)reader->rules->pdata[i])->name, name))
            return true;
    return false;
}

/* NULL if the user has a metric of that name. */
static struct printed_figure *add_as(const struct tool_reader *reader, GPtrArray *printed, const char *name,
                                     const char *unit, uint64_t flag_bits, const char *text)
{
    if (is_users(reader, name))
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

/* How many of this output's tests so far are that one, of that setup. */
static guint count_occurrences(const struct tool_reader *reader, const char *test,
                               const struct llm_setup *setup)
{
    guint count = 0;
    for (guint i = 0; i < reader->llm_figures->len; i++) {
        const struct printed_figure *figure = reader->llm_figures->pdata[i];
        count += llm_is_same_test(figure->name, test) && llm_is_same_setup(figure->llm, setup);
    }
    return count;
}

/* The figure that an earlier execution, or the other output, gave for the same test; or NULL. */
static const struct printed_figure *earlier_figure(const GPtrArray *printed, const char *test,
                                                   const struct llm_setup *setup, guint occurrence)
{
    for (guint i = 0; i < printed->len; i++) {
        const struct printed_figure *figure = printed->pdata[i];
        bool is_same =
            figure->llm && llm_is_same_test(figure->name, test) && llm_is_same_setup(figure->llm, setup);
        if (is_same && occurrence-- == 0)
            return figure;
    }
    return NULL;
}

static char *free_name(const GPtrArray *printed, const char *test)
{
    char *name = g_strdup(test);
    for (guint number = 2; printed_find(printed, name); number++) {
        g_free(name);
        name = g_strdup_printf("%s.%u", test, number);
    }
    return name;
}

/* A figure is known by its model, so that two models are never pooled, in whatever order they come. */
static void add_llama_result(struct tool_reader *reader, const struct llama_result *result,
                             GPtrArray *printed)
{
    if (!reader->llm_figures)
        reader->llm_figures = g_ptr_array_new();
    g_autofree char *test = llm_test_name(result->test);
    guint occurrence = count_occurrences(reader, test, &result->setup);
    const struct printed_figure *earlier = earlier_figure(printed, test, &result->setup, occurrence);
    g_autofree char *name = earlier ? g_strdup(earlier->name) : free_name(printed, test);
    struct printed_figure *figure =
        is_users(reader, test) ? NULL : add_as(reader, printed, name, LLM_UNIT, 0, result->tokens_per_s);
    if (!figure)
        return;
    if (!figure->llm) {
        figure->llm = g_new(struct llm_setup, 1);
        *figure->llm = result->setup;
    }
    g_ptr_array_add(reader->llm_figures, figure);
}

void tool_reader_take(struct tool_reader *reader, const char *line, GPtrArray *printed)
{
    const char *info = strstr(line, "[I] ");
    g_autofree char *message = info ? g_strchomp(g_strdup(info + strlen("[I] "))) : NULL;
    if (message)
        take_trtexec(reader, message, printed);
    if (strstr(line, "Average over "))
        take_old_trtexec(reader, line, printed);
    g_autoptr(GArray) results = llama_reader_take(&reader->llama, line);
    for (guint i = 0; results && i < results->len; i++)
        add_llama_result(reader, &g_array_index(results, struct llama_result, i), printed);
    if (llama_says_cuda_failed(line))
        printed_note_cuda_failed(printed);
    reader->knows_the_tool |= reader->within != TOOL_NONE || reader->llama.is_recognised ||
                              g_str_has_prefix(line, "&&&& RUNNING TensorRT.trtexec");
}

void tool_reader_clear(struct tool_reader *reader)
{
    g_clear_pointer(&reader->times, g_hash_table_unref);
    g_clear_pointer(&reader->llm_figures, g_ptr_array_unref);
    llama_reader_clear(&reader->llama);
}
