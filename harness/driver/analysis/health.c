#include "analysis/health.h"

#include "analysis/assessment.h"
#include "board/reference.h"
#include "protocol/names.h"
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

static const char *const FIGURES[VITAL_COUNT] = {"", EXPECTED_BANDWIDTH, "fp32", "tensor", EXPECTED_LAUNCH};

const char *health_word(enum health health)
{
    static const char *const words[] = {"unknown", "normal", "low"};
    return words[health];
}

static const struct facts *module_of(const struct run *run)
{
    return reference_module(facts_get(run->facts, "board"));
}

/* Its own line of modules.csv; or for a module that has none, that of its chip's with the nearest GPU. */
static const struct facts *kin_of(const struct run *run)
{
    const struct facts *kin = module_of(run);
    const char *soc = facts_get(run->facts, "soc");
    const GPtrArray *modules = reference_table("modules.csv");
    double least_distance = INFINITY;
    for (guint i = 0; *soc && !*facts_get(module_of(run), "family") && i < modules->len; i++) {
        const struct facts *module = modules->pdata[i];
        double distance =
            fabs(facts_number(module, "multiprocessors") - facts_number(run->facts, "gpu_multiprocessors"));
        if (g_str_has_prefix(facts_get(module, "family"), soc) && distance < least_distance) {
            kin = module;
            least_distance = distance;
        }
    }
    return kin;
}

/* The first line of expected.csv for this family or for any; NULL if there is none. */
static const struct facts *rule_for(const struct run *run, enum vital vital)
{
    const char *family = facts_get(kin_of(run), "family");
    const GPtrArray *rules = reference_table("expected.csv");
    for (guint i = 0; i < rules->len; i++)
        if (text_equal(facts_get(rules->pdata[i], "figure"), FIGURES[vital]) &&
            g_pattern_match_simple(facts_get(rules->pdata[i], "family"), family))
            return rules->pdata[i];
    return NULL;
}

static bool gpu_has(const struct run *run, enum vital vital)
{
    const char *architecture = facts_get(run->facts, "gpu_architecture");
    if (vital != VITAL_TENSOR)
        return true;
    if (*facts_get(kin_of(run), "family"))
        return facts_number(kin_of(run), "tensor_fp16_per_clock") > 0;
    return !*architecture || strverscmp(architecture, "sm_70") >= 0;
}

static double known_or(double value, double otherwise)
{
    return value > 0 ? value : otherwise;
}

/* CUDA's is right from Orin on, and a Xavier NX's is twice too wide. */
static double bus_bits(const struct run *run)
{
    bool cuda_is_right = strverscmp(facts_get(run->facts, "soc"), "tegra234") >= 0;
    double reported =
        known_or(facts_number(run->facts, "memory_bus_bits"),
                 cuda_is_right ? known_or(facts_number(run->facts, "cuda_says_bus_bits"), NAN) : NAN);
    return known_or(facts_number(module_of(run), "bus_bits"), reported);
}

static double peak_of(const struct run *run, enum vital vital, struct means means)
{
    double lanes =
        facts_number(run->facts, "gpu_cuda_cores") / facts_number(run->facts, "gpu_multiprocessors");
    double per_clock = vital == VITAL_FP32 ? known_or(facts_number(kin_of(run), "fp32_per_clock"), 2 * lanes)
                       : vital == VITAL_TENSOR ? facts_number(kin_of(run), "tensor_fp16_per_clock")
                                               : NAN;
    return (vital == VITAL_BANDWIDTH ? means.emc_hz * 2 * bus_bits(run) / 8
                                     : means.multiprocessors * per_clock * means.gpu_hz) /
           1e9;
}

double health_expect(const struct run *run, enum vital vital, struct means means)
{
    const struct facts *rule = rule_for(run, vital);
    if (!rule || vital == VITAL_LAUNCH)
        return rule ? facts_number(rule, "microseconds") * 1000 : NAN;
    double expected = facts_number(rule, "share_of_peak") * peak_of(run, vital, means);
    double gpu_limit =
        facts_number(rule, "bytes_per_bus_bit_and_gpu_clock") * bus_bits(run) * means.gpu_hz / 1e9;
    return gpu_limit < expected ? gpu_limit : expected;
}

/* What the run did not observe lies between these. The memory clock needs root, but its cap does not. */
static void bound_means(const struct result *result, struct means *least, struct means *most)
{
    const struct facts *module = module_of(result->run);
    const struct conditions *seen = &result->conditions;
    bool is_as_found = result->clocking == CLOCKS_FOUND;
    double capped_hz =
        is_as_found ? facts_number(result->run->facts, "peak_gb_per_s") * 4e9 / bus_bits(result->run) : NAN;
    double count = known_or(seen->gpu_multiprocessors,
                            is_as_found ? facts_number(result->run->facts, "gpu_multiprocessors") : NAN);
    *most = (struct means){
        known_or(seen->hz[DOMAIN_GPU], facts_number(module, "top_gpu_mhz") * 1e6),
        known_or(known_or(seen->hz[DOMAIN_EMC], capped_hz), facts_number(module, "top_emc_mhz") * 1e6),
        known_or(count, facts_number(module, "multiprocessors"))};
    bool may_be_gated = !(most->gpu_hz > facts_number(module, "gated_up_to_mhz") * 1e6);
    *least = (struct means){known_or(seen->hz[DOMAIN_GPU], 0),
                            known_or(known_or(seen->hz[DOMAIN_EMC], capped_hz), most->emc_hz / 2),
                            known_or(count, may_be_gated ? facts_number(module, "fewest_multiprocessors")
                                                         : most->multiprocessors)};
}

double health_peak(const struct result *result, enum vital vital)
{
    struct means least;
    struct means most;
    bound_means(result, &least, &most);
    return least.gpu_hz == most.gpu_hz && least.multiprocessors == most.multiprocessors
               ? peak_of(result->run, vital, most)
               : NAN;
}

static const char *why_no_expectation(const struct run *run, enum vital vital)
{
    if (vital == VITAL_BANDWIDTH && *facts_get(run->facts, "module") && isnan(bus_bits(run)))
        return "the width of this module's memory bus is not known; add it to reference/modules.csv";
    return "its clocks or its module are not known; as root, and outside a container, they are";
}

static void judge(struct vital_sign *sign, const struct result *result, enum vital vital,
                  const struct facts *rule)
{
    struct means least;
    struct means most;
    bound_means(result, &least, &most);
    double measured = sign->measured->median;
    bool is_slowed =
        !(least.gpu_hz >= FULL_CLOCK_SHARE * facts_number(module_of(result->run), "top_gpu_mhz") * 1e6);
    double least_expected = health_expect(result->run, vital, least);
    sign->expected = health_expect(result->run, vital, most);
    sign->peak = peak_of(result->run, vital, most);
    if (vital == VITAL_LAUNCH) {
        /* The expectation is for the top clocks, held there. */
        sign->health = measured <= SLOW_LAUNCH_FACTOR * sign->expected ? HEALTH_NORMAL
                       : is_slowed || result_is_unlocked(result) || result->clocking == CLOCKS_FIXED ||
                               result->conditions.hz[DOMAIN_CPU] < FULL_CPU_HZ
                           ? HEALTH_UNKNOWN
                           : HEALTH_LOW;
        sign->source = sign->health ? sign->source
                                    : "slower than is published for locked top clocks, which these were not";
        return;
    }
    if (vital == VITAL_BANDWIDTH && !*facts_get(rule, "bytes_per_bus_bit_and_gpu_clock") && is_slowed &&
        *facts_get(module_of(result->run), "name"))
        least_expected = 0;
    double low_share =
        known_or(facts_number(rule, "least_share_of_peak") / facts_number(rule, "share_of_peak"), LOW_SHARE);
    /* Whether a kit that emulates a smaller module narrows its memory bus is not confirmed. */
    bool may_exceed_peak = vital == VITAL_BANDWIDTH && *facts_get(result->run->facts, "emulated_by");
    if (isnan(sign->expected))
        sign->source = why_no_expectation(result->run, vital);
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
    const struct facts *rule = rule_for(result->run, vital);
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, (gpointer)result);
    struct vital_sign sign = {headline->label,
                              headline_figure(alone, result, headline),
                              NAN,
                              NAN,
                              HEALTH_UNKNOWN,
                              "",
                              "nothing is published for this board"};
    static const char *const units[VITAL_COUNT] = {"", "GB/s", "GFLOP/s", "GFLOP/s", "ns"};
    if (!gpu_has(result->run, vital)) {
        sign.source = "this GPU has no tensor cores";
    } else if (!sign.measured || !text_equal(sign.measured->unit, units[vital])) {
        sign.source =
            sign.measured ? "it is in another unit than jetmark's" : why_not_measured(result, headline);
    } else if (is_invalid(sign.measured)) {

        sign.source = "its time ends before the GPU's work does";
    } else if (headline->beyond_cache && sign.measured->key.bytes < LEAST_STREAMED_BYTES) {
        sign.source = "measured on too small a buffer";
    } else if (rule) {
        sign.basis = facts_get(rule, "basis");
        sign.source = facts_get(rule, "source");
        judge(&sign, result, vital, rule);
    }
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
