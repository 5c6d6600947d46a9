#include "program/pooled.h"

#include "program/printed.h"
#include "program/program_facts.h"
#include "protocol/names.h"
#include "stats/order.h"
#include "store/lookup.h"
#include "util/text.h"

static bool may_be_pooled(const struct series *old, const struct series *now)
{
    return !program_keeps_names_apart(old->result->run) && program_keeps_names_apart(now->result->run);
}

/* The program's rows METRIC.SOMETHING. */
static GPtrArray *parts_of(const struct result *result, const char *metric)
{
    g_autofree char *pattern = g_strdup_printf(PROGRAM_BENCHMARK ":%s.*:" TIMER_HOST, metric);
    return result_select(result, pattern);
}

static bool has_several_names(const struct result *result)
{
    g_autoptr(GPtrArray) rates = parts_of(result, "rate");
    return rates->len > 1 && result_find(result, PROGRAM_BENCHMARK ":first_frame");
}

bool pooled_beyond_repair(const struct series *old, const struct series *now)
{
    bool counts_frames = text_has_word("p50 p99 p999 max energy_per_frame per_frame", old->key.metric);
    return counts_frames && may_be_pooled(old, now) && has_several_names(now->result);
}

static double pool(const GPtrArray *parts, guint index, bool by_sum)
{
    g_autofree double *values = g_new(double, parts->len);
    double sum = 0;
    guint count = 0;
    for (guint i = 0; i < parts->len; i++) {
        const struct series *part = parts->pdata[i];
        if (index >= part->values->len)
            continue;
        values[count++] = series_value(part, index);
        sum += series_value(part, index);
    }
    return by_sum ? sum : order_median(values, count);
}

const char *pooled_otherwise(const struct run *run, const struct frames *frames, const GPtrArray *printed)
{
    if (program_keeps_names_apart(run))
        return NULL;
    if (frames->kinds && frames->kinds->len > 1)
        return "one figure for ranges of several names";
    for (guint i = 0; i < printed->len; i++) {
        const struct printed_figure *figure = printed->pdata[i];
        g_autofree char *second_name = g_strconcat(figure->name, ".2", NULL);
        if (flags_has(figure->flags, FLAG_PRINTED))
            continue;
        if (printed_find(printed, second_name))
            return "one figure for the several matches in a line";
        if (figure->aggregate == AGGREGATE_MAX && figure->count > figure->execution_count)
            return "the median of a count, not its highest";
    }
    return NULL;
}

struct series *pooled_like(const struct series *old, const struct series *now)
{
    /* A known tool's NAME.2 is another engine or model, and was never pooled. */
    if (!may_be_pooled(old, now) || flags_has(now->flags, FLAG_PRINTED))
        return NULL;
    g_autoptr(GPtrArray) parts = parts_of(now->result, now->key.metric);
    if (!parts->len)
        return NULL;
    bool is_frame_rate = text_equal(now->key.metric, "rate") && has_several_names(now->result);
    if (!is_frame_rate)
        g_ptr_array_add(parts, (gpointer)now);
    g_autofree double *values = g_new(double, now->values->len);
    for (guint i = 0; i < now->values->len; i++)
        values[i] = pool(parts, i, is_frame_rate);
    return series_with_values(now, values);
}
