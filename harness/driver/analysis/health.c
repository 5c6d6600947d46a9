#include "analysis/health.h"

#include "analysis/assessment.h"
#include "board/reference.h"
#include "store/lookup.h"
#include "util/text.h"
#include "view/headline.h"

#include <math.h>
#include <string.h>

/* Healthy boards are published at 80% of what is expected here, and a fault that is worth a word costs over
 * 40%. */
#define LOW_SHARE 0.7
/* A launch is mostly the CPU's and the driver's work, which differ more between healthy machines. */
#define SLOW_LAUNCH_FACTOR 2.5
/* Below this share of its top clock, a GPU may not keep its memory busy. */
#define FULL_CLOCK_SHARE 0.7
#define FULL_CPU_HZ 1.1e9
#define LEAST_STREAMED_BYTES (16 * MIB)

static const char *const FIGURES[VITAL_COUNT] = {"", "bandwidth", "fp32", "tensor", "launch"};

const char *health_word(enum health health)
{
    static const char *const words[] = {"unknown", "normal", "low"};
    return words[health];
}

static const struct module *module_of(const struct run *run)
{
    return reference_module(facts_get(run->facts, FACT_BOARD));
}

/* Its own line of modules.csv; or for a module that has none, that of its chip's with the nearest GPU. */
static const struct module *nearest_module(const struct run *run)
{
    const struct module *nearest = module_of(run);
    const char *soc = facts_get(run->facts, FACT_SOC);
    if (*nearest->family || !*soc)
        return nearest;
    const GPtrArray *modules = reference_modules();
    double least_distance = INFINITY;
    for (guint i = 0; i < modules->len; i++) {
        const struct module *module = modules->pdata[i];
        double distance = fabs(module->multiprocessors - facts_number(run->facts, FACT_GPU_MULTIPROCESSORS));
        if (g_str_has_prefix(module->family, soc) && distance < least_distance) {
            nearest = module;
            least_distance = distance;
        }
    }
    return nearest;
}

const char *health_family(const struct run *run)
{
    return nearest_module(run)->family;
}

/* The first line of expected.csv for this family or for any; NULL if there is none. */
static const struct expectation *rule_for(const struct run *run, enum vital vital)
{
    const char *family = health_family(run);
    const GPtrArray *rules = reference_expectations();
    for (guint i = 0; i < rules->len; i++) {
        const struct expectation *rule = rules->pdata[i];
        if (text_equal(rule->figure, FIGURES[vital]) && g_pattern_match_simple(rule->family, family))
            return rule;
    }
    return NULL;
}

static bool gpu_has(const struct run *run, enum vital vital)
{
    const char *architecture = facts_get(run->facts, FACT_GPU_ARCHITECTURE);
    if (vital != VITAL_TENSOR)
        return true;
    if (*nearest_module(run)->family)
        return nearest_module(run)->tensor_fp16_per_clock > 0;
    return !*architecture || strverscmp(architecture, "sm_70") >= 0;
}

static double known_or(double value, double otherwise)
{
    return value > 0 ? value : otherwise;
}

/* CUDA's is right from Orin on, and a Xavier NX's is twice too wide. */
static double bus_bits(const struct run *run)
{
    double bits = known_or(module_of(run)->bus_bits, facts_number(run->facts, FACT_MEMORY_BUS_BITS));
    bool cuda_is_right = strverscmp(facts_get(run->facts, FACT_SOC), "tegra234") >= 0;
    if (cuda_is_right)
        bits = known_or(bits, facts_number(run->facts, FACT_CUDA_SAYS_BUS_BITS));
    return known_or(bits, NAN);
}

double health_peak_with(const struct run *run, enum vital vital, struct hardware hardware)
{
    /* The memory moves data on both edges of its clock. */
    if (vital == VITAL_BANDWIDTH)
        return hardware.emc_hz * 2 * bus_bits(run) / 8 / 1e9;
    double operations_per_clock = NAN;
    if (vital == VITAL_TENSOR)
        operations_per_clock = nearest_module(run)->tensor_fp16_per_clock;
    if (vital == VITAL_FP32) {
        double lanes = facts_number(run->facts, FACT_GPU_CUDA_CORES) /
                       facts_number(run->facts, FACT_GPU_MULTIPROCESSORS);
        operations_per_clock = known_or(nearest_module(run)->fp32_per_clock, 2 * lanes);
    }
    return hardware.multiprocessors * operations_per_clock * hardware.gpu_hz / 1e9;
}

double health_expect(const struct run *run, enum vital vital, struct hardware hardware)
{
    const struct expectation *rule = rule_for(run, vital);
    if (!rule)
        return NAN;
    if (vital == VITAL_LAUNCH)
        return known_or(rule->microseconds, rule->at_most_microseconds) * 1000;
    double expected = rule->share_of_peak * health_peak_with(run, vital, hardware);
    double gpu_limit = rule->bytes_per_bus_bit_and_gpu_clock * bus_bits(run) * hardware.gpu_hz / 1e9;
    return gpu_limit < expected ? gpu_limit : expected;
}

/* The memory clock needs root, but its cap does not. */
void health_bound_hardware(const struct result *result, struct hardware *least, struct hardware *most)
{
    const struct run *run = result->run;
    const struct module *module = module_of(run);
    struct hardware seen = {result->conditions.hz[DOMAIN_GPU], result->conditions.hz[DOMAIN_EMC],
                            result->conditions.gpu_multiprocessors};
    /* The run's facts are of the board as it was found, and of no other setting. */
    if (result->clocking == CLOCKS_FOUND) {
        double emc_cap_hz = facts_number(run->facts, FACT_PEAK_GB_PER_S) * 4e9 / bus_bits(run);
        seen.emc_hz = known_or(seen.emc_hz, emc_cap_hz);
        seen.multiprocessors =
            known_or(seen.multiprocessors, facts_number(run->facts, FACT_GPU_MULTIPROCESSORS));
    }
    most->gpu_hz = known_or(seen.gpu_hz, module->top_gpu_mhz * 1e6);
    most->emc_hz = known_or(seen.emc_hz, module->top_emc_mhz * 1e6);
    most->multiprocessors = known_or(seen.multiprocessors, module->multiprocessors);

    bool has_all_multiprocessors = most->gpu_hz > module->gated_up_to_mhz * 1e6;
    double fewest = has_all_multiprocessors ? most->multiprocessors : module->fewest_multiprocessors;
    least->gpu_hz = known_or(seen.gpu_hz, 0);
    least->emc_hz = known_or(seen.emc_hz, most->emc_hz / 2);
    least->multiprocessors = known_or(seen.multiprocessors, fewest);
}

double health_peak(const struct result *result, enum vital vital)
{
    struct hardware least;
    struct hardware most;
    health_bound_hardware(result, &least, &most);
    return least.gpu_hz == most.gpu_hz && least.multiprocessors == most.multiprocessors
               ? health_peak_with(result->run, vital, most)
               : NAN;
}

static const char *why_no_expectation(const struct run *run, enum vital vital)
{
    if (vital == VITAL_BANDWIDTH && facts_has(run->facts, FACT_MODULE) && isnan(bus_bits(run)))
        return "the width of this module's memory bus is not known; add it to reference/modules.csv";
    return "its clocks or its module are not known; as root, and outside a container, they are";
}

static bool is_near_top_clock(const struct result *result, struct hardware least)
{
    return least.gpu_hz >= FULL_CLOCK_SHARE * module_of(result->run)->top_gpu_mhz * 1e6;
}

/* The expectation is for the top clocks, held there, so a slow launch is low only at those. */
static void judge_launch(struct vital_sign *sign, const struct result *result, struct hardware least)
{
    bool is_locked_at_top = is_near_top_clock(result, least) && !result_is_unlocked(result) &&
                            result->clocking != CLOCKS_FIXED &&
                            !(result->conditions.hz[DOMAIN_CPU] < FULL_CPU_HZ);
    if (sign->measured->median <= SLOW_LAUNCH_FACTOR * sign->expected)
        sign->health = HEALTH_NORMAL;
    else if (is_locked_at_top)
        sign->health = HEALTH_LOW;
    else
        sign->source = "slower than is published for locked top clocks, which these were not";
}

/* A rate is normal against the most that the board may have had, and low only against the least. */
static void judge_rate(struct vital_sign *sign, const struct result *result, enum vital vital,
                       const struct expectation *rule, struct hardware least)
{
    const struct run *run = result->run;
    double measured = sign->measured->median;
    double least_expected = health_expect(run, vital, least);
    /* A slow GPU cannot keep its memory busy, and only some rules say by how much. */
    if (vital == VITAL_BANDWIDTH && isnan(rule->bytes_per_bus_bit_and_gpu_clock) && *module_of(run)->name &&
        !is_near_top_clock(result, least))
        least_expected = 0;
    double low_share = known_or(rule->least_share_of_peak / rule->share_of_peak, LOW_SHARE);
    /* Whether a kit that emulates a smaller module narrows its memory bus is not confirmed. */
    bool may_exceed_peak = vital == VITAL_BANDWIDTH && facts_has(run->facts, FACT_EMULATED_BY);
    if (isnan(sign->expected))
        sign->source = why_no_expectation(run, vital);
    else if (measured > 1.1 * sign->peak && !may_exceed_peak)
        sign->source = "above what the observed clocks allow, so those were misread";
    else if (measured >= low_share * sign->expected)
        sign->health = HEALTH_NORMAL;
    else if (measured < low_share * least_expected)
        sign->health = HEALTH_LOW;
    else
        sign->source = "under the usual, but a low mode or an unread clock may explain that; try the fastest "
                       "mode, as root";
}

static void judge(struct vital_sign *sign, const struct result *result, enum vital vital,
                  const struct expectation *rule)
{
    struct hardware least;
    struct hardware most;
    health_bound_hardware(result, &least, &most);
    sign->basis = rule->basis;
    sign->source = rule->source;
    sign->expected = health_expect(result->run, vital, most);
    sign->is_upper_bound = !isnan(rule->at_most_microseconds);
    sign->peak = health_peak_with(result->run, vital, most);
    if (vital == VITAL_LAUNCH)
        judge_launch(sign, result, least);
    else
        judge_rate(sign, result, vital, rule, least);
}

static const char *why_not_measured(const struct result *result, const struct headline *headline)
{
    for (guint i = 0; i < result->series->len; i++) {
        const struct series *series = result->series->pdata[i];
        if (series->status != STATUS_OK && view_picks(headline->rows, series))
            return series->status == STATUS_SKIPPED && *series->note ? series->note : "its case failed";
    }
    return "not measured";
}

static bool is_invalid(const struct series *series)
{
    struct assessment assessment = {0};
    assess_row(&assessment, series, FOR_HEALTH);
    return flags_any(assessment.faults);
}

struct vital_sign health_sign(const struct result *result, enum vital vital)
{
    const struct headline *headline = view_vital(vital);
    const struct expectation *rule = rule_for(result->run, vital);
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, (gpointer)result);
    struct vital_sign sign = {.label = headline->label,
                              .measured = headline_figure(alone, result, headline),
                              .expected = NAN,
                              .peak = NAN,
                              .basis = ""};
    static const char *const units[VITAL_COUNT] = {"", "GB/s", "GFLOP/s", "GFLOP/s", "ns"};
    if (!gpu_has(result->run, vital))
        sign.source = "this GPU has no tensor cores";
    else if (!sign.measured)
        sign.source = why_not_measured(result, headline);
    else if (!text_equal(sign.measured->unit, units[vital]))
        sign.source = "it is in another unit than jetmark's";
    else if (is_invalid(sign.measured))
        sign.source = "its time ends before the GPU's work does";
    else if (headline->beyond_cache && sign.measured->key.bytes < LEAST_STREAMED_BYTES)
        sign.source = "measured on too small a buffer";
    else if (!rule)
        sign.source = "nothing is published for this board";
    else
        judge(&sign, result, vital, rule);
    return sign;
}

struct vital_sign health_doubt(const struct result *result)
{
    for (enum vital vital = VITAL_BANDWIDTH; vital < VITAL_LAUNCH; vital++) {
        struct vital_sign sign = health_sign(result, vital);
        if (sign.health == HEALTH_UNKNOWN && gpu_has(result->run, vital))
            return sign;
    }
    return (struct vital_sign){0};
}

enum health health_of(const struct result *result)
{
    enum health health = HEALTH_UNKNOWN;
    for (enum vital vital = VITAL_BANDWIDTH; vital < VITAL_COUNT; vital++) {
        enum health own = health_sign(result, vital).health;
        if (vital != VITAL_LAUNCH || own == HEALTH_LOW)
            health = MAX(health, own);
    }
    return health == HEALTH_NORMAL && health_doubt(result).label ? HEALTH_UNKNOWN : health;
}

bool health_is_measured(const struct result *result)
{
    return health_sign(result, VITAL_BANDWIDTH).measured && health_sign(result, VITAL_FP32).measured;
}
