#include "program/llm_names.h"

#include "program/llm_pairs.h"

/* By Boyer and Moore's vote: a run that ran what most of them did, if most did run the same. */
static const struct run *usual_run(const GPtrArray *runs)
{
    const struct run *leader = NULL;
    guint lead = 0;
    for (guint i = 0; i < runs->len; i++) {
        const struct run *run = runs->pdata[i];
        if (!lead)
            leader = run;
        if (llm_pairs_ran_alike(leader->facts, run->facts))
            lead++;
        else
            lead--;
    }
    return leader;
}

static void rename_rows(struct run *run, const struct run *reference)
{
    g_autoptr(GArray) stored = llm_rows_of(run->facts);
    g_autoptr(GArray) renamed = llm_pairs_named_like(run->facts, reference->facts);
    g_hash_table_remove_all(run->by_key);
    for (guint i = 0; i < run->series->len; i++) {
        struct series *series = run->series->pdata[i];
        const struct llm_row *row = llm_row_named(stored, series->key.metric);
        if (row)
            series->key.metric = llm_row_at(renamed, (guint)(row - llm_row_at(stored, 0)))->metric;
        g_hash_table_add(run->by_key, series);
    }
    llm_facts_replace(run->facts, renamed);
}

static bool names_models(const struct run *run)
{
    g_autoptr(GArray) rows = llm_rows_of(run->facts);
    return rows->len > 0;
}

void llm_names_align(const GPtrArray *runs)
{
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    for (guint i = 0; i < runs->len; i++)
        if (names_models(runs->pdata[i]))
            g_ptr_array_add(named, runs->pdata[i]);
    const struct run *reference = usual_run(named);
    for (guint i = 0; i < named->len; i++)
        if (named->pdata[i] != reference)
            rename_rows(named->pdata[i], reference);
}

/* A run may have one setup twice, so each name is taken once. NULL if there is none. */
static const char *known_name(const GArray *known, const struct llm_row *row, GHashTable *taken)
{
    for (guint i = 0; i < known->len; i++) {
        const struct llm_row *other = llm_row_at(known, i);
        bool is_same =
            llm_is_same_test(other->metric, row->metric) && llm_is_same_setup(&other->setup, &row->setup);
        if (is_same && !g_hash_table_contains(taken, other->metric))
            return other->metric;
    }
    return NULL;
}

const char *llm_name_of_setup(GArray *known, const struct llm_row *row, GHashTable *taken)
{
    struct llm_row named = {known_name(known, row, taken), row->setup};
    if (!named.metric) {
        named.metric = llm_unused_name(known, row->metric);
        g_array_append_val(known, named);
    }
    g_hash_table_add(taken, (gpointer)named.metric);
    return named.metric;
}

GHashTable *llm_names_by_setup(GArray *known, const struct facts *facts)
{
    GHashTable *names = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) rows = llm_rows_of(facts);
    for (guint i = 0; i < rows->len; i++) {
        const struct llm_row *row = llm_row_at(rows, i);
        g_hash_table_insert(names, (gpointer)row->metric, (gpointer)llm_name_of_setup(known, row, taken));
    }
    return names;
}
