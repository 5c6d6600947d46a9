#include "report/check_records.h"

#include "analysis/capped_test.h"
#include "analysis/sensitivity.h"
#include "report/check_row.h"

#include <math.h>

static void add_cells(struct table *table, const char *const *cells)
{
    for (; *cells; cells++)
        table_text(table, *cells);
}

static void add_record_key(struct table *table, const char *verdict, const struct series *series)
{
    table_text(table, verdict);
    table_text(table, series->key.setting);
    table_text(table, series->case_name);
    table_text(table, series->key.metric);
    table_text(table, series->key.timer);
    table_text(table, series->unit);
}

/* A difference is a log ratio, and expm1() turns it into a fraction: 0.05 for 5% slower. */
static void add_gated_record(struct table *table, const struct check *check, const struct change *change)
{
    const struct difference *difference = &change->difference;
    double threshold = NAN;
    double detectable = NAN;
    if (change->judged) {
        threshold = expm1(difference->margin);
        detectable = difference_detectable(difference, comparison_row_significance(check->gated));
    }
    g_autofree char *remark = check_row_remark(check, change);
    add_record_key(table, check_row_word(change), change->before);
    table_number(table, change->before_figure);
    table_number(table, change->after ? change->after->median : NAN);
    table_number(table, expm1(difference->log_slowdown));
    table_number(table, expm1(difference_lower_bound(difference)));
    table_number(table, expm1(difference_upper_bound(difference)));
    table_number(table, threshold);
    table_number(table, detectable);
    table_text(table, remark);
}

static void add_unknown_figures(struct table *table, double baseline, const char *remark)
{
    enum {
        UNKNOWN_COLUMNS = 6 /* from "run" to "detectable" */
    };
    table_number(table, baseline);
    for (int column = 0; column < UNKNOWN_COLUMNS; column++)
        table_number(table, NAN);
    table_text(table, remark);
}

void check_records_add(struct table *table, const char *const *first_cells, const struct check *check)
{
    for (guint i = 0; i < check->gated->changes->len; i++) {
        add_cells(table, first_cells);
        add_gated_record(table, check, check->gated->changes->pdata[i]);
    }
    for (guint i = 0; i < check->baseline_faults->len; i++) {
        const struct baseline_fault *fault = &g_array_index(check->baseline_faults, struct baseline_fault, i);
        if (!fault->run_has_one)
            continue;
        g_autofree char *remark = check_shared_fault_remark(fault);
        add_cells(table, first_cells);
        add_record_key(table, "invalid", fault->series);
        add_unknown_figures(table, fault->series->median, remark);
    }
    for (guint i = 0; i < check->uncompared->len; i++) {
        const struct uncompared *row = &g_array_index(check->uncompared, struct uncompared, i);
        add_cells(table, first_cells);
        add_record_key(table, "uncompared", row->series);
        add_unknown_figures(table, row->series->median, mismatch_words(row->mismatch)->cause);
    }
}

void check_records_add_remark(struct table *table, const char *const *first_cells, const char *verdict,
                              const char *remark)
{
    add_cells(table, first_cells);
    add_cells(table, (const char *[]){verdict, "", "", "", "", "", NULL});
    add_unknown_figures(table, NAN, remark);
}

void check_records(struct document *document, const struct check *check)
{
    check_records_add(document_records(document, CHECK_RECORD_HEADINGS), (const char *[]){NULL}, check);
}
