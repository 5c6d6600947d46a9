#include "analysis/estimate.h"

#include "stats/order.h"
#include "util/text.h"

#include <math.h>
#include <string.h>

#define TAIL_QUANTILE 0.99

struct kept_times {
    GHashTable *by_key; /* key_of() to an array of double */
};

/* A tuning run chose by its first repeats, so where it went on to confirm a setting, only the later ones
 * count. */
static struct series *counted_repeats(const struct series *series, bool *is_confirmed)
{
    double full = facts_number(series->result->run->facts, FACT_FULL_REPEATS);
    *is_confirmed = false;
    if (full >= 1 && full <= G_MAXUINT16) {
        g_autoptr(Series) fresh = series_of_repeats(series, (int)full + 1, 2 * (int)full);
        *is_confirmed = fresh->values->len >= full;
        if (*is_confirmed)
            return g_steal_pointer(&fresh);
    }
    return series_of_repeats(series, 0, G_MAXINT);
}

static struct estimate estimate_from(const struct series *counted, bool is_confirmed)
{
    double sum = 0;
    for (guint i = 0; i < counted->values->len; i++)
        sum += series_value(counted, i);
    bool is_rate = series_direction(counted) > 0;
    return (struct estimate){.value = counted->median,
                             .mean = sum / counted->values->len,
                             .worst_repeat = is_rate ? series_lowest(counted) : series_highest(counted),
                             .worst_end = is_rate ? counted->ci_low : counted->ci_high,
                             .repeat_count = counted->values->len,
                             .is_confirmed = is_confirmed};
}

struct estimate estimate_of(const struct series *series)
{
    if (!series || series->status != STATUS_OK)
        return (struct estimate){NAN, NAN, NAN, NAN, 0, false};
    bool is_confirmed;
    g_autoptr(Series) counted = counted_repeats(series, &is_confirmed);
    return estimate_from(counted, is_confirmed);
}

static char *key_of(const char *setting, const char *benchmark, const char *metric, double repeat)
{
    return g_strdup_printf("%s %s %s %.0f", setting, benchmark, metric, repeat);
}

struct kept_times *kept_times_load(const struct run *run)
{
    struct kept_times *kept = g_new(struct kept_times, 1);
    kept->by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    g_autoptr(SideFile) file = side_file_load(
        run->path, "samples.csv", (const char *[]){"setting", "benchmark", "metric", "repeat", "value", NULL},
        (const char *[]){"repeat", "value", NULL});
    for (guint row = 0; file && row < file->csv->row_count; row++) {
        double value = side_file_number(file, row, "value");
        if (isnan(value))
            continue;
        g_autofree char *key =
            key_of(side_file_text(file, row, "setting"), side_file_text(file, row, "benchmark"),
                   side_file_text(file, row, "metric"), side_file_number(file, row, "repeat"));
        GArray *times = g_hash_table_lookup(kept->by_key, key);
        if (!times) {
            times = g_array_new(FALSE, FALSE, sizeof(double));
            g_hash_table_insert(kept->by_key, g_steal_pointer(&key), times);
        }
        g_array_append_val(times, value);
    }
    return kept;
}

void kept_times_free(struct kept_times *kept)
{
    g_hash_table_unref(kept->by_key);
    g_free(kept);
}

/* Times that were thinned for publishing, or a row that was edited since, no longer show the repeat's tail.
 */
static bool shows_tail(const GArray *times, double tail_ns)
{
    if (!times)
        return false;
    g_autofree double *sorted = g_new(double, times->len);
    memcpy(sorted, times->data, times->len * sizeof *sorted);
    order_sort(sorted, times->len);
    const double slack = 0.002;
    return sorted[times->len - 1] >= (1 - slack) * tail_ns &&
           order_quantile(sorted, times->len, 0.5) <= (1 + slack) * tail_ns;
}

/* NaN unless every repeat's times were kept. */
static double pooled_tail_ns(const struct series *counted, const char *metric, const struct kept_times *kept)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < counted->values->len; i++) {
        g_autofree char *key =
            key_of(counted->key.setting, counted->key.benchmark, metric, series_repeat(counted, i));
        const GArray *times = g_hash_table_lookup(kept->by_key, key);
        if (!shows_tail(times, series_value(counted, i)))
            return NAN;
        g_array_append_vals(all, times->data, times->len);
    }
    order_sort(&g_array_index(all, double, 0), all->len);
    double tail_ns = order_quantile(&g_array_index(all, double, 0), all->len, TAIL_QUANTILE);
    /* The repeats' own percentiles are exact, and that of all frames lies among them. */
    return CLAMP(tail_ns, series_lowest(counted), series_highest(counted));
}

struct estimate estimate_of_tail(const struct series *tails, const char *metric,
                                 const struct kept_times *kept)
{
    bool is_confirmed;
    g_autoptr(Series) counted = counted_repeats(tails, &is_confirmed);
    double tail_ns = pooled_tail_ns(counted, metric, kept);
    if (isnan(tail_ns))
        return estimate_from(counted, is_confirmed);
    /* A repeat's few late frames are in that tail already, and must not widen the interval as well. */
    g_autofree double *capped_ns = g_new(double, counted->values->len);
    for (guint i = 0; i < counted->values->len; i++)
        capped_ns[i] = fmin(series_value(counted, i), tail_ns);
    g_autoptr(Series) capped = series_with_values(counted, capped_ns);
    struct estimate estimate = estimate_from(capped, is_confirmed);
    estimate.value = tail_ns;
    return estimate;
}
