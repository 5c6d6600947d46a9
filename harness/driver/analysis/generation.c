#include "analysis/generation.h"

#include "analysis/mode_caps.h"
#include "analysis/run_limiters.h"
#include "program/llm_facts.h"
#include "program/program_facts.h"
#include "util/text.h"
#include "view/workload.h"

#include <math.h>

/* The published results have up to this much context, and then a short reply. */
#define LONGEST_CONTEXT_TOKENS 2048
#define SHORT_REPLY_TOKENS 512

/* The CPU launches each kernel. In the slowest published mode it had 960 MHz. */
#define SLOWEST_CPU_HZ 900e6

/* Published dense models reach 1.6 times the rule. One of 16 bits may reach what the memory gives. */
#define IMPLAUSIBLE_SHARE 2.0
/* A model's table of embeddings is in its size, and is not read for each token. */
#define IMPLAUSIBLE_SHARE_OF_MEMORY 1.25

/* llama.cpp names a model by its architecture, its size and its quantisation: "qwen3moe 30B.A3B Q4_0". */
#define EXPERTS_PATTERN                                                   \
    "(?i:moe)|[0-9]B?x[0-9]|\\bA[0-9.]+B\\b|^(gpt-oss|deepseek2?(-ocr)? " \
    "[0-9?]|dbrx|arctic|grok|llama4|jamba|qwen3next|glm-"                 \
    "dsa|"                                                                \
    "dots1|minimax|mimo2|step35|kimi|smallthinker|mistral4|rnd1)"
#define LOOKUP_TABLES_PATTERN "^gemma3n|\\bE[0-9]+B"
#define FEW_BITS_PATTERN "\\b(IQ1|IQ2|TQ1|TQ2|Q1)_"

static bool is_named_like(const struct llm_setup *setup, const char *pattern)
{
    return g_regex_match_simple(pattern, setup->model, 0, 0);
}

/* llama-bench does not print how many layers a model has. Those in common use have at least this many. */
static double fewest_layers(const struct llm_setup *setup)
{
    return setup->parameters >= 6e9 ? 28 : 16;
}

static bool has_option(const struct llm_setup *setup, const char *name)
{
    g_autofree char *value = llm_setup_option(setup, name);
    return *value;
}

/* What llama-bench's own words show to be on the CPU. */
static enum slowed_by work_on_the_cpu(const struct llm_setup *setup)
{
    if (llm_setup_backend(setup) == BACKEND_CPU)
        return SLOWED_BY_CPU_BUILD;
    if (text_has_word(setup->options, LLM_CUDA_FAILED))
        return SLOWED_BY_FAILED_CUDA;
    if (!llm_asks_for_all_layers(setup) && setup->gpu_layers < fewest_layers(setup))
        return SLOWED_BY_LAYERS_ON_CPU;
    if (text_has_word(setup->options, LLM_NO_DEVICE) || has_option(setup, "nkvo") || has_option(setup, "ot"))
        return SLOWED_BY_OPTION;
    return SLOWED_BY_NOTHING_KNOWN;
}

static bool has_failed(const struct series *series)
{
    struct flags faults = workload_faults(series->result, NULL);
    flags_remove(&faults, FLAG_CPU_FALLBACK);
    return series->status != STATUS_OK || flags_any(faults);
}

static bool has_long_context(const struct series *series)
{
    struct llm_test test;
    llm_test_of(series, &test);
    gint64 reply_tokens = test.generated_tokens > SHORT_REPLY_TOKENS ? test.generated_tokens : 0;
    return test.depth_tokens > LONGEST_CONTEXT_TOKENS - reply_tokens;
}

static enum generation_doubt why_no_rule(const struct generation_sign *sign)
{
    const struct llm_setup *setup = &sign->setup;
    if (has_failed(sign->measured))
        return GENERATION_FAILED;
    if (!(setup->bytes > 0) || !*setup->model || llm_setup_backend(setup) == BACKEND_UNKNOWN)
        return GENERATION_OF_UNKNOWN_MODEL;
    if (llm_setup_backend(setup) == BACKEND_OTHER_GPU)
        return GENERATION_ON_OTHER_BACKEND;
    if (!token_rule_for(sign->measured->result->run))
        return GENERATION_ON_UNKNOWN_CHIP;
    if (is_named_like(setup, EXPERTS_PATTERN))
        return GENERATION_OF_EXPERTS;
    if (is_named_like(setup, LOOKUP_TABLES_PATTERN))
        return GENERATION_OF_LOOKUP_TABLES;
    if (is_named_like(setup, FEW_BITS_PATTERN))
        return GENERATION_OF_FEW_BITS;
    if (sign->measured->result->conditions.requested_hz[DOMAIN_CPU] < SLOWEST_CPU_HZ)
        return GENERATION_WITH_SLOW_CPU;
    return has_long_context(sign->measured) ? GENERATION_IN_LONG_CONTEXT : GENERATION_IS_JUDGED;
}

/* It is normal against the most that the board may have had, and low only against the least. */
static void judge(struct generation_sign *sign)
{
    const struct result *result = sign->measured->result;
    double measured = sign->measured->median;
    sign->speed = token_speed_in(result, sign->setup.bytes);
    double normal_from = token_rule_for(result->run)->least_share * sign->speed.expected;
    bool is_implausible = measured > IMPLAUSIBLE_SHARE * sign->speed.expected ||
                          measured > IMPLAUSIBLE_SHARE_OF_MEMORY * sign->speed.memory_limit;
    /* Where part of the work is known to be on the CPU, a narrower gap is no chance. */
    double low_under = sign->slowed_by ? sign->speed.least : sign->speed.low_under;
    if (isnan(sign->speed.low_under))
        sign->doubt = GENERATION_AT_UNKNOWN_CLOCKS;
    else if (measured < low_under)
        sign->health = HEALTH_LOW;
    else if (sign->slowed_by)
        sign->doubt = GENERATION_OFF_THE_GPU;
    else if (is_implausible)
        sign->doubt = GENERATION_TOO_FAST;
    else if (measured >= normal_from)
        sign->health = HEALTH_NORMAL;
    else
        sign->doubt = GENERATION_UNDER_THE_RANGE;
}

bool generation_has_board_fault(const struct generation_sign *sign)
{
    g_autoptr(GArray) limiters = generation_limiters(sign);
    return limiters->len && limiters_at(limiters, 0)->kind == LIMITER_FAULT;
}

/* None of these is sure to cost speed, so they count only where some is lost. */
static enum slowed_by likely_cause(const struct generation_sign *sign)
{
    const struct result *result = sign->measured->result;
    if (flags_has(result->conditions.flags, FLAG_SWAPPED))
        return SLOWED_BY_SWAPPING;
    if (generation_has_board_fault(sign))
        return SLOWED_BY_NOTHING_KNOWN;
    if (sign->may_leave_layers)
        return SLOWED_BY_LAYERS_ON_CPU;
    enum gpu_use use = gpu_use_of(result->run);
    return use == GPU_USE_UNOPENED || use == GPU_USE_IDLE ? SLOWED_BY_UNUSED_GPU : SLOWED_BY_NOTHING_KNOWN;
}

static struct generation_sign sign_of(const struct series *series)
{
    struct generation_sign sign = {
        .measured = series, .setup = llm_setup_unknown(), .speed = {NAN, NAN, NAN, NAN, NAN}};
    llm_setup_of(series, &sign.setup);
    sign.may_leave_layers = sign.setup.gpu_layers > 0 && !llm_asks_for_all_layers(&sign.setup);
    sign.slowed_by = work_on_the_cpu(&sign.setup);
    sign.doubt = why_no_rule(&sign);
    if (sign.doubt == GENERATION_IS_JUDGED)
        judge(&sign);
    bool has_lost_speed = sign.health == HEALTH_LOW || sign.doubt == GENERATION_UNDER_THE_RANGE;
    if (has_lost_speed && !sign.slowed_by)
        sign.slowed_by = likely_cause(&sign);
    return sign;
}

GArray *generation_signs(const struct result *result)
{
    GArray *signs = g_array_new(FALSE, FALSE, sizeof(struct generation_sign));
    for (guint i = 0; i < result->series->len && signs->len < LLM_MOST_ROWS; i++) {
        if (!llm_is_generation(result->series->pdata[i]))
            continue;
        struct generation_sign sign = sign_of(result->series->pdata[i]);
        g_array_append_val(signs, sign);
    }
    return signs;
}

bool generation_is_asked_of(const struct run *run)
{
    for (guint i = 0; i < run->series->len; i++)
        if (llm_test_of(run->series->pdata[i], &(struct llm_test){0}))
            return true;
    return false;
}

/* limiters_of() takes a clock under its cap for a fault, which one that was read at rest is not. */
GArray *generation_limiters(const struct generation_sign *sign)
{
    struct result result = *sign->measured->result;
    struct hardware least;
    struct hardware most;
    token_speed_bound_hardware(&result, &least, &most);
    if (!isnan(result.conditions.hz[DOMAIN_GPU]))
        result.conditions.hz[DOMAIN_GPU] = least.gpu_hz;
    if (!isnan(result.conditions.hz[DOMAIN_EMC]))
        result.conditions.hz[DOMAIN_EMC] = least.emc_hz;
    return limiters_of(&result);
}

struct token_speed generation_in_fastest_mode(const struct generation_sign *sign)
{
    const struct run *run = sign->measured->result->run;
    const struct module *module = reference_module(facts_get(run->facts, FACT_BOARD));
    struct mode_caps fastest = mode_caps_fastest(run->facts);
    double emc_hz = isnan(fastest.emc_hz) ? module->top_emc_mhz * 1e6 : fastest.emc_hz;
    double bytes = isnan(sign->speed.expected) ? NAN : sign->setup.bytes;
    return token_speed_with(run, (struct hardware){fastest.gpu_hz, emc_hz, module->multiprocessors}, bytes);
}
