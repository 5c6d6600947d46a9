#include "analysis/rack_causes.h"

#include "analysis/causes.h"

/* A label is the user's own remark, such as "after", and causes nothing. */
static struct facts *without_label(const struct run *run)
{
    struct facts *facts = facts_new();
    facts_merge(facts, run->facts);
    facts_set(facts, FACT_LABEL, NULL);
    return facts;
}

static void add_software_changes(GPtrArray *phrases, const struct rack_board *board)
{
    g_autoptr(Facts) before = without_label(board->baselines->pdata[board->baselines->len - 1]);
    g_autoptr(Facts) after = without_label(board->run);
    causes_in_facts(phrases, before, after);
}

static void add_cause(GPtrArray *phrases, const struct change *change)
{
    if (change->cause)
        g_ptr_array_add(phrases, g_strdup(change->cause));
}

static guint count_of(const GPtrArray *phrases, const char *phrase)
{
    guint count = 0;
    for (guint i = 0; i < phrases->len; i++)
        count += g_str_equal(phrases->pdata[i], phrase);
    return count;
}

/* Two boards whose clock fell alike may differ by a MHz, so it is enough that most have some cause. */
static void add_commonest_cause(GPtrArray *phrases, const GPtrArray *causes, guint board_count)
{
    const char *commonest = NULL;
    guint most = 0;
    for (guint i = 0; i < causes->len; i++) {
        guint count = count_of(causes, causes->pdata[i]);
        if (count > most) {
            commonest = causes->pdata[i];
            most = count;
        }
    }
    if (2 * causes->len > board_count)
        g_ptr_array_add(phrases, g_strdup(commonest));
}

GPtrArray *rack_causes_of_row(const struct rack_row *row)
{
    g_autoptr(GPtrArray) causes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) software = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < row->changes->len; i++) {
        const struct board_change *found = rack_row_at(row, i);
        if (!rack_row_is_shared_by(row, found->change))
            continue;
        add_cause(causes, found->change);
        add_software_changes(software, found->board);
    }
    GPtrArray *phrases = g_ptr_array_new_with_free_func(g_free);
    add_commonest_cause(phrases, causes, row->moved_count);
    for (guint i = 0; i < software->len; i++) {
        const char *phrase = software->pdata[i];
        if (!count_of(phrases, phrase) && 2 * count_of(software, phrase) > row->moved_count)
            g_ptr_array_add(phrases, g_strdup(phrase));
    }
    return phrases;
}

GPtrArray *rack_causes_of_board(const struct rack *rack, const struct rack_board *board)
{
    g_autoptr(GPtrArray) own = g_ptr_array_new_with_free_func(g_free);
    add_software_changes(own, board);
    /* The other odd boards may well have the same cause, so only the rest speak against one. */
    g_autoptr(GPtrArray) of_rest = g_ptr_array_new_with_free_func(g_free);
    for (guint b = 0; b < rack->checked->len; b++) {
        const struct rack_board *other = rack->checked->pdata[b];
        if (!other->own_changes->len)
            add_software_changes(of_rest, other);
    }
    guint rest_count = rack->checked->len - rack->odd->len;
    GPtrArray *phrases = g_ptr_array_new_with_free_func(g_free);
    add_cause(phrases, board->own_changes->pdata[0]);
    for (guint i = 0; i < own->len; i++)
        if (2 * count_of(of_rest, own->pdata[i]) <= rest_count)
            g_ptr_array_add(phrases, g_strdup(own->pdata[i]));
    return phrases;
}
