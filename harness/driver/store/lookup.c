#include "store/lookup.h"

#include "protocol/names.h"
#include "util/text.h"

#include <string.h>

GPtrArray *result_select(const struct result *result, const char *patterns)
{
    GPtrArray *selected = g_ptr_array_new();
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    g_auto(GStrv) each = text_split(patterns, ",");
    for (char **pattern = each; *pattern; pattern++) {
        for (guint i = 0; i < result->series->len; i++) {
            struct series *series = result->series->pdata[i];
            if (series->status == STATUS_OK && series_matches(series, *pattern) &&
                g_hash_table_add(taken, series))
                g_ptr_array_add(selected, series);
        }
    }
    return selected;
}

int series_by_name(gconstpointer a, gconstpointer b)
{
    const struct row_key *x = &(*(const struct series *const *)a)->key;
    const struct row_key *y = &(*(const struct series *const *)b)->key;
    const int orders[] = {strcmp(x->benchmark, y->benchmark),
                          strcmp(x->variant, y->variant),
                          (x->bytes > y->bytes) - (x->bytes < y->bytes),
                          strcmp(x->metric, y->metric),
                          strcmp(x->timer, y->timer),
                          strcmp(x->setting, y->setting)};
    for (size_t i = 0; i < G_N_ELEMENTS(orders); i++)
        if (orders[i])
            return orders[i];
    return 0;
}

static bool differ_only_in_setting(const struct series *a, const struct series *b)
{
    return a->case_name == b->case_name && a->key.metric == b->key.metric && a->key.timer == b->key.timer;
}

GPtrArray *results_select(const GPtrArray *results, const char *patterns)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (guint r = 0; r < results->len; r++) {
        g_autoptr(GPtrArray) picked = result_select(results->pdata[r], patterns);
        for (guint i = 0; i < picked->len; i++)
            g_ptr_array_add(all, picked->pdata[i]);
    }
    g_ptr_array_sort(all, series_by_name);
    GPtrArray *distinct = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++)
        if (!i || !differ_only_in_setting(all->pdata[i - 1], all->pdata[i]))
            g_ptr_array_add(distinct, all->pdata[i]);
    return distinct;
}

const struct series *result_find(const struct result *result, const char *patterns)
{
    g_autoptr(GPtrArray) selected = result_select(result, patterns);
    return selected->len ? selected->pdata[0] : NULL;
}

static const struct series *find_ok(const struct run *run, struct row_key key)
{
    const struct series *series = run_series(run, key);
    return series && series->status == STATUS_OK ? series : NULL;
}

const struct series *result_counterpart(const struct result *result, const struct series *series)
{
    if (!series)
        return NULL;
    struct row_key key = series->key;
    key.setting = result->setting;
    const struct series *found = find_ok(result->run, key);
    return found && series_are_alike(found, series) ? found : NULL;
}

const struct series *series_beside(const struct series *series, const char *metric)
{
    if (!series)
        return NULL;
    const char *const timers[] = {series->key.timer, TIMER_HOST, "sensor", "cupti", "events"};
    const struct series *found = NULL;
    struct row_key key = series->key;
    key.metric = g_intern_string(metric);
    for (size_t i = 0; !found && i < G_N_ELEMENTS(timers); i++) {
        key.timer = g_intern_string(timers[i]);
        found = find_ok(series->result->run, key);
    }
    return found;
}

int series_smallest_first(gconstpointer a, gconstpointer b)
{
    uint64_t x = (*(const struct series *const *)a)->key.bytes;
    uint64_t y = (*(const struct series *const *)b)->key.bytes;
    return (x > y) - (x < y);
}

int series_best_first(gconstpointer a, gconstpointer b)
{
    const struct series *x = *(const struct series *const *)a;
    const struct series *y = *(const struct series *const *)b;
    return ((x->median > y->median) - (x->median < y->median)) * (series_direction(x) > 0 ? -1 : 1);
}
