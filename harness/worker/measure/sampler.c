#include "measure/sampler.h"

#include "measure/buffer.h"
#include "measure/figure.h"
#include "measure/gpu_clock.h"

#include <glib.h>
#include <math.h>
#include <string.h>

enum {
    FEWEST_SAMPLES = 3,
    HOST_SAMPLE_LIMIT = 200000
};

#define LONG_OPERATION_BYTES (16 * MIB)
#define COLD_RATIO 1.03
/* The median of three samples lies between any two of them, so it is within 0.5% of the mean of these. */
#define AGREEING_RATIO 1.01

static int64_t mark_store[HOST_SAMPLE_LIMIT][MARK_COUNT];
static double device_store[DEVICE_SAMPLE_LIMIT];
static struct samples samples = {.mark_ns = mark_store, .device_ns = device_store};

static const struct device_timer *active_timer;
static const struct metric *device_metric;

static void tell_timer(struct trial *trial, int mark)
{
    if (mark == device_metric->from_mark)
        active_timer->open(trial);
    else if (mark == device_metric->to_mark)
        active_timer->close(trial);
}

static void operate(const struct benchmark *benchmark, struct trial *trial)
{
    /* A warm-up without the pauses would raise an unlocked clock. */
    if (trial->variant->pause_ns && (trial->sampling || gpu_clock_is_governed()))
        clock_sleep_until(clock_now_ns() + trial->variant->pause_ns);
    if (benchmark->prepare)
        benchmark->prepare(trial);
    if (!trial_ok(trial))
        return;
    trial_mark(trial, MARK_START);
    trial->variant->operate(trial);
    trial_mark(trial, MARK_END);
    trial->operation_count++;
}

static void check_length(struct trial *trial, const struct sampling *sampling, int64_t operation_ns)
{
    if (operation_ns * (FEWEST_SAMPLES + 1) > sampling->limit_ns)
        trial_stop(trial, OUTCOME_SKIPPED, "one operation takes %s, too long for a case_limit of %s",
                   figure_text((double)operation_ns, "ns").text, duration_text(sampling->limit_ns).text);
}

static void operate_and_check(const struct benchmark *benchmark, struct trial *trial,
                              const struct sampling *sampling)
{
    int64_t start_ns = clock_now_ns();
    operate(benchmark, trial);
    if (trial->operation_count == 1 && sampling->check_finished && !trial->variant->leaves_work)
        sampling->check_finished(trial);
    check_length(trial, sampling, clock_now_ns() - start_ns);
}

static void warm_up(const struct benchmark *benchmark, struct trial *trial, const struct sampling *sampling)
{
    int64_t end_ns = clock_now_ns() + sampling->warmup_ns;
    do
        operate_and_check(benchmark, trial, sampling);
    while (trial_ok(trial) && (clock_now_ns() < end_ns || gpu_clock_is_moving(trial)));
}

static int64_t host_ns(size_t sample)
{
    return samples.mark_ns[sample][MARK_END] - samples.mark_ns[sample][MARK_START];
}

/* Of samples that were taken with no warm-up. */
static bool first_was_cold(void)
{
    return samples.count >= FEWEST_SAMPLES &&
           (double)host_ns(0) > COLD_RATIO * (double)MAX(host_ns(1), host_ns(2));
}

/* Of the host's figures, or else of the device's. */
static bool last_two_agree_on(const struct trial *trial, bool on_host)
{
    for (const struct metric *metric = trial->variant->metrics; metric->name; metric++) {
        if ((metric->span == SPAN_HOST) != on_host)
            continue;
        if (metric->statistic != STAT_MEDIAN)
            return false;
        double earlier = figure_sample(metric, trial, &samples, samples.count - 2);
        double later = figure_sample(metric, trial, &samples, samples.count - 1);
        if (fmax(earlier, later) > AGREEING_RATIO * fmin(earlier, later))
            return false;
    }
    return true;
}

static bool last_two_agree(struct trial *trial, const struct sampling *sampling)
{
    if (!sampling->timer)
        return last_two_agree_on(trial, true);
    /*
     * Collecting can hold up the next operation by a millisecond. Where that would show, the median must
     * already be pinned between these two.
     */
    bool pause_would_show = sampling->is_shared || device_metric->span == SPAN_COPIES;
    if (pause_would_show && !last_two_agree_on(trial, true))
        return false;
    sampling->timer->collect(trial, samples.device_ns);
    return last_two_agree_on(trial, false);
}

/* Only long operations, which are sampled with no warm-up, are worth a look at the samples so far. */
static bool has_fewest_samples(struct trial *trial, const struct sampling *sampling, bool is_warm)
{
    if (is_warm)
        return samples.count >= FEWEST_SAMPLES;
    size_t sound_count = first_was_cold() ? samples.count - 1 : samples.count;
    return sound_count >= FEWEST_SAMPLES || (sound_count == 2 && last_two_agree(trial, sampling));
}

static void drop_first(void)
{
    samples.count--;
    memmove(samples.mark_ns, samples.mark_ns + 1, samples.count * sizeof *samples.mark_ns);
    memmove(samples.device_ns, samples.device_ns + 1,
            MIN(samples.count, DEVICE_SAMPLE_LIMIT - 1) * sizeof *samples.device_ns);
}

static void start_timer(struct trial *trial, const struct device_timer *timer)
{
    active_timer = timer;
    for (device_metric = trial->variant->metrics; device_metric->span == SPAN_HOST;)
        device_metric++;
    timer->begin(trial, device_metric->span);
    trial->on_mark = tell_timer;
}

/* CUPTI maps GPU time onto the wall clock, so a clock step can stretch a duration beyond belief. */
static void check_against_host(struct trial *trial)
{
    for (size_t i = 0; i < samples.count && trial_ok(trial); i++) {
        if (samples.device_ns[i] <= 0 || samples.device_ns[i] > (double)host_ns(i) * 1.05 + 5 * NS_PER_US)
            trial_stop(trial, OUTCOME_FAILED,
                       "%s gave %s for work that took the host %s; if the clock was being set, run it again",
                       active_timer->name, figure_text(samples.device_ns[i], "ns").text,
                       figure_text((double)host_ns(i), "ns").text);
    }
}

static bool wants_more(struct trial *trial, const struct sampling *sampling, bool is_warm)
{
    if (!trial_ok(trial) || (trial->variant->once && samples.count))
        return false;
    if (!has_fewest_samples(trial, sampling, is_warm))
        return trial_ok(trial);
    size_t limit = sampling->timer ? DEVICE_SAMPLE_LIMIT : HOST_SAMPLE_LIMIT;
    bool has_too_few = sampling->sample_ns && samples.count < trial->variant->least_samples;
    return (sampling->steady_load || samples.count < limit) &&
           trial->mark_ns[MARK_END] - samples.start_ns <
               MAX(sampling->sample_ns, has_too_few ? sampling->limit_ns : 0);
}

static bool is_past_halfway(const struct trial *trial, const struct sampling *sampling)
{
    return 2 * (trial->mark_ns[MARK_END] - samples.start_ns) >= sampling->sample_ns &&
           2 * samples.count >= trial->variant->least_samples;
}

/* Returns whether the samples stand: the clock stayed where it should, and no warm-up was needed but left
 * out. */
static bool sample(const struct benchmark *benchmark, struct trial *trial, const struct sampling *sampling,
                   bool is_warm)
{
    const struct device_timer *timer = sampling->timer;
    if (timer)
        start_timer(trial, timer);
    trial->sampling = true;
    trial->sample_count = samples.count = 0;
    gpu_clock_begin(trial);
    samples.start_ns = clock_now_ns();
    bool needs_warm_up = false;
    while (!needs_warm_up && wants_more(trial, sampling, is_warm)) {
        if (is_warm)
            operate(benchmark, trial);
        else
            operate_and_check(benchmark, trial, sampling);
        if (timer && timer->settle)
            timer->settle(trial);
        if (!sampling->steady_load)
            memcpy(samples.mark_ns[samples.count], trial->mark_ns, sizeof trial->mark_ns);
        trial->sample_count = ++samples.count;
        gpu_clock_poll(trial, is_past_halfway(trial, sampling));
        needs_warm_up =
            !is_warm && host_ns(samples.count - 1) < MAX(sampling->warmup_ns, sampling->sample_ns);
    }
    samples.end_ns = clock_now_ns();
    trial->on_mark = NULL;
    bool clock_held = gpu_clock_end(trial);
    if (trial->deadline_ns && samples.count == HOST_SAMPLE_LIMIT)
        trial_flag(trial, FLAG_CUT_SHORT);
    if (timer && trial_ok(trial)) {
        timer->collect(trial, samples.device_ns);
        check_against_host(trial);
    }
    if (!is_warm && first_was_cold())
        drop_first();
    return clock_held && !needs_warm_up;
}

static void measure(const struct benchmark *benchmark, struct trial *trial, const struct sampling *sampling)
{
    if (trial->variant->once) {
        sample(benchmark, trial, sampling, true);
        /* It happened earlier, at clocks that nobody saw. */
        trial->gpu_hz = trial->emc_hz = NAN;
        return;
    }
    /* An operation that by itself outlasts the warm-up need not be thrown away, unless it proves slower than
     * the next. */
    bool is_done = false;
    if (trial->bytes >= LONG_OPERATION_BYTES && !sampling->steady_load) {
        gpu_clock_prepare(trial);
        is_done = trial_ok(trial) && sample(benchmark, trial, sampling, false);
    }
    /* A governor can step down just as sampling starts, for the idleness of the set-up. A load gets what it
     * gets. */
    for (int tries = sampling->steady_load ? 1 : 2; tries && !is_done && trial_ok(trial); tries--) {
        trial->sampling = false;
        gpu_clock_prepare(trial);
        warm_up(benchmark, trial, sampling);
        is_done = trial_ok(trial) && sample(benchmark, trial, sampling, true);
    }
    gpu_clock_flag(trial);
}

const struct samples *sampler_run(const struct benchmark *benchmark, struct trial *trial,
                                  const struct sampling *sampling)
{
    g_autofree void *state = g_malloc0(benchmark->state_bytes);
    trial->state = state;
    trial->work = trial->items = 1;
    trial->kernel_count = 1;
    trial->is_timed_on_device = sampling->timer != NULL;
    trial->gpu_hz = trial->emc_hz = NAN;
    samples.count = 0;
    check_length(trial, sampling, trial->variant->pause_ns);
    if (trial_ok(trial) && benchmark->setup && !benchmark->setup(trial))
        trial_stop(trial, OUTCOME_FAILED, "the benchmark's setup failed without saying why");
    if (trial_ok(trial))
        measure(benchmark, trial, sampling);
    if (trial_ok(trial) && !benchmark->verify(trial))
        trial_stop(trial, OUTCOME_FAILED, "wrong result");
    if (benchmark->teardown)
        benchmark->teardown(trial);
    buffer_give_back_all();
    trial->state = NULL;
    return &samples;
}
