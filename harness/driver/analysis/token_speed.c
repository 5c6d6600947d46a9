#include "analysis/token_speed.h"

#include "analysis/mode_caps.h"

#include <math.h>

const struct token_rule *token_rule_for(const struct run *run)
{
    const GPtrArray *rules = reference_token_rules();
    for (guint i = 0; i < rules->len; i++) {
        const struct token_rule *rule = rules->pdata[i];
        if (g_pattern_match_simple(rule->family, health_family(run)))
            return rule;
    }
    return NULL;
}

struct token_speed token_speed_with(const struct run *run, struct hardware hardware, double model_bytes)
{
    const struct token_rule *rule = token_rule_for(run);
    double memory_bytes_per_s = health_expect(run, VITAL_BANDWIDTH, hardware) * 1e9;
    double peak_bytes_per_s = health_peak_with(run, VITAL_BANDWIDTH, hardware) * 1e9;
    bool is_known = hardware.gpu_hz > 0 && hardware.multiprocessors > 0 && peak_bytes_per_s > 0;
    if (!rule || !is_known || !(model_bytes > 0))
        return (struct token_speed){NAN, NAN, NAN, NAN, NAN};
    double gpu_bytes_per_s =
        rule->bytes_per_multiprocessor_and_clock * hardware.multiprocessors * hardware.gpu_hz;
    double streaming_s = model_bytes / fmin(gpu_bytes_per_s, memory_bytes_per_s);
    double expected = 1 / (streaming_s + rule->clocks_per_token / hardware.gpu_hz);
    return (struct token_speed){.expected = expected,
                                .least = rule->least_share * expected,
                                .most = fmin(rule->most_share * expected, memory_bytes_per_s / model_bytes),
                                .low_under = rule->low_share * expected,
                                .memory_limit = peak_bytes_per_s / model_bytes};
}

/*
 * The clocks are read under a load of jetmark's own. A governor may give a model more than it gave that load,
 * and where jetmark has no GPU to load, it read the clocks at rest.
 */
void token_speed_bound_hardware(const struct result *result, struct hardware *least, struct hardware *most)
{
    health_bound_hardware(result, least, most);
    if (!result_is_unlocked(result))
        return;
    const struct facts *facts = result->run->facts;
    struct mode_caps caps = mode_caps_of(facts, result->mode);
    if (result->clocking == CLOCKS_FOUND && facts_number(facts, FACT_GPU_CAP_HZ) > 0)
        caps.gpu_hz = facts_number(facts, FACT_GPU_CAP_HZ);
    struct result at_caps = *result;
    at_caps.conditions.hz[DOMAIN_GPU] = fmax(result->conditions.hz[DOMAIN_GPU], caps.gpu_hz);
    if (!isnan(result->conditions.hz[DOMAIN_EMC]))
        at_caps.conditions.hz[DOMAIN_EMC] = fmax(result->conditions.hz[DOMAIN_EMC], caps.emc_hz);
    struct hardware least_at_caps;
    health_bound_hardware(&at_caps, &least_at_caps, most);
    if (!facts_has(facts, FACT_GPU_NAME))
        *least = least_at_caps;
}

struct token_speed token_speed_in(const struct result *result, double model_bytes)
{
    struct hardware least;
    struct hardware most;
    token_speed_bound_hardware(result, &least, &most);
    struct token_speed slowest = token_speed_with(result->run, least, model_bytes);
    struct token_speed speed = token_speed_with(result->run, most, model_bytes);
    speed.least = slowest.least;
    speed.low_under = slowest.low_under;
    return speed;
}
