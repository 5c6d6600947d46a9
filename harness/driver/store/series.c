#include "store/series.h"

#include "protocol/names.h"
#include "stats/moments.h"
#include "stats/order.h"
#include "stats/student.h"
#include "store/case_name.h"
#include "util/bounds.h"
#include "util/text.h"

#include <fnmatch.h>
#include <math.h>

struct series *series_new(const struct row *first)
{
    g_autofree char *name = case_name(first->key.benchmark, first->key.variant, first->key.bytes);
    struct series *series = g_new(struct series, 1);
    *series = (struct series){.key = first->key,
                              .unit = first->unit,
                              .case_name = g_intern_string(name),

                              .note = first->note,
                              .peak = NAN,
                              .fewest_samples = NAN,
                              .tails = isnan(first->p99) ? NULL : g_array_new(FALSE, FALSE, sizeof(double)),
                              .values = g_array_new(FALSE, FALSE, sizeof(double)),
                              .repeats = g_array_new(FALSE, FALSE, sizeof(guint16))};
    return series;
}

void series_free(gpointer data)
{
    struct series *series = data;
    g_clear_pointer(&series->tails, g_array_unref);
    g_array_unref(series->values);
    g_array_unref(series->repeats);
    g_free(series);
}

bool series_add(struct series *series, const struct row *row)
{
    guint at = series->repeats->len;
    while (at && series_repeat(series, at - 1) > row->repeat)
        at--;
    if (at && series_repeat(series, at - 1) == row->repeat)
        return false;
    g_array_insert_vals(series->repeats, at, &(guint16){(guint16)row->repeat}, 1);
    g_array_insert_vals(series->values, at, &(double){row->status == STATUS_OK ? row->median : NAN}, 1);
    if (!(row->p99 > 0))
        g_clear_pointer(&series->tails, g_array_unref);
    if (series->tails)
        g_array_insert_vals(series->tails, at, &row->p99, 1);
    flags_merge(&series->flags, row->flags);
    if (row->status > series->status) {
        series->status = row->status;
        series->note = row->note;
    }
    series->step = fmax(series->step, row->step);
    series->peak = fmax(series->peak, row->max);
    series->fewest_samples = fmin(series->fewest_samples, row->samples);
    return true;
}

/* Stopping once an interval is narrow favours the ones that are too narrow, and a 97.5% interval makes up for
 * it. */
static double critical_t(guint freedom, bool stopped_by_data)
{
    static double known[2][LIMIT_REPEATS + 1];
    double *t = &known[stopped_by_data][freedom];
    if (*t == 0)
        *t = student_critical(stopped_by_data ? 0.0125 : 0.025, freedom);
    return *t;
}

void series_summarise(struct series *series)
{
    const double *values = (const double *)(void *)series->values->data;
    guint count = series->status == STATUS_OK ? series->values->len : 0;
    series->median = order_median(values, count);
    series->ci_low = series->ci_high = NAN;
    if (count < 2)
        return;
    bool positive = true;
    for (guint i = 0; i < count; i++)
        positive &= values[i] > 0;
    struct moments moments = {0};
    for (guint i = 0; i < count; i++)
        moments_add(&moments, positive ? log(values[i]) : values[i]);
    /* Repeats that agree to the timer's last step do not prove a spread of nothing. */
    double step = positive ? series->step / series->median : series->step;
    double half_width = critical_t(count - 1, series->stopped_by_data) *
                        sqrt(fmax(moments_variance(&moments), step * step / 12) / count);
    double low = moments.mean - half_width;
    double high = moments.mean + half_width;
    series->ci_low = fmin(positive ? exp(low) : low, series->median);
    series->ci_high = fmax(positive ? exp(high) : high, series->median);
    if (text_equal(series->unit, "ns") || text_equal(series->unit, "count"))
        series->ci_low = fmax(series->ci_low, 0);
}

struct series *series_with_values(const struct series *series, const double *values)
{
    struct row row = row_make(series->key, series->unit, 0);
    row.step = series->step;
    row.flags = series->flags;
    row.note = series->note;
    struct series *made = series_new(&row);
    made->result = series->result;
    made->stopped_by_data = series->stopped_by_data;
    for (guint i = 0; i < series->values->len; i++) {
        row.repeat = series_repeat(series, i);
        row.median = values[i];
        if (!isnan(row.median))
            series_add(made, &row);
    }
    series_summarise(made);
    return made;
}

struct series *series_of_repeats(const struct series *series, int first, int last)
{
    g_autofree double *values = g_new(double, series->values->len);
    for (guint i = 0; i < series->values->len; i++) {
        bool is_wanted = series_repeat(series, i) >= first && series_repeat(series, i) <= last;
        values[i] = is_wanted ? series_value(series, i) : NAN;
    }
    return series_with_values(series, values);
}

struct series *series_of_tails(const struct series *series)
{
    if (!series || !series->tails || series->status != STATUS_OK || !text_equal(series->unit, "ns"))
        return NULL;
    struct series *tails = series_with_values(series, &g_array_index(series->tails, double, 0));
    g_autofree char *metric = g_strconcat(series->key.metric, "_p99", NULL);
    tails->key.metric = g_intern_string(metric);
    return tails;
}

double series_imprecision(const struct series *series)
{
    return isnan(series->ci_low)
               ? INFINITY
               : fmax(series->ci_high - series->median, series->median - series->ci_low) / series->median;
}

double series_highest(const struct series *series)
{
    double highest = NAN;
    for (guint i = 0; i < series->values->len; i++)
        highest = fmax(highest, series_value(series, i));
    return highest;
}

double series_lowest(const struct series *series)
{
    double lowest = NAN;
    for (guint i = 0; i < series->values->len; i++)
        lowest = fmin(lowest, series_value(series, i));
    return lowest;
}

int series_direction(const struct series *series)
{
    /* A cure moves time from one part of a frame to another, so less of a part is not better. */
    if (text_equal(series->key.benchmark, FRAME_BENCHMARK))
        return 0;
    if (g_str_has_suffix(series->unit, "/s"))
        return 1;
    return text_equal(series->unit, "ns") || text_equal(series->unit, "J") ? -1 : 0;
}

struct short_text series_text(const struct series *series)
{
    return series ? figure_text(series->median, series->unit) : (struct short_text){""};
}

static bool timer_matches(const char *pattern, const char *timer)
{
    return fnmatch(pattern, timer, FNM_CASEFOLD) == 0 ||
           (text_equal(pattern, "device") && text_has_word("cupti events", timer));
}

bool series_matches(const struct series *series, const char *pattern)
{
    g_auto(GStrv) parts = g_strsplit(pattern, ":", 3);
    if (!parts[0] || (parts[1] && fnmatch(parts[1], series->key.metric, FNM_CASEFOLD) != 0))
        return false;
    return (!parts[1] || !parts[2] || timer_matches(parts[2], series->key.timer)) &&
           case_matches(parts[0], series->case_name);
}

bool series_matches_any(const struct series *series, char *const *patterns)
{
    while (*patterns && !series_matches(series, *patterns))
        patterns++;
    return *patterns != NULL;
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

bool series_are_alike(const struct series *a, const struct series *b)
{
    return a->unit == b->unit && flags_has(a->flags, FLAG_PERIOD) == flags_has(b->flags, FLAG_PERIOD);
}
