#include "analysis/rack.h"

#include "analysis/rack_significance.h"
#include "store/rack_folders.h"

#include <math.h>

struct rack *rack_new(void)
{
    struct rack *rack = g_new(struct rack, 1);
    *rack = (struct rack){.boards = g_ptr_array_new_with_free_func(rack_board_free),
                          .checked = g_ptr_array_new(),
                          .odd = g_ptr_array_new()};
    return rack;
}

void rack_free(struct rack *rack)
{
    g_clear_pointer(&rack->rows, g_ptr_array_unref);
    g_ptr_array_unref(rack->odd);
    g_ptr_array_unref(rack->checked);
    g_ptr_array_unref(rack->boards);
    g_free(rack);
}

static int rows_worst_first(gconstpointer a, gconstpointer b)
{
    const struct rack_row *x = *(const struct rack_row *const *)a;
    const struct rack_row *y = *(const struct rack_row *const *)b;
    if ((x->usual == NULL) != (y->usual == NULL))
        return x->usual ? -1 : 1;
    const struct change *x_lead = rack_row_lead(x);
    const struct change *y_lead = rack_row_lead(y);
    if (!x->usual)
        return change_worst_first(&x_lead, &y_lead);
    if (x->verdict != y->verdict)
        return (int)x->verdict - (int)y->verdict;
    if (x->moved_count != y->moved_count)
        return x->moved_count > y->moved_count ? -1 : 1;
    double x_size = fabs(x_lead->difference.log_slowdown);
    double y_size = fabs(y_lead->difference.log_slowdown);
    return (y_size > x_size) - (y_size < x_size);
}

static int boards_worst_first(gconstpointer a, gconstpointer b)
{
    const struct rack_board *x = *(const struct rack_board *const *)a;
    const struct rack_board *y = *(const struct rack_board *const *)b;
    return change_worst_first(&x->own_changes->pdata[0], &y->own_changes->pdata[0]);
}

static void find_odd_boards(struct rack *rack)
{
    for (guint r = 0; r < rack->rows->len; r++) {
        const struct rack_row *row = rack->rows->pdata[r];
        for (guint i = 0; i < row->changes->len; i++) {
            const struct board_change *found = rack_row_at(row, i);
            if (rack_row_is_exceeded_by(row, found->change))
                g_ptr_array_add(found->board->own_changes, found->change);
        }
    }
    for (guint b = 0; b < rack->checked->len; b++) {
        struct rack_board *board = rack->checked->pdata[b];
        g_ptr_array_sort(board->own_changes, change_worst_first);
        if (board->own_changes->len)
            g_ptr_array_add(rack->odd, board);
    }
    g_ptr_array_sort(rack->odd, boards_worst_first);
}

void rack_judge(struct rack *rack)
{
    for (guint b = 0; b < rack->boards->len; b++) {
        struct rack_board *board = rack->boards->pdata[b];
        if (board->state != BOARD_CHECKED)
            continue;
        g_ptr_array_add(rack->checked, board);
        board->fails_alone = rack_board_outcome(board, false) == CHECK_FAILS;
    }
    rack->rows = rack_rows_of(rack->checked);
    rack_significance_apply(rack->checked, rack->rows);
    for (guint r = 0; r < rack->rows->len; r++)
        rack_row_summarise(rack->rows->pdata[r]);
    g_ptr_array_sort(rack->rows, rows_worst_first);
    find_odd_boards(rack);
}

struct rack *rack_load(const char *before, const char *after, struct gate_choice choice, GError **error)
{
    /* A mistake on the command line is no board's fault. */
    g_autoptr(Gate) gate = gate_load(choice.config_name, (const char *[]){NULL}, error);
    if (!gate || !gate_override(gate, choice.percent, error))
        return NULL;
    g_autoptr(GPtrArray) names = rack_board_names(before, after, error);
    if (!names)
        return NULL;
    struct rack *rack = rack_new();
    for (guint i = 0; i < names->len; i++)
        g_ptr_array_add(rack->boards, rack_board_load(names->pdata[i], before, after, choice));
    rack_boards_find_copies(rack->boards);
    rack_judge(rack);
    return rack;
}

enum check_outcome rack_outcome(const struct rack *rack, bool strict)
{
    enum check_outcome worst = rack->checked->len ? CHECK_PASSES : CHECK_HAS_NO_VERDICT;
    for (guint b = 0; b < rack->boards->len; b++) {
        const struct rack_board *board = rack->boards->pdata[b];
        enum check_outcome outcome = rack_board_outcome(board, strict);
        if (board->state != BOARD_NEW && outcome < worst)
            worst = outcome;
    }
    return worst;
}

GPtrArray *rack_names_where(const struct rack *rack, bool (*test)(const struct rack_board *board))
{
    GPtrArray *names = g_ptr_array_new();
    for (guint b = 0; b < rack->checked->len; b++) {
        const struct rack_board *board = rack->checked->pdata[b];
        if (test(board))
            g_ptr_array_add(names, board->name);
    }
    return names;
}

guint rack_count(const struct rack *rack, enum board_state state)
{
    guint count = 0;
    for (guint b = 0; b < rack->boards->len; b++)
        count += ((const struct rack_board *)rack->boards->pdata[b])->state == state;
    return count;
}
