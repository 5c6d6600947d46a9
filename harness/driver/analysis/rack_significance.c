#include "analysis/rack_significance.h"

#include "analysis/holm.h"
#include "analysis/rack_rows.h"
#include "stats/moments.h"
#include "stats/student.h"

#include <math.h>

/* The share of the significance that goes to the test of all boards together. The boards split the rest. */
#define POOLED_SHARE 0.2
/* A real change within the threshold looks like wander, and must not blind the gate. */
#define LARGEST_SHARE_OF_MARGIN 0.5

/*
 * A board wanders from run to run by more than its repeats show, and among many boards one will wander far.
 * The boards that stayed within the threshold show by how much, and no regression can add to that.
 */
static double wander_within(const struct rack_row *row, double margin)
{
    struct moments changes = {0};
    /* "No change" counts as one more board, so that a single other board says something too. */
    moments_add(&changes, 0);
    for (guint i = 0; i < row->changes->len; i++) {
        const struct change *change = rack_row_at(row, i)->change;
        if (change->judged && fabs(change->difference.log_slowdown) <= margin)
            moments_add(&changes, change->difference.log_slowdown);
    }
    return fmin(sqrt(moments_variance(&changes)), LARGEST_SHARE_OF_MARGIN * margin);
}

static void allow_for_wander(const struct rack_row *row)
{
    for (guint i = 0; i < row->changes->len; i++) {
        struct change *change = rack_row_at(row, i)->change;
        struct difference *difference = &change->difference;
        /* By its own threshold, so that a board with a loose gate cannot excuse one with a tight gate. */
        if (change->judged && fabs(difference->log_slowdown) > difference->margin)
            difference_raise_error(difference, wander_within(row, difference->margin));
    }
}

/* Keeps only those verdicts of worse or better that also hold at the stricter significance. */
static void retest(struct comparison *comparison, double significance)
{
    g_autoptr(GPtrArray) judged = g_ptr_array_new();
    for (guint i = 0; i < comparison->changes->len; i++) {
        struct change *change = comparison->changes->pdata[i];
        if (change->judged)
            g_ptr_array_add(judged, &change->difference);
    }
    comparison->significance = significance;
    differences_confirm((struct difference **)judged->pdata, judged->len, significance);
}

/* What is proved of the boards together holds for each board that shows it. */
static void test_together(const struct rack_row *row, enum direction direction, double significance)
{
    bool is_significant = rack_row_p(row, direction) <= significance;
    for (guint i = 0; is_significant && i < row->changes->len; i++) {
        struct change *change = rack_row_at(row, i)->change;
        struct difference *difference = &change->difference;
        if (change->judged && direction * difference->log_slowdown > difference->margin)
            difference->verdict = direction == TOWARD_WORSE ? VERDICT_WORSE : VERDICT_BETTER;
    }
}

/*
 * With few repeats, most of a board's doubt is about how noisy it is. Each other board's change in the row is
 * one more sample of that noise, and so one more degree of freedom. Real noise has long tails, so the
 * largest of them counts, and not their spread.
 */
static double p_beside_others(const struct rack_row *row, const struct change *change)
{
    double largest_change = 0;
    guint other_count = 0;
    for (guint i = 0; i < row->changes->len; i++) {
        const struct change *other = rack_row_at(row, i)->change;
        if (other == change || !other->judged)
            continue;
        largest_change = fmax(largest_change, fabs(other->difference.log_slowdown));
        other_count++;
    }
    if (!other_count)
        return 1;
    const struct difference *difference = &change->difference;
    double error = fmax(difference->error, largest_change);
    return student_tail((difference->log_slowdown - difference->margin) / error,
                        difference->freedom + other_count);
}

/* Only for what failed alone and is far beyond the threshold, as boards may differ in their noise. */
static void test_beside_others(const struct rack_row *row)
{
    for (guint i = 0; i < row->changes->len; i++) {
        const struct board_change *found = rack_row_at(row, i);
        if (!found->is_worse_alone || !check_looks_far_worse(found->change))
            continue;
        if (p_beside_others(row, found->change) <= comparison_row_significance(found->board->check->gated))
            found->change->difference.verdict = VERDICT_WORSE;
    }
}

void rack_significance_apply(const GPtrArray *boards, const GPtrArray *rows)
{
    if (boards->len < 2)
        return;
    for (guint r = 0; r < rows->len; r++)
        allow_for_wander(rows->pdata[r]);
    double board_significance = (1 - POOLED_SHARE) * SIGNIFICANCE / boards->len;
    for (guint b = 0; b < boards->len; b++) {
        struct check *check = ((struct rack_board *)boards->pdata[b])->check;
        retest(check->gated, board_significance);
        retest(check->tails, board_significance);
    }
    for (guint r = 0; r < rows->len; r++) {
        double row_significance = POOLED_SHARE * SIGNIFICANCE / rows->len;
        test_beside_others(rows->pdata[r]);
        test_together(rows->pdata[r], TOWARD_WORSE, row_significance);
        test_together(rows->pdata[r], TOWARD_BETTER, row_significance);
    }
    for (guint b = 0; b < boards->len; b++) {
        struct check *check = ((struct rack_board *)boards->pdata[b])->check;
        comparison_recount(check->gated);
        comparison_recount(check->tails);
    }
}
