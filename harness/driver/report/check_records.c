#include "report/check_records.h"

#include "analysis/capped_test.h"
#include "analysis/sensitivity.h"
#include "report/check_row.h"

#include <math.h>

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
        detectable = difference_detectable(difference, check->gated->judged_count);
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

static void add_unjudged_record(struct table *table, const char *verdict, const struct series *series,
                                const char *remark)
{
    enum {
        UNKNOWN_COLUMNS = 6 /* from "run" to "detectable" */
    };
    add_record_key(table, verdict, series);
    table_number(table, series->median);
    for (int column = 0; column < UNKNOWN_COLUMNS; column++)
        table_number(table, NAN);
    table_text(table, remark);
}

static void add_unjudged_records(struct table *table, const struct check *check)
{
    for (guint i = 0; i < check->baseline_faults->len; i++) {
        const struct baseline_fault *fault = &g_array_index(check->baseline_faults, struct baseline_fault, i);
        g_autofree char *remark = check_shared_fault_remark(fault);
        if (fault->run_has_one)
            add_unjudged_record(table, "invalid", fault->series, remark);
    }
    for (guint i = 0; i < check->uncompared->len; i++) {
        const struct uncompared *row = &g_array_index(check->uncompared, struct uncompared, i);
        add_unjudged_record(table, "uncompared", row->series, mismatch_words(row->mismatch)->cause);
    }
}

void check_records(struct document *document, const struct check *check)
{
    struct table *table = document_records(document, "verdict,setting,case,metric,timer,unit,baseline,run,"
                                                     "slowdown,ci_low,ci_high,threshold,detectable,remark");
    for (guint i = 0; i < check->gated->changes->len; i++)
        add_gated_record(table, check, check->gated->changes->pdata[i]);
    add_unjudged_records(table, check);
}
