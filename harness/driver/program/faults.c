#include "program/faults.h"

#include "program/program_facts.h"
#include "protocol/names.h"
#include "util/text.h"
#include "view/workload.h"

#include <string.h>

#define LEAST_SHARE_OF_WORK 0.5

enum {
    /* A figure that came this often in each of a baseline's repeats was a stream, and no summary. */
    STREAM_SAMPLES = 8,
    LONE_SAMPLES = 2
};

static bool is_programs(const struct series *series)
{
    return text_equal(series->key.benchmark, PROGRAM_BENCHMARK);
}

/* From its timed executions, and not from the traced one. */
static bool is_programs_untraced(const struct series *series)
{
    return is_programs(series) && !text_equal(series->key.timer, "cupti");
}

static bool is_programs_speed(const struct series *series)
{
    return is_programs(series) && text_equal(series->key.timer, TIMER_HOST) && series_direction(series);
}

/* A run whose program used the GPU somewhere has lost it where the trace shows no work. */
static bool lost_the_gpu_in(const struct series *series)
{
    if (!is_programs(series) || !text_equal(series->key.metric, "gpu_time"))
        return false;
    bool has_idle_repeat = false;
    for (guint i = 0; i < series->values->len; i++)
        has_idle_repeat |= series_value(series, i) == 0;
    return has_idle_repeat && gpu_use_of(series->result->run) == GPU_USE_WORKED;
}

bool program_row_lacks_repeats(const struct series *series)
{
    if (!is_programs_speed(series))
        return false;
    const GPtrArray *all = series->result->series;
    for (guint i = 0; i < all->len; i++)
        if (is_programs_speed(all->pdata[i]) &&
            ((const struct series *)all->pdata[i])->values->len > series->values->len)
            return true;
    return false;
}

/* A time or a rate of one of several names or printed columns, as rate.cam1 and speed.2 are. */
static bool is_of_one_camera(const struct series *series)
{
    return is_programs_speed(series) && strchr(series->key.metric, '.') &&
           !flags_weigh(series->flags, FOR_GATE, WEIGHT_ON_REQUEST);
}

/*
 * With no --duration, a program either does so many frames or runs for so long. One that did far fewer than
 * elsewhere, and for far less time, was cut off.
 */
static bool did_far_less(const struct result *result, const struct result *other)
{
    const struct series *first = workload_row(result);
    const struct series *rate = series_beside(first, "rate");
    const struct series *others_rate = rate ? result_counterpart(other, rate) : NULL;
    if (!others_rate || !series_beside(first, "wall") || !series_beside(first, "first_frame"))
        return false;
    double share_of_frames = rate->fewest_samples / others_rate->fewest_samples;
    double share_of_time = share_of_frames * series_highest(others_rate) / series_lowest(rate);
    return share_of_frames < LEAST_SHARE_OF_WORK && share_of_time < 1 - LEAST_SHARE_OF_WORK / 2;
}

static struct flags faults_alone(const struct result *result)
{
    struct flags flags = {0};
    bool has_figure = false;
    bool has_failure = false;
    for (guint i = 0; i < result->series->len; i++) {
        const struct series *series = result->series->pdata[i];
        if (is_programs_untraced(series))
            flags_merge(&flags, flags_weighing(series->flags, FOR_GATE, WEIGHT_DISQUALIFIES));
        if (lost_the_gpu_in(series))
            flags_add(&flags, FLAG_CPU_FALLBACK);
        if (!is_programs_speed(series))
            continue;
        has_figure |= series->status == STATUS_OK && !flags_has(series->flags, FLAG_DETAIL);
        has_failure |= series->status == STATUS_FAILED;
        if (series_has_zero_rate(series))
            flags_add(&flags, FLAG_ZERO_RATE);
    }
    for (guint i = 0; has_figure && i < result->run->results->len; i++)
        if (did_far_less(result, result->run->results->pdata[i]))
            flags_add(&flags, FLAG_CUT_OFF);
    if (has_failure && !has_figure)
        flags_add(&flags, FLAG_NO_FIGURE);
    if (result_used_a_dla(result))
        flags_remove(&flags, FLAG_CPU_FALLBACK);
    return flags;
}

/* In a short window, one line and then silence is a stall only beside a baseline that printed on and on. */
static bool fell_silent(const struct result *before, const struct series *series)
{
    if (!flags_has(series->flags, FLAG_LONE_FIGURE) || !is_programs_speed(series))
        return false;
    const struct series *old = result_counterpart(before, series);
    return old && old->fewest_samples >= STREAM_SAMPLES && series->fewest_samples <= LONE_SAMPLES;
}

struct flags program_faults(const struct result *result, const struct result *before)
{
    struct flags flags = faults_alone(result);
    if (!before)
        return flags;
    for (guint i = 0; i < result->series->len; i++)
        if (fell_silent(before, result->series->pdata[i]))
            flags_add(&flags, FLAG_STALLED);
    if (did_far_less(result, before))
        flags_add(&flags, FLAG_CUT_OFF);
    bool fell_back = gpu_use_fell_back(gpu_use_of(before->run), gpu_use_of(result->run));
    if (fell_back && !result_used_a_dla(result) && workload_row(result))
        flags_add(&flags, FLAG_CPU_FALLBACK);
    return flags;
}

bool program_row_is_owed(const struct series *model, const struct result *result)
{
    const struct series *own = workload_row(result);
    bool is_same_program =
        own && own->key.variant == model->key.variant && program_keeps_names_apart(result->run);
    return result->run == model->result->run || (is_same_program && is_of_one_camera(model));
}
