#include "view/headline.h"

#include "protocol/names.h"
#include "util/text.h"

#include <math.h>

/* Lower leads. Without a view's word, what the program waits for comes before what the device took. */
static guint rank(const struct series *series)
{
    g_auto(GStrv) patterns = text_split(view_of(series->key.benchmark)->lead, ",");
    guint index = 0;
    while (patterns[index] && !series_matches(series, patterns[index]))
        index++;
    return index * 2 + !text_equal(series->key.timer, TIMER_HOST);
}

GPtrArray *leads_among(const GPtrArray *all)
{
    GPtrArray *leads = g_ptr_array_new();
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < all->len; i++) {
        struct series *series = all->pdata[i];
        bool is_minor = flags_weigh(series->flags, FOR_RANKING, WEIGHT_ON_REQUEST) ||
                        flags_weigh(series->flags, FOR_RANKING, WEIGHT_NEGLIGIBLE);
        if (series->status != STATUS_OK || !series_direction(series) ||
            text_equal(series->key.timer, "sensor") || is_minor)
            continue;
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, series->case_name));
        if (!place) {
            g_ptr_array_add(leads, series);
            g_hash_table_insert(places, (gpointer)series->case_name, GUINT_TO_POINTER(leads->len));
        } else if (rank(series) < rank(leads->pdata[place - 1])) {
            leads->pdata[place - 1] = series;
        }
    }
    return leads;
}

GPtrArray *leads_largest(const struct result *result)
{
    GPtrArray *leads = leads_among(result->series);
    for (guint i = leads->len; i-- > 1;) {
        const struct series *series = leads->pdata[i];
        const struct series *before = leads->pdata[i - 1];
        if (series->key.benchmark == before->key.benchmark && series->key.variant == before->key.variant)
            g_ptr_array_remove_index(leads, series->key.bytes > before->key.bytes ? i - 1 : i);
    }
    return leads;
}

static bool has_better_size(const struct series *series, const struct series *best, uint64_t bytes)
{
    return !best ||
           (best->key.bytes != bytes && (series->key.bytes == bytes || series->key.bytes > best->key.bytes));
}

const struct series *headline_pick(const struct result *result, const char *rows, uint64_t bytes)
{
    g_autoptr(GPtrArray) picked = result_select(result, rows);
    const struct series *best = NULL;
    for (guint i = 0; i < picked->len; i++)
        best = has_better_size(picked->pdata[i], best, bytes) ? picked->pdata[i] : best;
    return best;
}

static guint sharers(const GPtrArray *results, const struct series *series, bool beyond_cache)
{
    guint count = 0;
    for (guint i = 0; i < results->len; i++) {
        const struct series *theirs = result_counterpart(results->pdata[i], series);
        count += theirs && !(beyond_cache && flags_has(theirs->flags, FLAG_FITS_L2));
    }
    return count;
}

const struct series *headline_figure(const GPtrArray *results, const struct result *source,
                                     const struct headline *headline)
{
    g_auto(GStrv) patterns = text_split(headline->rows, ",");
    const struct series *best = NULL;
    guint most = 0;
    for (char **pattern = patterns; *pattern && most < results->len; pattern++) {
        g_autoptr(GPtrArray) picked = result_select(source, *pattern);
        bool is_this_patterns = false;
        for (guint i = 0; i < picked->len; i++) {
            guint count = sharers(results, picked->pdata[i], headline->beyond_cache);
            if (count > most || (count == most && is_this_patterns &&
                                 has_better_size(picked->pdata[i], best, headline->bytes))) {
                best = picked->pdata[i];
                most = count;
                is_this_patterns = true;
            }
        }
    }
    return best;
}

static bool has_label(const GArray *figures, const char *label)
{
    for (guint i = 0; i < figures->len; i++)
        if (text_equal(g_array_index(figures, struct figure, i).label, label))
            return true;
    return false;
}

static guint add_each(GArray *figures, const struct result *source, const struct headline *headline)
{
    g_autoptr(GPtrArray) picked = result_select(source, headline->rows);
    for (guint i = 0; i < picked->len; i++) {
        struct figure figure = {view_metric_label(picked->pdata[i]), headline, picked->pdata[i]};
        if (!flags_has(figure.series->flags, FLAG_DETAIL) && !has_label(figures, figure.label))
            g_array_append_val(figures, figure);
    }
    return picked->len;
}

static void add_benchmark(GArray *firsts, GArray *others, const GPtrArray *results,
                          const struct result *source, const char *benchmark)
{
    static const struct headline none;
    const struct headline *headlines = view_of(benchmark)->headlines;
    guint found = 0;
    for (const struct headline *headline = headlines; headline && headline->rows; headline++) {
        if (headline->each) {
            found += add_each(firsts, source, headline);
            continue;
        }
        struct figure figure = {headline->label, headline, headline_figure(results, source, headline)};
        if (figure.series && !has_label(firsts, figure.label) && !has_label(others, figure.label))
            g_array_append_val(found ? others : firsts, figure);
        found += figure.series != NULL;
    }
    g_autoptr(GPtrArray) leads = headlines ? g_ptr_array_new() : leads_largest(source);
    for (guint i = 0; i < leads->len && !found; i++) {
        const struct series *series = leads->pdata[i];
        struct figure figure = {series->case_name, &none, series};
        if ((found = series->key.benchmark == benchmark) && !has_label(firsts, figure.label))
            g_array_append_val(firsts, figure);
    }
}

GArray *headlines_of(const GPtrArray *results)
{
    enum {
        MOST_SOURCES = 4,
        MOST_BENCHMARKS = 40
    };
    GArray *firsts = g_array_new(FALSE, FALSE, sizeof(struct figure));
    g_autoptr(GArray) others = g_array_new(FALSE, FALSE, sizeof(struct figure));
    for (guint r = 0, sources = 0; r < results->len && sources < MOST_SOURCES; r++) {
        g_autoptr(GPtrArray) benchmarks = view_benchmarks(results->pdata[r]);
        for (guint b = 0; b < MIN(benchmarks->len, MOST_BENCHMARKS); b++)
            add_benchmark(firsts, others, results, results->pdata[r], benchmarks->pdata[b]);
        sources += firsts->len > 0;
    }
    return g_array_append_vals(firsts, others->data, others->len);
}

GArray *headlines_of_one(const struct result *result)
{
    g_autoptr(GPtrArray) results = g_ptr_array_new();
    g_ptr_array_add(results, (gpointer)result);
    return headlines_of(results);
}

static int rank_of(const struct figure *figure)
{
    if (view_of(figure->series->key.benchmark)->comes_first)
        return 0;
    if (figure->headline->vital)
        return (int)figure->headline->vital;
    bool is_declared = figure->headline->rows != NULL;
    return is_declared ? VITAL_COUNT : VITAL_COUNT + 1;
}

int headlines_vital_first(gconstpointer a, gconstpointer b)
{
    return rank_of(a) - rank_of(b);
}
