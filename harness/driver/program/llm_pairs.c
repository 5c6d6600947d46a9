#include "program/llm_pairs.h"

#include "util/text.h"

/* What two rows of one test have in common, from the most to the least. */
enum likeness {
    SAME_SETUP,
    SAME_MODEL_AND_PLACEMENT,
    SAME_MODEL_AND_OPTIONS,
    SAME_MODEL,
    ONE_LEFT_ON_EACH_SIDE
};

struct side {
    GArray *rows;                    /* struct llm_row */
    const struct llm_row **partners; /* for each, its row of the other side or NULL */
};

typedef struct pairing {
    struct side before;
    struct side after;
} Pairing;

static struct side side_of(const struct facts *facts)
{
    GArray *rows = llm_rows_of(facts);
    return (struct side){rows, g_new0(const struct llm_row *, rows->len)};
}

static void pairing_clear(struct pairing *pairing)
{
    g_array_unref(pairing->before.rows);
    g_array_unref(pairing->after.rows);
    g_free(pairing->before.partners);
    g_free(pairing->after.partners);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pairing, pairing_clear)

static guint count_unpaired(const struct side *side, const char *test)
{
    guint count = 0;
    for (guint i = 0; i < side->rows->len; i++)
        count += !side->partners[i] && llm_is_same_test(llm_row_at(side->rows, i)->metric, test);
    return count;
}

static bool are_alike(const struct llm_setup *old, const struct llm_setup *now, enum likeness likeness)
{
    switch (likeness) {
    case SAME_SETUP:
        return llm_is_same_setup(old, now);
    case SAME_MODEL_AND_PLACEMENT:
        return llm_is_same_model(old, now) && llm_is_same_placement(old, now);
    case SAME_MODEL_AND_OPTIONS:
        return llm_is_same_model(old, now) && text_equal(old->options, now->options);
    case SAME_MODEL:
        return llm_is_same_model(old, now);
    case ONE_LEFT_ON_EACH_SIDE:
        break;
    }
    return true;
}

static void seek_partner(struct pairing *pairing, guint old_index, enum likeness likeness)
{
    const struct llm_row *old = llm_row_at(pairing->before.rows, old_index);
    if (likeness == ONE_LEFT_ON_EACH_SIDE && (count_unpaired(&pairing->before, old->metric) != 1 ||
                                              count_unpaired(&pairing->after, old->metric) != 1))
        return;
    for (guint i = 0; i < pairing->after.rows->len; i++) {
        const struct llm_row *now = llm_row_at(pairing->after.rows, i);
        if (pairing->after.partners[i] || !llm_is_same_test(old->metric, now->metric))
            continue;
        if (are_alike(&old->setup, &now->setup, likeness)) {
            pairing->before.partners[old_index] = now;
            pairing->after.partners[i] = old;
            return;
        }
    }
}

static struct pairing pairing_of(const struct facts *before, const struct facts *after)
{
    struct pairing pairing = {side_of(before), side_of(after)};
    for (enum likeness likeness = SAME_SETUP; likeness <= ONE_LEFT_ON_EACH_SIDE; likeness++)
        for (guint i = 0; i < pairing.before.rows->len; i++)
            if (!pairing.before.partners[i])
                seek_partner(&pairing, i, likeness);
    return pairing;
}

/*
 * The interned metric in the other run that goes with this series: its own if a run does not name its models,
 * and NULL if there is none.
 */
static const char *metric_in(const struct run *other, const struct series *old)
{
    if (!llm_test_of(old, &(struct llm_test){0}))
        return old->key.metric;
    g_auto(Pairing) pairing = pairing_of(old->result->run->facts, other->facts);
    const struct llm_row *row = llm_row_named(pairing.before.rows, old->key.metric);
    if (!row || !pairing.after.rows->len)
        return old->key.metric;
    const struct llm_row *partner = pairing.before.partners[row - llm_row_at(pairing.before.rows, 0)];
    return partner ? partner->metric : NULL;
}

/* Whatever its status, or NULL. */
static const struct series *series_named(const struct result *result, const struct series *like,
                                         const char *metric)
{
    struct row_key key = like->key;
    key.setting = result->setting;
    key.metric = metric;
    return metric ? run_series(result->run, key) : NULL;
}

const struct series *llm_pairs_row_in(const struct run *run, const struct series *series)
{
    struct row_key key = series->key;
    key.metric = metric_in(run, series);
    return key.metric ? run_series(run, key) : NULL;
}

struct series *llm_pairs_counterpart(const struct series *old, const struct series *now)
{
    const struct series *partner = series_named(now->result, now, metric_in(now->result->run, old));
    if (!partner || partner == now)
        return NULL;
    return series_with_values(partner, &g_array_index(partner->values, double, 0));
}

bool llm_pairs_are_crossed(const struct series *old, const struct series *now)
{
    return metric_in(now->result->run, old) != old->key.metric;
}

static bool has_test(const struct result *result, const struct series *like)
{
    for (guint i = 0; i < result->series->len; i++) {
        const struct series *series = result->series->pdata[i];
        if (series->key.variant == like->key.variant &&
            llm_is_same_test(series->key.metric, like->key.metric))
            return true;
    }
    return false;
}

bool llm_pairs_lack_a_model(const struct result *result, const struct result *before)
{
    for (guint i = 0; i < before->series->len; i++) {
        const struct series *old = before->series->pdata[i];
        const char *metric = metric_in(result->run, old);
        /* Under its own name, a row that is lost or failed shows by itself. */
        if (metric == old->key.metric || old->status != STATUS_OK || !has_test(result, old))
            continue;
        const struct series *partner = series_named(result, old, metric);
        if (!partner || partner->status != STATUS_OK)
            return true;
    }
    return false;
}

static bool has_same_partner(const struct side *side, guint index)
{
    const struct llm_row *partner = side->partners[index];
    return partner && llm_is_same_setup(&partner->setup, &llm_row_at(side->rows, index)->setup);
}

guint llm_pairs_count_shared(const struct facts *before, const struct facts *after)
{
    g_auto(Pairing) pairing = pairing_of(before, after);
    guint count = 0;
    for (guint i = 0; i < pairing.before.rows->len; i++)
        count +=
            has_same_partner(&pairing.before, i) && !llm_row_at(pairing.before.rows, i)->setup.cuda_failed;
    return count;
}

bool llm_pairs_ran_alike(const struct facts *a, const struct facts *b)
{
    g_auto(Pairing) pairing = pairing_of(a, b);
    for (guint i = 0; i < pairing.before.rows->len; i++)
        if (!has_same_partner(&pairing.before, i))
            return false;
    return pairing.before.rows->len == pairing.after.rows->len;
}

GArray *llm_pairs_named_like(const struct facts *facts, const struct facts *reference)
{
    g_auto(Pairing) pairing = pairing_of(reference, facts);
    const struct side *own = &pairing.after;
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(struct llm_row));
    for (guint i = 0; i < own->rows->len; i++) {
        struct llm_row row = {own->partners[i] ? own->partners[i]->metric : NULL,
                              llm_row_at(own->rows, i)->setup};
        g_array_append_val(rows, row);
    }
    for (guint i = 0; i < rows->len; i++)
        if (!own->partners[i])
            g_array_index(rows, struct llm_row, i).metric =
                llm_unused_name(rows, llm_row_at(own->rows, i)->metric);
    return rows;
}

/* It takes over the phrase, which may be NULL. */
static void add_once(GPtrArray *phrases, char *phrase)
{
    if (phrase && !g_ptr_array_find_with_equal_func(phrases, phrase, g_str_equal, NULL))
        g_ptr_array_add(phrases, phrase);
    else
        g_free(phrase);
}

static bool has_setup(const struct side *side, const struct llm_setup *setup)
{
    for (guint i = 0; i < side->rows->len; i++)
        if (llm_is_same_setup(&llm_row_at(side->rows, i)->setup, setup))
            return true;
    return false;
}

static void add_unpaired(GPtrArray *phrases, const struct side *side, const struct side *other,
                         const char *what_happened)
{
    for (guint i = 0; i < side->rows->len; i++) {
        const struct llm_setup *setup = &llm_row_at(side->rows, i)->setup;
        if (side->partners[i] || has_setup(other, setup))
            continue;
        g_autofree char *text = llm_setup_text(setup);
        add_once(phrases, g_strdup_printf("%s %s", text, what_happened));
    }
}

void llm_pairs_add_changes(GPtrArray *phrases, const struct facts *before, const struct facts *after)
{
    g_auto(Pairing) pairing = pairing_of(before, after);
    if (!pairing.before.rows->len || !pairing.after.rows->len)
        return;
    for (guint i = 0; i < pairing.before.rows->len; i++) {
        const struct llm_row *old = llm_row_at(pairing.before.rows, i);
        const struct llm_row *now = pairing.before.partners[i];
        if (now)
            add_once(phrases, llm_change_text(&old->setup, &now->setup));
    }
    add_unpaired(phrases, &pairing.before, &pairing.after, "is missing");
    add_unpaired(phrases, &pairing.after, &pairing.before, "is new");
}
