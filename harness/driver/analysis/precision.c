#include "analysis/precision.h"

#include "analysis/assessment.h"
#include "analysis/gate.h"
#include "util/text.h"

/* A row that could gate. Tails, one-offs and small differences of watts would never get there. */
static bool can_be_precise(const struct series *series)
{
    const struct gate every_row = {.patterns = (char *[]){NULL}};
    return gate_takes(&every_row, series) && !view_of(series->key.benchmark)->cases_vary &&
           !g_str_has_suffix(series->key.metric, "_above_idle");
}

GPtrArray *precision_lacking(const struct result *result)
{
    GPtrArray *lacking = g_ptr_array_new();
    double wanted = facts_number(result->run->facts, FACT_PRECISION);
    if (!(wanted > 0))
        return lacking;
    for (guint i = 0; i < result->series->len; i++) {
        struct series *series = result->series->pdata[i];
        if (!can_be_precise(series) || series_imprecision(series) <= wanted)
            continue;
        /* A case's rows follow one another, and its least precise stands for it. */
        struct series *last = lacking->len ? lacking->pdata[lacking->len - 1] : NULL;
        if (!last || last->case_name != series->case_name)
            g_ptr_array_add(lacking, series);
        else if (series_imprecision(series) > series_imprecision(last))
            lacking->pdata[lacking->len - 1] = series;
    }
    return lacking;
}

GPtrArray *precision_unknown(const struct result *result)
{
    GPtrArray *unknown = g_ptr_array_new();
    g_autoptr(GHashTable) cases = g_hash_table_new(NULL, NULL);
    bool program_went_wrong = flags_any(workload_faults(result, NULL));
    for (guint i = 0; i < result->series->len; i++) {
        struct series *series = result->series->pdata[i];
        bool is_invalid = program_went_wrong && series == workload_row(result);
        bool has_no_figure = series->status == STATUS_FAILED || series_has_zero_rate(series);
        if ((is_invalid || has_no_figure) && g_hash_table_add(cases, (gpointer)series->case_name))
            g_ptr_array_add(unknown, series);
    }
    return unknown;
}
