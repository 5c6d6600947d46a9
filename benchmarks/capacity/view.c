#include "analysis/model_fit.h"
#include "analysis/token_speed.h"
#include "benchmarks/capacity/view_holders.h"
#include "report/advice.h"
#include "report/generation_report.h"
#include "util/text.h"

#include <math.h>

#define NO_BLOCK                                                                                             \
    "The search for one block was cut short, so the largest model is not known; run 'jetmark run capacity' " \
    "again."

static struct short_text bytes_text(double bytes)
{
    return figure_text(bytes, "bytes");
}

static const char *at_least(const struct series *series)
{
    return flags_has(series->flags, FLAG_AT_LEAST) ? "at least " : "";
}

/* What cut it short; NULL if nothing did. */
static const char *alarm_of(const struct series *total, const struct series *block)
{
    struct flags flags = total->flags;
    flags_merge(&flags, block->flags);
    if (flags_has(flags, FLAG_SWAPPED))
        return "It stopped early, when the board began to swap. The cache that it displaced is gone now, so "
               "another run may get further.";
    if (flags_has(flags, FLAG_MEMORY_PRESSURE))
        return "It stopped early, because programs were waiting for memory; run it again when the board is "
               "at rest.";
    if (flags_has(flags, FLAG_MEMORY_TAKEN))
        return "Another program took memory meanwhile; run it again when the board is at rest.";
    return NULL;
}

static char *why_it_stopped(const struct series *total, const struct series *block, double reserve_bytes)
{
    if (alarm_of(total, block))
        return g_strdup(alarm_of(total, block));
    if (flags_has(total->flags, FLAG_CONTAINER_LIMIT))
        return g_strdup_printf(
            "It stopped %s short of the limit of this container or unit; docker's --memory or "
            "systemd's MemoryMax raises that.",
            bytes_text(reserve_bytes).text);
    if (flags_has(total->flags, FLAG_AT_LEAST))
        return g_strdup_printf("It stopped at a reserve of %s, which it leaves to other programs.",
                               bytes_text(reserve_bytes).text);
    return g_strdup("CUDA refused any more.");
}

/* Of several repeats the lowest counts, since a model must fit every time. */
static char *answer_of(const struct series *total, const struct series *block)
{
    if (series_lowest(total) == 0)
        return g_strdup(flags_has(total->flags, FLAG_AT_LEAST) ? "No memory could be taken safely."
                                                               : "The GPU can have no memory now.");
    return g_strdup_printf("The GPU can have %s%s now, and %s%s in one block.", at_least(total),
                           bytes_text(series_lowest(total)).text, at_least(block),
                           bytes_text(series_lowest(block)).text);
}

static void add_fits(struct document *document, const struct series *total, const struct series *block)
{
    if (model_fit_lacks_block(total, block)) {
        document_text(document, NO_BLOCK);
        return;
    }
    struct table *table = document_table(document, "The largest model,>parameters,>file,>estimated speed");
    g_autoptr(GArray) fits = model_fits_in(series_lowest(total), series_lowest(block));
    for (guint i = 0; i < fits->len; i++) {
        struct model_fit fit = g_array_index(fits, struct model_fit, i);
        g_autofree char *range = generation_range_text(token_speed_in(total->result, fit.model_bytes));
        table_text(table, fit.quantisation);
        table_printf(table, "%.1f B", fit.parameters / 1e9);
        table_figure(table, fit.model_bytes, "bytes");
        table_text(table, range);
    }
    if (table_row_count(table))
        document_text(document,
                      "The file's size is the real limit. It allows for a context of %d tokens; 'jetmark "
                      "advise' gives the basis.",
                      FIT_CONTEXT_TOKENS);
}

static void summarise(struct document *document, const struct result *result)
{
    const struct series *total = result_find(result, "capacity:total");
    const struct series *block = series_beside(total, "block");
    const struct series *reserve = series_beside(total, "reserve");
    const struct series *cuda_free = series_beside(total, "cuda_free");
    if (!block || !reserve || !cuda_free)
        return;
    g_autofree char *answer = answer_of(total, block);
    g_autofree char *why = why_it_stopped(total, block, reserve->median);
    /* A page has its verdict at the top. */
    if (document->format == FORMAT_HTML)
        document_text(document, "%s", answer);
    else
        document_verdict(document, TONE_PLAIN, "%s", answer);
    document_text(document, "%s cudaMemGetInfo called %s free.", why, series_text(cuda_free).text);
    holders_summarise(document, total, block, reserve);
    add_fits(document, total, block);
}

static void advise_fit(struct advice *advice, const struct series *total, struct model_fit fit)
{
    g_autofree char *range = generation_range_text(token_speed_in(total->result, fit.model_bytes));
    advice_say(advice, fit.quantisation, total,
               "%s: up to %.1f B parameters, a file of %s, with %s for the context%s%s.", fit.quantisation,
               fit.parameters / 1e9, bytes_text(fit.model_bytes).text, bytes_text(fit.context_bytes).text,
               *range ? "; expect " : "", range);
}

static void say_basis(struct document *document, const struct series *total)
{
    const struct result *result = total->result;
    document_text(
        document,
        "These are estimates for a dense model in llama.cpp, with a context of %d tokens and %s for "
        "llama.cpp itself. The file's size is the real limit, since models differ in their bits for each "
        "parameter. "
        "Gemma, Phi-3 and Llama 2 may need up to four times as much for the context: Gemma 2 9B takes 1344 "
        "MiB.%s",
        FIT_CONTEXT_TOKENS, bytes_text(FIT_RUNTIME_BYTES).text,
        flags_has(total->flags, FLAG_AT_LEAST)
            ? " The memory was not taken to its end, so a larger one may fit."
            : "");
    if (!token_rule_for(result->run))
        document_text(document, "There is no rule for the speed on this machine's chip.");
    else if (isnan(token_speed_in(result, GIB).least))
        document_text(document, "The speed cannot be told, since the clocks or the module are not known.");
    else
        document_text(document,
                      "The speeds are for the clocks of %s and a context of up to %d tokens, from %s.",
                      result->setting, LONGEST_CONTEXT_TOKENS, token_rule_for(result->run)->source);
}

static void advise(struct advice *advice, const struct result *result)
{
    const struct series *total = result_find(result, "capacity:total");
    const struct series *block = series_beside(total, "block");
    if (!block)
        return;
    g_autofree char *answer = answer_of(total, block);
    document_text(advice->document, "%s", answer);
    if (alarm_of(total, block))
        document_text(advice->document, "%s", alarm_of(total, block));
    if (model_fit_lacks_block(total, block)) {
        advice_say(advice, "unknown", total, NO_BLOCK);
        return;
    }
    g_autoptr(GArray) fits = model_fits_in(series_lowest(total), series_lowest(block));
    for (guint i = 0; i < fits->len; i++)
        advise_fit(advice, total, g_array_index(fits, struct model_fit, i));
    if (fits->len)
        say_basis(advice->document, total);
    else
        advice_say(
            advice, "none", total,
            "No model is sure to fit in that, with a context of %d tokens and %s for llama.cpp itself.",
            FIT_CONTEXT_TOKENS, bytes_text(FIT_RUNTIME_BYTES).text);
}

/* A tile has no other place for it. */
static const char *label_if_at_least(const struct series *series)
{
    if (!flags_has(series->flags, FLAG_AT_LEAST))
        return NULL;
    return text_equal(series->key.metric, "total") ? "Memory for the GPU, at least"
                                                   : "In one block, at least";
}

const struct view capacity_view = {
    .question = "Which models fit?",
    .subject = "Memory for the GPU",
    .ungated = "capacity",
    .metric_labels = (const struct axis_value[]){{"capacity:total", "Memory for the GPU"},
                                                 {"capacity:block", "In one block"},
                                                 {"capacity:reserve", "Left in reserve"},
                                                 {"capacity:cuda_free", "Called free by CUDA"},
                                                 {0}},
    .metric_label = label_if_at_least,
    .headlines =
        (const struct headline[]){{"Memory for the GPU", "capacity:total, capacity:block", .each = true},
                                  {0}},
    .charts = (const struct chart[]){{0}},
    .summarise = summarise,
    .advise = advise,
};
