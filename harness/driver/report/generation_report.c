#include "report/generation_report.h"

#include "analysis/mode_caps.h"
#include "report/section.h"
#include "util/text.h"

#include <math.h>

static const enum tone TONES[] = {
    [HEALTH_UNKNOWN] = TONE_DOUBT, [HEALTH_NORMAL] = TONE_GOOD, [HEALTH_LOW] = TONE_BAD};

static const char *const DOUBTS[] = {
    [GENERATION_IS_JUDGED] = "",
    [GENERATION_FAILED] = "the program went wrong, and the notes in summary.csv say how",
    [GENERATION_OF_UNKNOWN_MODEL] = "the run lacks the model's name, size or backend; measure it again",
    [GENERATION_OFF_THE_GPU] = "the rule is for a model that is all on the GPU",
    [GENERATION_PERHAPS_OFF_THE_GPU] = "some models of this size have more layers than -ngl put on the GPU",
    [GENERATION_ON_OTHER_BACKEND] = "the rule is for CUDA",
    [GENERATION_ON_UNKNOWN_CHIP] = "there is no rule for this machine's chip",
    [GENERATION_OF_EXPERTS] = "a mixture of experts reads only a part of itself for a token, and has no rule",
    [GENERATION_OF_LOOKUP_TABLES] =
        "much of this model is tables that a token does not read, so it has no rule",
    [GENERATION_OF_FEW_BITS] = "the rule was fitted to no quantisation under Q2_K",
    [GENERATION_OF_MORE_THAN_NAMED] =
        "it has over twice the parameters of its name, so it may be a mixture of experts",
    [GENERATION_WITH_OTHER_CACHE] = "the rule was fitted to no other type_k or type_v than f16",
    [GENERATION_OF_FEW_TOKENS] = "so few tokens are too short a test; give llama-bench -n 128",
    [GENERATION_IN_LONG_CONTEXT] =
        ("there is no rule for a context of over " G_STRINGIFY(LONGEST_CONTEXT_TOKENS) " tokens"),
    [GENERATION_WITH_SLOW_CPU] = "the CPU was set slower than in any of the published results",
    [GENERATION_AT_UNKNOWN_CLOCKS] = "its clocks or its module are not known; outside a container they are",
    [GENERATION_TOO_FAST] = "that is more than a dense model of its size can give at these clocks",
    [GENERATION_UNDER_THE_RANGE] =
        "that is under the usual, but not so far that the rule's error could not explain it",
};

static const struct {
    const char *words; /* to follow "Likely cause:" */
    const char *evidence;
    const char *fix;
} CAUSES[] = {
    [SLOWED_BY_CPU_BUILD] = {"a build without CUDA",
                             "This llama.cpp was built without CUDA, so it ran on the CPU.",
                             "build it with cmake -DGGML_CUDA=ON"},
    [SLOWED_BY_FAILED_CUDA] =
        {"CUDA did not start", "llama.cpp could not start CUDA, so it ran on the CPU.",
         "program.log has its reason, and 'jetmark doctor' checks the driver; a container "
         "needs --runtime nvidia"},
    [SLOWED_BY_LAYERS_ON_CPU] = {"layers left on the CPU", "The layers beyond those of -ngl run on the CPU.",
                                 "give -ngl 99"},
    [SLOWED_BY_OPTION] = {"an option that leaves work on the CPU",
                          "An option keeps a part of the work off the GPU.",
                          "leave out -dev none, -nkvo and -ot"},
    [SLOWED_BY_SWAPPING] =
        {"swapping", "The board swapped while it ran.",
         "take a smaller model or quantisation; 'jetmark run capacity' says what fits, and what "
         "holds the rest"},
    [SLOWED_BY_UNUSED_GPU] =
        {"a GPU that was not used",
         "No work on the GPU was seen, though that of a container or a service would not be.",
         "see in program.log whether llama.cpp found the GPU"},
};

char *generation_range_text(struct token_speed speed)
{
    if (isnan(speed.least) || isnan(speed.most))
        return g_strdup("");
    return g_strdup_printf("%s to %s", digits_text(speed.least).text, figure_text(speed.most, LLM_UNIT).text);
}

/* The few words for what holds it back; NULL for nothing. */
static const char *cause_words(const struct generation_sign *sign)
{
    if (sign->slowed_by == SLOWED_BY_THE_BOARD)
        return limiter_cause_words(sign->board_cause);
    if (sign->slowed_by)
        return CAUSES[sign->slowed_by].words;
    return sign->has_lost_speed ? limiter_cause_words(CAUSE_UNKNOWN) : NULL;
}

char *generation_report_sentence(const struct generation_sign *sign)
{
    const struct series *series = sign->measured;
    g_autofree char *setup = llm_setup_text(&sign->setup);
    g_autofree char *range = generation_range_text(sign->speed);
    g_autofree char *word = g_ascii_strup(health_word(sign->health), -1);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s: %s generates %s", word, setup,
                    series->status == STATUS_OK ? series_text(series).text : "nothing");
    if (series->result->run->results->len > 1)
        g_string_append_printf(text, " in %s", series->result->setting);
    if (*range)
        g_string_append_printf(text, ", where %s is expected at these clocks", range);
    if (sign->doubt)
        g_string_append_printf(text, "; %s", DOUBTS[sign->doubt]);
    const char *cause = cause_words(sign);
    if (cause)
        g_string_append_printf(text, sign->has_lost_speed ? ". Likely cause: %s" : ". It is held back by %s",
                               cause);
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}

char *generation_report_cause(const struct generation_sign *sign)
{
    if (sign->slowed_by && sign->slowed_by != SLOWED_BY_THE_BOARD)
        return g_strdup_printf("%s Fix: %s", CAUSES[sign->slowed_by].evidence, CAUSES[sign->slowed_by].fix);
    if (sign->may_leave_layers)
        return g_strdup_printf("If the model has over %.0f layers, the rest ran on the CPU. Fix: %s",
                               sign->setup.gpu_layers - 1, CAUSES[SLOWED_BY_LAYERS_ON_CPU].fix);
    if (sign->health == HEALTH_LOW && !sign->slowed_by)
        return g_strdup(
            "Nothing that was recorded explains the gap. Fix: 'sudo jetmark health' tests the board "
            "itself; if that is normal, build a recent llama.cpp in its Release configuration");
    return NULL;
}

enum health generation_report_verdict(struct document *document, const struct run *run)
{
    g_autoptr(GArray) signs = generation_signs_of_run(run);
    const struct generation_sign *worst = generation_worst(signs);
    if (!worst) {
        document_verdict(document, TONE_PLAIN,
                         "UNKNOWN: this run has no test of generation alone; give llama-bench -n 128.");
        return HEALTH_UNKNOWN;
    }
    g_autofree char *sentence = generation_report_sentence(worst);
    document_verdict(document, TONES[worst->health], "%s", sentence);
    return worst->health;
}

/* It takes over the text, which may be NULL. */
static void say_once(struct document *document, GHashTable *said, char *text)
{
    if (text && g_hash_table_add(said, text))
        document_item(document, "%s", text);
}

static char *limiter_text(const struct generation_sign *sign, const struct limiter *limiter)
{
    const struct result *result = sign->measured->result;
    bool is_sweep = result->run->results->len > 1;
    /* In a sweep, the low modes were asked for. */
    if (is_sweep && limiter->cause == CAUSE_MODE)
        return NULL;
    GString *text = g_string_new(NULL);
    if (is_sweep && limiter->kind != LIMITER_CHOICE)
        g_string_append_printf(text, "%s: ", result->setting);
    g_string_append_printf(text, "%s Fix: %s", limiter->evidence, limiter->fix);
    return g_string_free(text, FALSE);
}

static char *fastest_mode_text(const struct generation_sign *sign)
{
    struct token_speed fastest;
    if (!generation_gains_by_mode(sign, &fastest))
        return NULL;
    g_autofree char *model = llm_model_text(&sign->setup);
    g_autofree char *range = generation_range_text(fastest);
    return g_strdup_printf("At the clocks of mode %s, %s should give %s: %.1f times what these do.",
                           mode_caps_fastest(sign->measured->result->run->facts).name, model, range,
                           fastest.expected / sign->speed.expected);
}

static void say_causes(struct document *document, const GArray *signs, bool with_boards_limiters)
{
    g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < signs->len; i++) {
        const struct generation_sign *sign = generation_sign_at(signs, i);
        say_once(document, said, generation_report_cause(sign));
        g_autoptr(GArray) limiters = generation_limiters(sign);
        for (guint l = 0; with_boards_limiters && l < limiters->len; l++)
            say_once(document, said, limiter_text(sign, limiters_at(limiters, l)));
        say_once(document, said, fastest_mode_text(sign));
    }
}

static void add_row(struct table *table, const struct generation_sign *sign)
{
    const struct series *series = sign->measured;
    bool several = series->result->run->results->len > 1;
    g_autofree char *model = llm_model_text(&sign->setup);
    g_autofree char *range = generation_range_text(sign->speed);
    table_printf(table, "%s%s%s", several ? series->result->setting : "", several ? ": " : "",
                 series->key.metric);
    table_text(table, model);
    table_series(table, series);
    table_text(table, range);
    table_text(table, health_word(sign->health))->tone = sign->health ? TONES[sign->health] : TONE_PLAIN;
}

void generation_report_signs(struct document *document, const struct run *run, bool with_boards_limiters)
{
    g_autoptr(GArray) signs = generation_signs_of_run(run);
    say_causes(document, signs, with_boards_limiters);
    struct table *table = document_table(document, "Generation,model,>measured,>expected,verdict");
    g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool has_range = false;
    for (guint i = 0; i < signs->len; i++) {
        const struct generation_sign *sign = generation_sign_at(signs, i);
        add_row(table, sign);
        has_range |= !isnan(sign->speed.least);
        if (sign->doubt && signs->len > 1)
            say_once(document, said,
                     g_strdup_printf("%s: %s.", sign->measured->key.metric, DOUBTS[sign->doubt]));
    }
    if (has_range)
        document_text(document, "The range is an estimate, from %s.", token_rule_for(run)->source);
}

void generation_report_records(struct table *table, const struct run *run)
{
    g_autoptr(GArray) signs = generation_signs_of_run(run);
    for (guint i = 0; i < signs->len; i++) {
        const struct generation_sign *sign = generation_sign_at(signs, i);
        const struct series *series = sign->measured;
        table_text(table, facts_get(run->facts, FACT_BOARD));
        table_text(table, series->result->setting);
        table_text(table, series->key.metric);
        table_text(table, series->case_name);
        table_text(table, series->unit);
        table_number(table, series->median);
        table_number(table, sign->speed.expected);
        table_number(table, sign->speed.memory_limit);
        table_text(table, health_word(sign->health));
        table_text(table, cause_words(sign));
        table_text(table, isnan(sign->speed.expected) ? NULL : "published");
        table_text(table, sign->doubt ? DOUBTS[sign->doubt] : token_rule_for(run)->source);
    }
}
