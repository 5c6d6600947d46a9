#include "analysis/standing_figures.h"

#include "store/lookup.h"
#include "util/clock.h"
#include "util/text.h"
#include "view/view.h"

static double as_time_ns(const struct series *series, double figure)
{
    return series_direction(series) > 0 ? NS_PER_S / figure : figure;
}

static enum tail_source tail_source_of(const struct series *figure)
{
    const struct judging *judging = judging_of(figure);
    return judging->tail_source ? judging->tail_source(figure) : TAIL_NOT_KEPT;
}

static struct estimate estimate_for(const struct series *figure, bool by_tail, const struct kept_times *kept)
{
    if (by_tail) {
        g_autoptr(Series) tails = series_of_tails(figure);
        return estimate_of_tail(tails, figure->key.metric, kept);
    }
    if (tail_source_of(figure) == TAIL_IS_THE_FIGURE)
        return estimate_of_tail(figure, figure->key.metric, kept);
    return estimate_of(figure);
}

/* The median that belongs to a tail; for any other row, itself. */
static const struct series *median_row(const struct series *figure)
{
    const struct series *median = NULL;
    if (goal_row_is_tail(figure))
        median = series_beside(figure, g_str_has_prefix(figure->key.metric, "p") ? "p50" : "latency_p50");
    return median ? median : figure;
}

/* Of several figures, the one with the longest time counts, and the highest bounds of any. */
static void take_figure(struct standing *standing, const struct series *figure, const struct goal *goal,
                        const struct kept_times *kept)
{
    bool by_tail = !isnan(goal->deadline_ns) && tail_source_of(figure) == TAIL_BESIDE_MEDIAN;
    struct estimate estimate = estimate_for(figure, by_tail, kept);
    double time_ns = as_time_ns(figure, estimate.value);
    standing->late_repeat_ns = fmax(standing->late_repeat_ns, as_time_ns(figure, estimate.worst_repeat));
    standing->time_high_ns = fmax(standing->time_high_ns, as_time_ns(figure, estimate.worst_end));
    if (standing->figure && time_ns <= standing->time_ns)
        return;
    standing->figure = figure;
    standing->goes_by_tail = by_tail;
    standing->value = estimate.value;
    standing->time_ns = time_ns;
    standing->usual_ns = as_time_ns(figure, estimate_of(median_row(figure)).value);
    standing->repeat_count = estimate.repeat_count;
    standing->is_confirmed = estimate.is_confirmed;
}

static void take_figures(struct standing *standing, const struct goal *goal, const struct goal_rows *rows,
                         const struct kept_times *kept)
{
    for (guint i = 0; i < rows->figures->len; i++) {
        const struct series *figure = result_counterpart(standing->result, rows->figures->pdata[i]);
        assess_row(&standing->assessment, figure, FOR_GOAL);
        if (!figure)
            continue;
        take_figure(standing, figure, goal, kept);
        const struct judging *judging = judging_of(figure);
        if (!isnan(goal->deadline_ns) && judging->deadline_doubts)
            assessment_add(&standing->assessment, judging->deadline_doubts(figure), FOR_GOAL);
    }
    if (isnan(goal->deadline_ns))
        flags_remove(&standing->assessment.reservations, FLAG_FEW_FRAMES);
}

static void take_rates(struct standing *standing, const struct goal_rows *rows)
{
    for (guint i = 0; i < rows->rates->len; i++) {
        const struct series *rate = result_counterpart(standing->result, rows->rates->pdata[i]);
        assess_row(&standing->assessment, rate, FOR_GOAL);
        struct estimate estimate = estimate_of(rate);
        standing->rate = fmin(standing->rate, estimate.mean);
        standing->lowest_rate = fmin(standing->lowest_rate, estimate.worst_repeat);
    }
}

/* A workload's own watts; for a built-in case, those of the setting's heaviest load, so that no advice
 * overdraws. */
static const struct series *power_for(const struct series *figure)
{
    const struct series *power = series_beside(figure, "power");
    if (workload_faults_reach(figure) || (power && view_of(figure->key.benchmark)->deadline))
        return power;
    const GPtrArray *all = figure->result->series;
    for (guint i = 0; i < all->len; i++) {
        const struct series *load = all->pdata[i];
        if (!text_equal(load->key.metric, "power") || load->status == STATUS_SKIPPED)
            continue;
        /* The one that failed may have been the heaviest. */
        if (load->status == STATUS_FAILED)
            return NULL;
        if (!power || load->median > power->median)
            power = load;
    }
    return power;
}

/* Watts over the real rate; and only where there is none, watts for as long as a frame takes. */
static double joules_for_a_frame(const struct standing *standing)
{
    const char *metric = view_of(standing->figure->key.benchmark)->energy;
    const struct series *energy = series_beside(standing->figure, metric ? metric : "energy");
    if (energy)
        return estimate_of(energy).value;
    if (standing->rate > 0)
        return standing->watts / standing->rate;
    return standing->watts * standing->usual_ns / NS_PER_S;
}

static void take_watts(struct standing *standing, const struct goal *goal)
{
    const struct series *power = power_for(standing->figure);
    if (!power && !isnan(goal->max_watts))
        assessment_add_flag(&standing->assessment, FLAG_NO_WATTS, FOR_GOAL);
    if (!power)
        return;
    assess_row(&standing->assessment, power, FOR_GOAL);
    struct estimate watts = estimate_of(power);
    standing->watts = watts.value;
    standing->watts_high = watts.worst_end;
    standing->peak_w = power->peak;
    standing->joules = joules_for_a_frame(standing);
}

struct standing standing_figures_of(const struct result *result, const struct goal *goal,
                                    const struct goal_rows *rows, const struct kept_times *kept)
{
    struct standing standing = {.result = result, .assessment = assess_setting(result, FOR_GOAL)};
    double *unknowns[] = {&standing.value,        &standing.time_ns,  &standing.late_repeat_ns,
                          &standing.time_high_ns, &standing.usual_ns, &standing.rate,
                          &standing.lowest_rate,  &standing.watts,    &standing.watts_high,
                          &standing.peak_w,       &standing.joules,   &standing.slowness,
                          &standing.headroom,     &standing.spread};
    for (size_t i = 0; i < G_N_ELEMENTS(unknowns); i++)
        *unknowns[i] = NAN;
    take_figures(&standing, goal, rows, kept);
    take_rates(&standing, rows);
    if (standing.figure)
        take_watts(&standing, goal);
    return standing;
}
