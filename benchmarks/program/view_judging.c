/* When the rows of a program and of its kernels are valid, and when they compare. */
#include "benchmarks/program/view_judging.h"

#include "program/faults.h"
#include "program/llm_pairs.h"
#include "program/pooled.h"
#include "program/program_facts.h"
#include "util/text.h"
#include "view/view.h"

#include <string.h>

static enum mismatch mismatch_of_kernel(const struct series *old, const struct series *now,
                                        const struct run *run)
{
    (void)now;
    bool was_traced = text_equal(old->key.timer, "cupti");
    return was_traced && text_equal(facts_get(run->facts, FACT_PROGRAM_TRACED), "no") ? MISMATCH_UNTRACED
                                                                                      : MISMATCH_NONE;
}

static enum mismatch mismatch_of_program(const struct series *old, const struct series *now,
                                         const struct run *run)
{
    if (mismatch_of_kernel(old, now, run))
        return MISMATCH_UNTRACED;
    if (!now || !text_equal(old->key.timer, "cupti"))
        return MISMATCH_NONE;
    if (now->status == STATUS_SKIPPED)
        return MISMATCH_INCOMPLETE_TRACE;
    return now->median == 0 ? MISMATCH_OFF_THE_GPU : MISMATCH_NONE;
}

static bool is_tail(const struct series *series)
{
    return flags_has(series->flags, FLAG_TAIL) || view_picks(PROGRAM_TAILS, series);
}

/* Whoever names the median with --by gets the median. */
static bool is_a_median(const struct series *series)
{
    return g_str_has_prefix(series->key.metric, "p50") || g_str_has_suffix(series->key.metric, "_p50");
}

static bool tail_is_known(const struct series *figure)
{
    if (is_tail(figure) || is_a_median(figure))
        return true;
    /* Each execution is timed, so none is hidden in an average. */
    if (text_equal(figure->key.metric, "wall"))
        return true;
    return figure->tails && program_prints_per_frame(figure->result->run, figure->key.metric);
}

static bool wait_is_unchecked(const struct series *figure)
{
    if (view_picks("program:end_to_end_p50, program:end_to_end_p99, stage", figure))
        return program_stage_waits_are_unchecked(figure->result->run);
    bool is_of_ranges = !flags_has(figure->flags, FLAG_PRINTED) &&
                        g_regex_match_simple("^(p50|p99|p999|max)(\\.|$)", figure->key.metric, 0, 0);
    return is_of_ranges && program_waits_are_unchecked(figure->result->run);
}

static enum tail_source tail_source(const struct series *series)
{
    if (text_equal(series->key.metric, "p99") || text_equal(series->key.metric, "end_to_end_p99"))
        return TAIL_IS_THE_FIGURE;
    bool has_tail =
        series->tails && text_equal(series->unit, "ns") && !is_a_median(series) && !is_tail(series);
    return has_tail ? TAIL_BESIDE_MEDIAN : TAIL_NOT_KEPT;
}

static struct flags deadline_doubts(const struct series *series)
{
    struct flags doubts = {0};
    if (!tail_is_known(series))
        flags_add(&doubts, FLAG_TAIL_UNKNOWN);
    if (wait_is_unchecked(series))
        flags_add(&doubts, FLAG_WAIT_UNCHECKED);
    return doubts;
}

static char *command_instead(const struct series *series)
{
    const struct facts *facts = series->result->run->facts;
    const char *program =
        facts_has(facts, FACT_PROGRAM_ARGUMENTS) ? facts_get(facts, FACT_PROGRAM_ARGUMENTS) : "PROGRAM";
    const char *modes = series->result->run->results->len > 1 ? " --modes all" : "";
    return g_strdup_printf("%sjetmark run%s --find-frames -- %s", *modes ? "sudo " : "", modes, program);
}

static struct flags faults_of_program(const struct result *result, const struct result *before)
{
    struct flags faults = program_faults(result, before);
    if (before && !flags_any(faults) && llm_pairs_lack_a_model(result, before))
        flags_add(&faults, FLAG_MODEL_LOST);
    return faults;
}

static struct series *count_like(const struct series *old, const struct series *now)
{
    struct series *of_the_same_model = llm_pairs_counterpart(old, now);
    return of_the_same_model ? of_the_same_model : pooled_like(old, now);
}

/* A reply is mostly generation, which a setting moves in another way than it does the prompt. */
static bool is_prompt_beside_generation(const struct series *series)
{
    if (!llm_test_of(series, &(struct llm_test){0}) || llm_is_generation(series))
        return false;
    const GPtrArray *all = series->result->series;
    for (guint i = 0; i < all->len; i++)
        if (llm_is_generation(all->pdata[i]))
            return true;
    return false;
}

static bool are_of_one_setup(const struct series *a, const struct series *b)
{
    struct llm_setup x;
    struct llm_setup y;
    if (llm_setup_of(a, &x) && llm_setup_of(b, &y))
        return llm_is_same_setup(&x, &y);
    return text_equal(strchr(a->key.metric, '.'), strchr(b->key.metric, '.'));
}

static const struct series *prompt_beside(const struct series *generation)
{
    struct llm_test own;
    if (!llm_test_of(generation, &own) || own.prompt_tokens)
        return NULL;
    const GPtrArray *all = generation->result->series;
    for (guint i = 0; i < all->len; i++) {
        const struct series *series = all->pdata[i];
        struct llm_test test;
        bool is_prompt = llm_test_of(series, &test) && !test.generated_tokens;
        if (is_prompt && test.depth_tokens == own.depth_tokens && series->status == STATUS_OK &&
            are_of_one_setup(series, generation))
            return series;
    }
    return NULL;
}

const struct judging PROGRAM_JUDGING = {
    .command_instead = command_instead,
    .faults = faults_of_program,
    .lacks_repeats = program_row_lacks_repeats,
    .is_owed = program_row_is_owed,
    .mismatch = mismatch_of_program,
    .count_like = count_like,
    .is_crossed = llm_pairs_are_crossed,
    .is_secondary = is_prompt_beside_generation,
    .shown_beside = prompt_beside,
    .cannot_count_like = pooled_beyond_repair,
    .tail_source = tail_source,
    .deadline_doubts = deadline_doubts,
};

const struct judging KERNEL_JUDGING = {
    .faults = program_faults,
    .mismatch = mismatch_of_kernel,
    .cannot_count_like = pooled_beyond_repair,
};

const struct judging STAGE_JUDGING = {.faults = program_faults, .deadline_doubts = deadline_doubts};
