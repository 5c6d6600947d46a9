#include "analysis/precision.h"

#include "analysis/assessment.h"
#include "analysis/gate.h"
#include "protocol/names.h"
#include "util/text.h"

GPtrArray *precision_lacking(const struct result *result)
{
    GPtrArray *lacking = g_ptr_array_new();
    double wanted = facts_number(result->run->facts, FACT_PRECISION);
    /* The rows that could gate. Tails and one-offs would never get there. */
    const struct gate every_row = {.patterns = (char *[]){NULL}};
    for (guint i = 0; wanted > 0 && i < result->series->len; i++) {
        struct series *series = result->series->pdata[i];
        if (!gate_takes(&every_row, series) || series_imprecision(series) <= wanted ||
            text_equal(series->key.benchmark, KERNEL_BENCHMARK) ||
            g_str_has_suffix(series->key.metric, "_above_idle"))
            continue;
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
    bool program_went_wrong = flags_any(assess_program(result));
    for (guint i = 0; i < result->series->len; i++) {
        struct series *series = result->series->pdata[i];
        bool is_spoiled = program_went_wrong && series == assessment_program_row(result);
        bool has_no_figure = series->status == STATUS_FAILED || series_has_zero_rate(series);
        if ((is_spoiled || has_no_figure) && g_hash_table_add(cases, (gpointer)series->case_name))
            g_ptr_array_add(unknown, series);
    }
    return unknown;
}
