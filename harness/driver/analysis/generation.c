#include "analysis/generation.h"

#include "analysis/mode_caps.h"
#include "analysis/model_shape.h"
#include "analysis/run_limiters.h"
#include "program/llm_facts.h"
#include "program/program_facts.h"
#include "view/workload.h"

#include <math.h>

/* The published results have a short reply after their context, and none of under 16 tokens. */
#define SHORT_REPLY_TOKENS 512
#define FEWEST_GENERATED_TOKENS 16

/* A faster mode is named if it should give this much more. */
#define WORTH_A_SWITCH 1.15

/* The CPU launches each kernel. In the slowest published mode it had 960 MHz. */
#define SLOWEST_CPU_HZ 900e6

/* Published dense models reach 1.6 times the rule. One of 16 bits may reach what the memory gives. */
#define IMPLAUSIBLE_SHARE 2.0
/* A model's table of embeddings is in its size, and is not read for each token. */
#define IMPLAUSIBLE_SHARE_OF_MEMORY 1.25

/* What llama-bench's own words show to be on the CPU. */
static enum slowed_by work_on_the_cpu(const struct llm_setup *setup)
{
    if (llm_setup_backend(setup) == BACKEND_CPU)
        return SLOWED_BY_CPU_BUILD;
    if (setup->cuda_failed)
        return SLOWED_BY_FAILED_CUDA;
    if (model_leaves_layers(setup))
        return SLOWED_BY_LAYERS_ON_CPU;
    if (setup->devices == DEVICES_NONE || setup->keeps_work_on_cpu)
        return SLOWED_BY_OPTION;
    return SLOWED_BY_NOTHING_KNOWN;
}

static bool has_failed(const struct series *series)
{
    struct flags faults = workload_faults(series->result, NULL);
    flags_remove(&faults, FLAG_CPU_FALLBACK);
    return series->status != STATUS_OK || flags_any(faults);
}

static struct llm_test test_of(const struct generation_sign *sign)
{
    struct llm_test test;
    llm_test_of(sign->measured, &test);
    return test;
}

static bool has_long_context(struct llm_test test)
{
    double context_tokens = (double)test.depth_tokens;
    bool has_long_reply = test.generated_tokens > SHORT_REPLY_TOKENS;
    if (has_long_reply)
        context_tokens += (double)test.generated_tokens;
    return context_tokens > LONGEST_CONTEXT_TOKENS;
}

static enum generation_doubt why_no_rule(const struct generation_sign *sign)
{
    const struct llm_setup *setup = &sign->setup;
    if (has_failed(sign->measured))
        return GENERATION_FAILED;
    if (!(setup->bytes > 0) || !*setup->model || llm_setup_backend(setup) == BACKEND_UNKNOWN)
        return GENERATION_OF_UNKNOWN_MODEL;
    if (llm_setup_backend(setup) == BACKEND_OTHER_GPU || setup->devices == DEVICES_OF_OTHER_BACKEND)
        return GENERATION_ON_OTHER_BACKEND;
    if (!token_rule_for(sign->measured->result->run))
        return GENERATION_ON_UNKNOWN_CHIP;
    if (model_has_experts(setup))
        return GENERATION_OF_EXPERTS;
    if (model_has_lookup_tables(setup))
        return GENERATION_OF_LOOKUP_TABLES;
    if (model_outgrows_its_name(setup))
        return GENERATION_OF_MORE_THAN_NAMED;
    if (model_has_few_bits(setup))
        return GENERATION_OF_FEW_BITS;
    if (setup->has_other_cache_type)
        return GENERATION_WITH_OTHER_CACHE;
    if (test_of(sign).generated_tokens < FEWEST_GENERATED_TOKENS)
        return GENERATION_OF_FEW_TOKENS;
    if (sign->measured->result->conditions.requested_hz[DOMAIN_CPU] < SLOWEST_CPU_HZ)
        return GENERATION_WITH_SLOW_CPU;
    return has_long_context(test_of(sign)) ? GENERATION_IN_LONG_CONTEXT : GENERATION_IS_JUDGED;
}

/* Each token also reads the context, whose size depends on the model in a way that is not printed. */
static struct token_speed speed_with_largest_context(const struct generation_sign *sign)
{
    struct llm_test test = test_of(sign);
    double mean_context_tokens = (double)test.depth_tokens + (double)test.generated_tokens / 2;
    double context_bytes = mean_context_tokens * model_most_bytes_per_token(&sign->setup);
    return token_speed_in(sign->measured->result, sign->setup.bytes + context_bytes);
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
    struct token_speed slowest = speed_with_largest_context(sign);
    /* Where part of the work is known to be on the CPU, a narrower gap is no chance. */
    double low_under = sign->slowed_by ? slowest.least : slowest.low_under;
    if (isnan(sign->speed.low_under))
        sign->doubt = GENERATION_AT_UNKNOWN_CLOCKS;
    else if (measured < low_under)
        sign->health = HEALTH_LOW;
    else if (sign->slowed_by)
        sign->doubt = GENERATION_OFF_THE_GPU;
    else if (is_implausible)
        sign->doubt = GENERATION_TOO_FAST;
    else if (measured < normal_from)
        sign->doubt = GENERATION_UNDER_THE_RANGE;
    else if (sign->may_leave_layers)
        sign->doubt = GENERATION_PERHAPS_OFF_THE_GPU;
    else
        sign->health = HEALTH_NORMAL;
}

static bool has_board_fault(const struct generation_sign *sign)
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
    if (has_board_fault(sign))
        return SLOWED_BY_NOTHING_KNOWN;
    if (sign->may_leave_layers)
        return SLOWED_BY_LAYERS_ON_CPU;
    enum gpu_use use = gpu_use_of(result->run);
    return use == GPU_USE_UNOPENED || use == GPU_USE_IDLE ? SLOWED_BY_UNUSED_GPU : SLOWED_BY_NOTHING_KNOWN;
}

/* A mode lowers what is expected too, so it explains no gap. In a sweep, it was asked for. */
static void blame_the_board(struct generation_sign *sign)
{
    g_autoptr(GArray) limiters = generation_limiters(sign);
    const struct limiter *first = limiters->len ? limiters_at(limiters, 0) : NULL;
    bool is_fault = first && first->kind == LIMITER_FAULT;
    bool is_sweep = sign->measured->result->run->results->len > 1;
    bool is_choice = first && first->kind == LIMITER_CHOICE && !is_sweep;
    if (is_fault || (is_choice && !sign->has_lost_speed)) {
        sign->slowed_by = SLOWED_BY_THE_BOARD;
        sign->board_cause = first->cause;
    }
}

static struct generation_sign sign_of(const struct series *series)
{
    struct generation_sign sign = {
        .measured = series, .setup = llm_setup_unknown(), .speed = {NAN, NAN, NAN, NAN, NAN}};
    llm_setup_of(series, &sign.setup);
    sign.may_leave_layers = model_may_leave_layers(&sign.setup);
    sign.slowed_by = work_on_the_cpu(&sign.setup);
    sign.doubt = why_no_rule(&sign);
    if (sign.doubt == GENERATION_IS_JUDGED)
        judge(&sign);
    sign.has_lost_speed = sign.health == HEALTH_LOW || sign.doubt == GENERATION_UNDER_THE_RANGE;
    if (sign.has_lost_speed && !sign.slowed_by)
        sign.slowed_by = likely_cause(&sign);
    if (!sign.slowed_by)
        blame_the_board(&sign);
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

GArray *generation_signs_of_run(const struct run *run)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(struct generation_sign));
    for (guint i = 0; i < run->results->len; i++) {
        g_autoptr(GArray) signs = generation_signs(run->results->pdata[i]);
        g_array_append_vals(all, signs->data, signs->len);
    }
    return all;
}

enum concern {
    CONCERN_NONE,
    CONCERN_HELD_BACK,
    CONCERN_UNKNOWN,
    CONCERN_LOW
};

static enum concern concern_of(const struct generation_sign *sign)
{
    if (sign->health != HEALTH_NORMAL)
        return sign->health == HEALTH_LOW ? CONCERN_LOW : CONCERN_UNKNOWN;
    return sign->slowed_by ? CONCERN_HELD_BACK : CONCERN_NONE;
}

const struct generation_sign *generation_worst(const GArray *signs)
{
    const struct generation_sign *worst = NULL;
    for (guint i = 0; i < signs->len; i++)
        if (!worst || concern_of(generation_sign_at(signs, i)) > concern_of(worst))
            worst = generation_sign_at(signs, i);
    return worst;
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

static struct token_speed speed_in_fastest_mode(const struct generation_sign *sign)
{
    const struct run *run = sign->measured->result->run;
    const struct module *module = reference_module(facts_get(run->facts, FACT_BOARD));
    struct mode_caps fastest = mode_caps_fastest(run->facts);
    double emc_hz = isnan(fastest.emc_hz) ? module->top_emc_mhz * 1e6 : fastest.emc_hz;
    double bytes = isnan(sign->speed.expected) ? NAN : sign->setup.bytes;
    return token_speed_with(run, (struct hardware){fastest.gpu_hz, emc_hz, module->multiprocessors}, bytes);
}

bool generation_gains_by_mode(const struct generation_sign *sign, struct token_speed *fastest)
{
    *fastest = speed_in_fastest_mode(sign);
    bool is_sweep = sign->measured->result->run->results->len > 1;
    return !is_sweep && fastest->expected > WORTH_A_SWITCH * sign->speed.expected;
}
