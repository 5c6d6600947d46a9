#include "analysis/rack_rows.h"

#include "analysis/capped_test.h"
#include "stats/order.h"
#include "stats/student.h"
#include "stats/trimmed.h"

#include <math.h>

enum {
    FEWEST_POOLED_BOARDS = 3
};

static void rack_row_free(gpointer data)
{
    struct rack_row *row = data;
    g_array_unref(row->changes);
    g_free(row);
}

/* Boards of different kinds name their settings differently, so a board's only setting is left out of it. */
static struct row_key *key_of(const struct change *change)
{
    struct row_key *key = g_new(struct row_key, 1);
    *key = change->before->key;
    if (change->before->result->run->results->len == 1)
        key->setting = g_intern_static_string("");
    return key;
}

static bool ends_with_board(const struct rack_row *row, const struct rack_board *board)
{
    return rack_row_at(row, row->changes->len - 1)->board == board;
}

GPtrArray *rack_rows_of(const GPtrArray *boards)
{
    GPtrArray *rows = g_ptr_array_new_with_free_func(rack_row_free);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(row_key_hash, row_key_equal, g_free, NULL);
    for (guint b = 0; b < boards->len; b++) {
        struct rack_board *board = boards->pdata[b];
        const GPtrArray *changes = board->check->gated->changes;
        for (guint i = 0; i < changes->len; i++) {
            struct board_change found = {board, changes->pdata[i]};
            found.is_worse_alone = found.change->difference.verdict == VERDICT_WORSE;
            g_autofree struct row_key *key = key_of(found.change);
            struct rack_row *row = g_hash_table_lookup(by_key, key);
            /* Baseline runs in different settings can give a board the key twice, and it has one vote. */
            if (!row || ends_with_board(row, board)) {
                row = g_new(struct rack_row, 1);
                *row = (struct rack_row){g_array_new(FALSE, FALSE, sizeof(struct board_change))};
                g_ptr_array_add(rows, row);
                g_hash_table_insert(by_key, g_steal_pointer(&key), row);
            }
            g_array_append_val(row->changes, found);
        }
    }
    return rows;
}

guint rack_row_count(const struct rack_row *row, enum verdict verdict)
{
    guint count = 0;
    for (guint i = 0; i < row->changes->len; i++)
        count += rack_row_at(row, i)->change->difference.verdict == verdict;
    return count;
}

/* From each baseline's owner to an array of the judged changes of the boards that share it. */
static GHashTable *changes_by_baseline(const struct rack_row *row)
{
    GHashTable *groups = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < row->changes->len; i++) {
        const struct board_change *found = rack_row_at(row, i);
        gpointer owner = (gpointer)found->board->baseline_owner;
        if (!found->change->judged)
            continue;
        if (!g_hash_table_contains(groups, owner))
            g_hash_table_insert(groups, owner, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(groups, owner), found->change);
    }
    return groups;
}

/* How far a change goes beyond its threshold, and the variance of that. */
struct observation {
    double excess;
    double variance;
};

static struct observation median_of(const GPtrArray *changes, enum direction direction)
{
    g_autofree double *excesses = g_new(double, changes->len);
    g_autofree double *variances = g_new(double, changes->len);
    for (guint i = 0; i < changes->len; i++) {
        const struct change *change = changes->pdata[i];
        excesses[i] = direction * change->difference.log_slowdown - change->difference.margin;
        variances[i] = pow(change->difference.error, 2);
    }
    return (struct observation){order_median(excesses, changes->len), order_median(variances, changes->len)};
}

double rack_row_p(const struct rack_row *row, enum direction direction)
{
    g_autoptr(GHashTable) by_baseline = changes_by_baseline(row);
    g_autoptr(GList) groups = g_hash_table_get_values(by_baseline);
    g_autofree double *excesses = g_new(double, row->changes->len);
    g_autofree double *variances = g_new(double, row->changes->len);
    guint count = 0;
    for (const GList *group = groups; group; group = group->next) {
        struct observation observation = median_of(group->data, direction);
        excesses[count] = observation.excess;
        variances[count] = observation.variance;
        count++;
    }
    if (count < FEWEST_POOLED_BOARDS)
        return 1;
    order_sort(excesses, count);
    /* Trimming keeps one board that is far worse from hiding what all have in common. */
    struct trimmed pooled = trimmed_mean(excesses, count, count / 5, INFINITY);
    /* Boards that agree by chance are still no surer than their repeats. */
    double least_variance = order_median(variances, count) / count;
    return student_tail(pooled.mean / sqrt(fmax(pooled.variance, least_variance)), pooled.freedom);
}

/* Its verdict; for one that is unclear and whose median is beyond the threshold, the one that it leans to. */
static enum verdict leaning_of(const struct change *change)
{
    const struct difference *difference = &change->difference;
    if (difference->verdict != VERDICT_UNCLEAR)
        return difference->verdict;
    if (difference->log_slowdown > difference->margin)
        return VERDICT_WORSE;
    return difference->log_slowdown < -difference->margin ? VERDICT_BETTER : VERDICT_UNCLEAR;
}

static bool are_of_a_kind(const struct change *a, const struct change *b)
{
    return leaning_of(a) == leaning_of(b) && a->fault == b->fault;
}

static int smallest_first(gconstpointer a, gconstpointer b)
{
    double x = fabs((*(const struct change *const *)a)->difference.log_slowdown);
    double y = fabs((*(const struct change *const *)b)->difference.log_slowdown);
    return (x > y) - (x < y);
}

static GPtrArray *changes_of_kind(const struct rack_row *row, const struct change *model)
{
    GPtrArray *alike = g_ptr_array_new();
    for (guint i = 0; i < row->changes->len; i++)
        if (are_of_a_kind(rack_row_at(row, i)->change, model))
            g_ptr_array_add(alike, rack_row_at(row, i)->change);
    return alike;
}

/* In a noisy row half the boards lean one way by chance, and one odd board must not speak for them. */
static bool is_borne_out(const struct rack_row *row, enum verdict verdict)
{
    if (2 * rack_row_count(row, verdict) > row->changes->len)
        return true;
    return rack_row_p(row, verdict == VERDICT_BETTER ? TOWARD_BETTER : TOWARD_WORSE) <= SIGNIFICANCE;
}

void rack_row_summarise(struct rack_row *row)
{
    for (guint i = 0; i < row->changes->len && !row->usual; i++) {
        const struct change *change = rack_row_at(row, i)->change;
        enum verdict verdict = change->difference.verdict;
        if (verdict == VERDICT_UNCLEAR || verdict == VERDICT_SAME)
            continue;
        g_autoptr(GPtrArray) alike = changes_of_kind(row, change);
        bool is_on_most = alike->len >= 2 && 2 * alike->len > row->changes->len;
        if (!is_on_most || !is_borne_out(row, verdict))
            continue;
        g_ptr_array_sort(alike, smallest_first);
        row->usual = alike->pdata[(alike->len - 1) / 2];
        row->verdict = verdict;
        row->moved_count = alike->len;
    }
}

bool rack_row_is_shared_by(const struct rack_row *row, const struct change *change)
{
    return row->usual && are_of_a_kind(change, row->usual);
}

bool rack_row_is_exceeded_by(const struct rack_row *row, const struct change *change)
{
    const struct difference *difference = &change->difference;
    if (difference->verdict > VERDICT_WORSE)
        return false;
    if (!rack_row_is_shared_by(row, change))
        return true;
    return difference->verdict == VERDICT_WORSE &&
           difference_lower_bound(difference) > row->usual->difference.log_slowdown + difference->margin;
}

const struct change *rack_row_lead(const struct rack_row *row)
{
    if (row->usual)
        return row->usual;
    const struct change *worst = rack_row_at(row, 0)->change;
    for (guint i = 1; i < row->changes->len; i++) {
        const struct change *change = rack_row_at(row, i)->change;
        if (change_worst_first(&change, &worst) < 0)
            worst = change;
    }
    return worst;
}
