#include "analysis/assessment.h"

#include "protocol/names.h"
#include "store/program_facts.h"
#include "util/text.h"
#include "view/view.h"

#include "store/lookup.h"
#include <string.h>

#define LEAST_SHARE_OF_WORK 0.5

enum {
    /* A figure that came this often in each of a baseline's repeats was a stream, and no summary. */
    STREAM_SAMPLES = 8,
    LONE_SAMPLES = 2
};

void assessment_add(struct assessment *assessment, struct flags flags, enum purpose purpose)
{
    flags_merge(&assessment->faults, flags_weighing(flags, purpose, WEIGHT_DISQUALIFIES));
    flags_merge(&assessment->faults, flags_weighing(flags, purpose, WEIGHT_TOO_LOW));
    flags_merge(&assessment->reservations, flags_weighing(flags, purpose, WEIGHT_RESERVATION));
}

void assessment_add_flag(struct assessment *assessment, enum flag flag, enum purpose purpose)
{
    assessment_add(assessment, (struct flags){FLAG_BIT(flag)}, purpose);
}

bool series_has_zero_rate(const struct series *series)
{
    if (series->status != STATUS_OK || series_direction(series) <= 0)
        return false;
    for (guint i = 0; i < series->values->len; i++)
        if (series_value(series, i) <= 0)
            return true;
    return false;
}

bool assessment_follows_program(const struct series *series)
{
    return view_is_users(series->key.benchmark);
}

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

const struct series *assessment_program_row(const struct result *result)
{
    const struct series *found = NULL;
    for (guint i = 0; i < result->series->len; i++) {
        const struct series *series = result->series->pdata[i];
        if (is_programs_speed(series) && !flags_has(series->flags, FLAG_DETAIL))
            return series;
        if (!found && is_programs(series))
            found = series;
    }
    return found;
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

static bool used_a_dla(const struct result *result)
{
    return result->conditions.dla_hz > 0;
}

bool series_lacks_repeats(const struct series *series)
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

bool series_is_of_one_camera(const struct series *series)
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
    const struct series *first = assessment_program_row(result);
    const struct series *rate = series_beside(first, "rate");
    const struct series *others_rate = rate ? result_counterpart(other, rate) : NULL;
    if (!others_rate || !series_beside(first, "wall") || !series_beside(first, "first_frame"))
        return false;
    double share_of_frames = rate->fewest_samples / others_rate->fewest_samples;
    double share_of_time = share_of_frames * series_highest(others_rate) / series_lowest(rate);
    return share_of_frames < LEAST_SHARE_OF_WORK && share_of_time < 1 - LEAST_SHARE_OF_WORK / 2;
}

struct flags assess_program(const struct result *result)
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
    if (used_a_dla(result))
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

struct flags assess_program_against(const struct result *before, const struct result *after)
{
    struct flags flags = assess_program(after);
    for (guint i = 0; i < after->series->len; i++)
        if (fell_silent(before, after->series->pdata[i]))
            flags_add(&flags, FLAG_STALLED);
    if (did_far_less(after, before))
        flags_add(&flags, FLAG_CUT_OFF);
    bool fell_back = gpu_use_fell_back(gpu_use_of(before->run), gpu_use_of(after->run));
    if (fell_back && !used_a_dla(after) && assessment_program_row(after))
        flags_add(&flags, FLAG_CPU_FALLBACK);
    return flags;
}

struct assessment assess_setting(const struct result *result, enum purpose purpose)
{
    struct flags flags = result->conditions.flags;
    if (result->conditions.failed)
        flags_add(&flags, FLAG_NOT_HELD);
    flags_merge(&flags, assess_program(result));
    for (guint i = 0; i < result->series->len; i++) {
        const struct series *series = result->series->pdata[i];
        struct flags disturbances = flags_weighing(series->flags, FOR_HEALTH, WEIGHT_RESERVATION);
        /* One case that was throttled says nothing of the others, but other load is the whole board's. */
        if (!is_programs_untraced(series) && (purpose == FOR_GOAL || purpose == FOR_RANKING))
            disturbances = flags_weighing(disturbances, FOR_RANKING, WEIGHT_DISQUALIFIES);
        flags_merge(&flags, disturbances);
    }
    struct assessment assessment = {0};
    assessment_add(&assessment, flags, purpose);
    return assessment;
}

void assess_row(struct assessment *assessment, const struct series *series, enum purpose purpose)
{
    struct flags flags = series ? series->flags : (struct flags){0};
    if (!series || series->status != STATUS_OK || series_lacks_repeats(series))
        flags_add(&flags, FLAG_NO_FIGURE);
    else if (series_has_zero_rate(series))
        flags_add(&flags, FLAG_ZERO_RATE);
    if (series && used_a_dla(series->result))
        flags_remove(&flags, FLAG_CPU_FALLBACK);
    assessment_add(assessment, flags, purpose);
}
