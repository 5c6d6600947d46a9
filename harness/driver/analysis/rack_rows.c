#include "analysis/rack_rows.h"

#include "analysis/capped_test.h"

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

/* Among the changes of the model's kind, the median of those that are proved. */
static const struct change *median_of_kind(const struct rack_row *row, const struct change *model)
{
    g_autoptr(GPtrArray) proved = g_ptr_array_new();
    for (guint i = 0; i < row->changes->len; i++) {
        struct change *change = rack_row_at(row, i)->change;
        if (are_of_a_kind(change, model) && change->difference.verdict != VERDICT_UNCLEAR)
            g_ptr_array_add(proved, change);
    }
    g_ptr_array_sort(proved, change_worst_first);
    return proved->pdata[proved->len / 2];
}

static guint count_of_kind(const struct rack_row *row, const struct change *model)
{
    guint count = 0;
    for (guint i = 0; i < row->changes->len; i++)
        count += are_of_a_kind(rack_row_at(row, i)->change, model);
    return count;
}

void rack_row_summarise(struct rack_row *row)
{
    for (guint i = 0; i < row->changes->len && !row->usual; i++) {
        const struct change *change = rack_row_at(row, i)->change;
        enum verdict verdict = change->difference.verdict;
        if (verdict == VERDICT_UNCLEAR || verdict == VERDICT_SAME)
            continue;
        guint count = count_of_kind(row, change);
        if (count < 2 || 2 * count <= row->changes->len)
            continue;
        row->usual = median_of_kind(row, change);
        row->moved_count = count;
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
