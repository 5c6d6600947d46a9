#include "report/compare_conditions.h"

#include "analysis/causes.h"
#include "store/lookup.h"
#include "util/text.h"

enum {
    MOST_NAMES = 8,
    MOST_UNFOLDED_COMPARISONS = 2
};

static guint count_with_same_cause_and_verdict(const struct comparison *comparison,
                                               const struct change *example)
{
    guint count = 0;
    for (guint i = 0; i < comparison->changes->len; i++) {
        const struct change *change = comparison->changes->pdata[i];
        if (change->cause == example->cause && change->difference.verdict == example->difference.verdict)
            count++;
    }
    return count;
}

/* An item for each cause, with the first row that it explains as the example. */
static void say_causes(struct document *document, const struct comparison *comparison)
{
    g_autoptr(GHashTable) said = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < comparison->changes->len; i++) {
        const struct change *change = comparison->changes->pdata[i];
        enum verdict verdict = change->difference.verdict;
        if (!change->cause || verdict == VERDICT_UNCLEAR || g_hash_table_contains(said, change->cause))
            continue;
        g_hash_table_add(said, (gpointer)change->cause);
        guint count = count_with_same_cause_and_verdict(comparison, change);
        document_item(document, "%u %s row%s, such as %s, can be explained: %s", count, verdict_word(verdict),
                      text_plural(count), change->after->case_name, change->cause);
    }
}

/* The result's row for a key of another setting, whatever its status; or NULL. */
static const struct series *row_in(const struct result *result, struct row_key key)
{
    key.setting = result->setting;
    return run_series(result->run, key);
}

/* The set of the interned names of the cases that have a figure. */
static GHashTable *measured_cases(const struct result *result)
{
    GHashTable *cases = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < result->series->len; i++) {
        const struct series *series = result->series->pdata[i];
        if (series->status == STATUS_OK)
            g_hash_table_add(cases, (gpointer)series->case_name);
    }
    return cases;
}

/* The reference's figures that the other lacks: whole cases, and rows that failed in a case that it has. */
static char *missing_from(const struct result *other, const struct result *reference)
{
    g_autoptr(GHashTable) other_cases = measured_cases(other);
    g_autoptr(GHashTable) named_cases = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < reference->series->len; i++) {
        const struct series *series = reference->series->pdata[i];
        if (series->status != STATUS_OK)
            continue;
        const struct series *theirs = row_in(other, series->key);
        if (theirs && theirs->status == STATUS_OK)
            continue;
        bool has_case = g_hash_table_contains(other_cases, series->case_name);
        if (has_case && theirs) {
            g_ptr_array_add(names, g_strdup_printf("%s %s (%s)", series->case_name, series->key.metric,
                                                   status_name(theirs->status)));
        } else if (!has_case && !g_hash_table_contains(named_cases, series->case_name)) {
            g_hash_table_add(named_cases, (gpointer)series->case_name);
            g_ptr_array_add(names, g_strdup(series->case_name));
        }
    }
    return text_join(names, ", ", MOST_NAMES);
}

/* A device's time comes from CUPTI or from CUDA events. NULL for any other timer. Interned. */
static const char *other_device_timer(const char *timer)
{
    if (text_equal(timer, "cupti"))
        return g_intern_static_string("events");
    if (text_equal(timer, "events"))
        return g_intern_static_string("cupti");
    return NULL;
}

/* The reference's figures that the other has only by the other device timer. */
static guint count_by_other_timer(const struct result *other, const struct result *reference)
{
    guint count = 0;
    for (guint i = 0; i < reference->series->len; i++) {
        const struct series *series = reference->series->pdata[i];
        if (series->status != STATUS_OK || row_in(other, series->key))
            continue;
        struct row_key key = series->key;
        key.timer = other_device_timer(key.timer);
        if (key.timer && row_in(other, key))
            count++;
    }
    return count;
}

static void say_differences(struct document *document, const struct result *other,
                            const struct result *reference)
{
    g_autoptr(GPtrArray) phrases = causes_between(reference, other);
    if (phrases->len)
        document_text(document, "In %s:", other->label);
    else
        document_text(document, "In %s no recorded condition differs.", other->label);
    for (guint i = 0; i < phrases->len; i++)
        document_item(document, "%s", (char *)phrases->pdata[i]);
}

static void say_unshared_rows(struct document *document, const struct result *side,
                              const struct result *first)
{
    g_autofree char *missing = missing_from(side, first);
    if (*missing)
        document_item(document, "missing: %s", missing);
    g_autofree char *extra = missing_from(first, side);
    if (*extra)
        document_item(document, "measured, but not in %s: %s", first->label, extra);
    guint other_timer_count = count_by_other_timer(side, first);
    if (other_timer_count)
        document_item(document, "%u device rows come from another timer, and are not compared",
                      other_timer_count);
}

void compare_conditions(struct document *document, const struct compared *compared)
{
    document_heading(document, 2, "What differs");
    bool folds = document->format == FORMAT_HTML && compared->comparisons->len > MOST_UNFOLDED_COMPARISONS;
    if (folds)
        document_fold(document, "The conditions of each, beside those of the first");
    for (guint c = 0; c < compared->comparisons->len; c++) {
        const struct result *side = compared_side(compared, c);
        say_differences(document, side, compared->reference);
        say_causes(document, compared->comparisons->pdata[c]);
        say_unshared_rows(document, side, compared->reference);
    }
    if (folds)
        document_unfold(document);
}
