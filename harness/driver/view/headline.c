#include "view/headline.h"

#include "protocol/names.h"
#include "util/text.h"
#include "view/workload.h"

enum {
    MOST_SOURCES = 4,
    MOST_BENCHMARKS = 40
};

/* The index of the first of its view's `lead` patterns that picks the series; if none does, their count. */
static guint lead_pattern_index(const struct series *series)
{
    g_auto(GStrv) patterns = text_split(view_of(series->key.benchmark)->lead, ",");
    guint index = 0;
    while (patterns[index] && !series_matches(series, patterns[index]))
        index++;
    return index;
}

/* The view's patterns decide. In a tie the host's timer wins, since that is what a program waits for. */
static bool is_better_lead(const struct series *series, const struct series *lead)
{
    guint index = lead_pattern_index(series);
    guint lead_index = lead_pattern_index(lead);
    if (index != lead_index)
        return index < lead_index;
    return text_equal(series->key.timer, TIMER_HOST) && !text_equal(lead->key.timer, TIMER_HOST);
}

static bool can_lead(const struct series *series)
{
    bool has_judgeable_figure = series->status == STATUS_OK && series_direction(series);
    bool is_minor = flags_weigh(series->flags, FOR_RANKING, WEIGHT_ON_REQUEST) ||
                    flags_weigh(series->flags, FOR_RANKING, WEIGHT_NEGLIGIBLE);
    is_minor |= workload_is_secondary(series);
    return has_judgeable_figure && !is_minor && !text_equal(series->key.timer, "sensor");
}

GPtrArray *leads_among(const GPtrArray *all)
{
    GPtrArray *leads = g_ptr_array_new();
    /* From a case's name to its index in `leads`. */
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < all->len; i++) {
        struct series *series = all->pdata[i];
        if (!can_lead(series))
            continue;
        gpointer found = NULL;
        if (!g_hash_table_lookup_extended(places, series->case_name, NULL, &found)) {
            g_hash_table_insert(places, (gpointer)series->case_name, GUINT_TO_POINTER(leads->len));
            g_ptr_array_add(leads, series);
            continue;
        }
        guint place = GPOINTER_TO_UINT(found);
        if (is_better_lead(series, leads->pdata[place]))
            leads->pdata[place] = series;
    }
    return leads;
}

static bool is_same_variant(const struct series *a, const struct series *b)
{
    return a->key.benchmark == b->key.benchmark && a->key.variant == b->key.variant;
}

/* The sizes of a variant are next to each other, so each lead is compared with the last one that was kept. */
GPtrArray *leads_largest(const struct result *result)
{
    g_autoptr(GPtrArray) leads = leads_among(result->series);
    GPtrArray *largest = g_ptr_array_new();
    for (guint i = 0; i < leads->len; i++) {
        struct series *series = leads->pdata[i];
        const struct series *kept = largest->len ? largest->pdata[largest->len - 1] : NULL;
        if (!kept || !is_same_variant(series, kept))
            g_ptr_array_add(largest, series);
        else if (series->key.bytes > kept->key.bytes)
            largest->pdata[largest->len - 1] = series;
    }
    return largest;
}

/* The wanted size is the best, and after that the largest. */
static bool has_better_size(const struct series *series, const struct series *best, uint64_t wanted_bytes)
{
    if (best->key.bytes == wanted_bytes)
        return false;
    return series->key.bytes == wanted_bytes || series->key.bytes > best->key.bytes;
}

const struct series *headline_pick(const struct result *result, const char *rows, uint64_t bytes)
{
    g_autoptr(GPtrArray) picked = result_select(result, rows);
    const struct series *best = NULL;
    for (guint i = 0; i < picked->len; i++) {
        const struct series *series = picked->pdata[i];
        if (!best || has_better_size(series, best, bytes))
            best = series;
    }
    return best;
}

/* How many of the results have this row in a form that the headline can use. */
static guint count_results_with(const GPtrArray *results, const struct series *series,
                                const struct headline *headline)
{
    guint count = 0;
    for (guint i = 0; i < results->len; i++) {
        const struct series *theirs = result_counterpart(results->pdata[i], series);
        if (!theirs)
            continue;
        bool is_too_small = headline->beyond_cache && flags_has(theirs->flags, FLAG_FITS_L2);
        if (!is_too_small)
            count++;
    }
    return count;
}

struct candidate {
    const struct series *series; /* NULL for none */
    guint result_count;          /* of the results that have its row */
};

/* Of an array of struct series, the one that most results have; in a tie, the one of the better size. */
static struct candidate most_shared(const GPtrArray *picked, const GPtrArray *results,
                                    const struct headline *headline)
{
    struct candidate best = {NULL, 0};
    for (guint i = 0; i < picked->len; i++) {
        const struct series *series = picked->pdata[i];
        guint count = count_results_with(results, series, headline);
        bool is_tie = best.series && count == best.result_count;
        if (count > best.result_count || (is_tie && has_better_size(series, best.series, headline->bytes)))
            best = (struct candidate){series, count};
    }
    return best;
}

/* A later pattern wins only if more of the results have its row. */
const struct series *headline_figure(const GPtrArray *results, const struct result *source,
                                     const struct headline *headline)
{
    g_auto(GStrv) patterns = text_split(headline->rows, ",");
    struct candidate best = {NULL, 0};
    for (char **pattern = patterns; *pattern && best.result_count < results->len; pattern++) {
        g_autoptr(GPtrArray) picked = result_select(source, *pattern);
        struct candidate candidate = most_shared(picked, results, headline);
        if (candidate.result_count > best.result_count)
            best = candidate;
    }
    return best.series;
}

static bool has_label(const GArray *figures, const char *label)
{
    for (guint i = 0; i < figures->len; i++)
        if (text_equal(g_array_index(figures, struct figure, i).label, label))
            return true;
    return false;
}

static int secondary_last(gconstpointer a, gconstpointer b)
{
    return workload_is_secondary(*(const struct series *const *)a) -
           workload_is_secondary(*(const struct series *const *)b);
}

/* A figure for each row that the headline picks, except details. Returns how many rows it picks. */
static guint add_each(GArray *figures, const struct result *source, const struct headline *headline)
{
    g_autoptr(GPtrArray) picked = result_select(source, headline->rows);
    g_ptr_array_sort(picked, secondary_last);
    for (guint i = 0; i < picked->len; i++) {
        struct figure figure = {view_metric_label(picked->pdata[i]), headline, picked->pdata[i]};
        if (!flags_has(figure.series->flags, FLAG_DETAIL) && !has_label(figures, figure.label))
            g_array_append_val(figures, figure);
    }
    return picked->len;
}

/* The first headline that has a figure goes to `firsts`, as do all that are marked `each`. The rest go to
 * `others`. */
static void add_declared(GArray *firsts, GArray *others, const GPtrArray *results,
                         const struct result *source, const struct headline *headlines)
{
    guint found_count = 0;
    for (const struct headline *headline = headlines; headline->rows; headline++) {
        if (headline->each) {
            found_count += add_each(firsts, source, headline);
            continue;
        }
        struct figure figure = {headline->label, headline, headline_figure(results, source, headline)};
        if (!figure.series)
            continue;
        GArray *list = found_count == 0 ? firsts : others;
        if (!has_label(firsts, figure.label) && !has_label(others, figure.label))
            g_array_append_val(list, figure);
        found_count++;
    }
}

/* A benchmark that declares no headlines is represented by its first variant, at the largest size. */
static void add_undeclared(GArray *firsts, const struct result *source, const char *benchmark)
{
    static const struct headline none;
    g_autoptr(GPtrArray) leads = leads_largest(source);
    for (guint i = 0; i < leads->len; i++) {
        const struct series *series = leads->pdata[i];
        if (series->key.benchmark != benchmark)
            continue;
        struct figure figure = {series->case_name, &none, series};
        if (!has_label(firsts, figure.label))
            g_array_append_val(firsts, figure);
        return;
    }
}

static void add_benchmarks(GArray *firsts, GArray *others, const GPtrArray *results,
                           const struct result *source)
{
    g_autoptr(GPtrArray) benchmarks = view_benchmarks(source);
    for (guint i = 0; i < MIN(benchmarks->len, MOST_BENCHMARKS); i++) {
        const char *benchmark = benchmarks->pdata[i];
        const struct headline *headlines = view_of(benchmark)->headlines;
        if (headlines)
            add_declared(firsts, others, results, source, headlines);
        else
            add_undeclared(firsts, source, benchmark);
    }
}

/* Only a few results are searched, starting at the first that has a figure, so that the work stays bounded.
 */
GArray *headlines_of(const GPtrArray *results)
{
    GArray *firsts = g_array_new(FALSE, FALSE, sizeof(struct figure));
    g_autoptr(GArray) others = g_array_new(FALSE, FALSE, sizeof(struct figure));
    guint source_count = 0;
    for (guint i = 0; i < results->len && source_count < MOST_SOURCES; i++) {
        add_benchmarks(firsts, others, results, results->pdata[i]);
        if (firsts->len)
            source_count++;
    }
    return g_array_append_vals(firsts, others->data, others->len);
}

GArray *headlines_of_one(const struct result *result)
{
    g_autoptr(GPtrArray) results = g_ptr_array_new();
    g_ptr_array_add(results, (gpointer)result);
    return headlines_of(results);
}

/* Lower comes first. A figure that health judges has its enum vital as its rank, which lies between the first
 * two. */
enum {
    RANK_COMES_FIRST = VITAL_NONE,
    RANK_DECLARED = VITAL_COUNT,
    RANK_UNDECLARED
};

static int rank_of(const struct figure *figure)
{
    if (view_of(figure->series->key.benchmark)->comes_first)
        return RANK_COMES_FIRST;
    if (figure->headline->vital != VITAL_NONE)
        return (int)figure->headline->vital;
    return figure->headline->rows ? RANK_DECLARED : RANK_UNDECLARED;
}

int headlines_vital_first(gconstpointer a, gconstpointer b)
{
    return rank_of(a) - rank_of(b);
}
