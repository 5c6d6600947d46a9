/* When a long operation has been sampled enough. Its times are scripted, and dwarf the real ones. */
#include "support.h"

#include "measure/figure.h"
#include "measure/sampler.h"

enum {
    MOST_OPERATIONS = 4
};

struct script {
    double host_s[MOST_OPERATIONS];
    double device_s[MOST_OPERATIONS];
};

static const struct metric METRICS[] = {{"round_trip", "ns", SPAN_HOST, MARK_START, MARK_END},
                                        {"device", "ns", SPAN_KERNELS, MARK_START, MARK_END},
                                        {0}};
static const struct metric COPIES[] = {{"round_trip", "ns", SPAN_HOST, MARK_START, MARK_END},
                                       {"device", "ns", SPAN_COPIES, MARK_START, MARK_END},
                                       {0}};
static const struct metric TAILS[] = {
    {"longest", "ns", SPAN_HOST, MARK_START, MARK_END, .statistic = STAT_MAX}, {0}};

static void operate(struct trial *trial)
{
    const struct script *script = trial->variant->params;
    assert_true(trial->operation_count < MOST_OPERATIONS);
    trial->mark_ns[MARK_START] -= (int64_t)(script->host_s[trial->operation_count] * NS_PER_S);
}

static bool verify(struct trial *trial)
{
    return true;
}

static void begin(struct trial *trial, enum span span)
{
}

static void mark(struct trial *trial)
{
}

static int collection_count;

static void collect(struct trial *trial, double *durations_ns)
{
    collection_count++;
    const struct script *script = trial->variant->params;
    for (uint64_t i = 0; i < trial->sample_count; i++)
        durations_ns[i] = script->device_s[i] * NS_PER_S;
}

static const struct device_timer TIMER = {.begin = begin, .open = mark, .close = mark, .collect = collect};

/* A device's metric stands after the host's in its table. */
static void expect(struct script script, struct sampling sampling, const struct metric *metric,
                   uint64_t operation_count, double figure_s)
{
    struct variant variant = {
        .operate = operate, .metrics = metric->span == SPAN_HOST ? metric : metric - 1, .params = &script};
    struct trial trial = {.variant = &variant, .bytes = 16 * MIB};
    sampling.limit_ns = 1000 * NS_PER_S;
    const struct samples *samples = sampler_run(&(struct benchmark){.verify = verify}, &trial, &sampling);
    assert_true(trial_ok(&trial));
    assert_int_equal(trial.operation_count, operation_count);
    assert_near(figure_reduce(metric, &trial, samples, 1).value / NS_PER_S, figure_s, 10);
}

static const struct sampling UNTRACED = {0};
static const struct sampling TRACED = {.timer = &TIMER};
static const struct sampling SHARED = {.timer = &TIMER, .is_shared = true};

TEST(two_samples_are_enough_only_if_they_agree_within_one_percent)
{
    expect((struct script){{100000, 100900}}, UNTRACED, METRICS, 2, 100450);
    expect((struct script){{100000, 101100, 103000}}, UNTRACED, METRICS, 3, 101100);
}

TEST(a_cold_first_sample_is_not_one_of_them)
{
    expect((struct script){{110000, 100000, 100900}}, UNTRACED, METRICS, 3, 100450);
    expect((struct script){{110000, 100000, 102000, 101500}}, UNTRACED, METRICS, 4, 101500);
}

TEST(a_traced_pass_goes_by_the_figures_that_are_taken_from_it)
{
    const struct script steady_device = {{100000, 102000, 103000}, {50000, 50200, 50400}};
    expect(steady_device, TRACED, &METRICS[1], 2, 50100);
    expect(steady_device, SHARED, METRICS, 3, 102000);
    const struct script steady_host = {{100000, 100000, 100000}, {50000, 52000, 51500}};
    expect(steady_host, TRACED, &METRICS[1], 3, 51500);
    expect(steady_host, SHARED, &METRICS[1], 3, 51500);
}

TEST(nothing_is_collected_between_samples_where_the_pause_after_it_could_become_the_median)
{
    const struct script slow_first = {{102000, 100000, 100000}, {50000, 50000, 50000}};
    collection_count = 0;
    expect(slow_first, SHARED, METRICS, 3, 100000);
    expect(slow_first, TRACED, &COPIES[1], 3, 50000);
    assert_int_equal(collection_count, 2);
}

TEST(a_tail_always_takes_three)
{
    expect((struct script){{100000, 100000, 120000}}, UNTRACED, TAILS, 3, 120000);
}

RUN_TESTS(CASE(two_samples_are_enough_only_if_they_agree_within_one_percent),
          CASE(a_cold_first_sample_is_not_one_of_them),
          CASE(a_traced_pass_goes_by_the_figures_that_are_taken_from_it),
          CASE(nothing_is_collected_between_samples_where_the_pause_after_it_could_become_the_median),
          CASE(a_tail_always_takes_three))
