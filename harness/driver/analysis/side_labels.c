#include "analysis/side_labels.h"

#include "store/board_name.h"
#include "store/run.h"
#include "util/text.h"

#define LONGEST_LABEL_BYTES 24

/* What a run is called by, in the order in which they are tried. */
enum naming {
    BY_BOARD,
    BY_LABEL,
    BY_FOLDER,
    BY_NUMBERED_FOLDER
};

/* Interned; empty if the run has no such name. A name that the user gave always stands. */
static const char *run_name(const struct run *run, enum naming naming)
{
    if (facts_has(run->facts, FACT_GIVEN_NAME))
        return g_intern_string(facts_get(run->facts, FACT_GIVEN_NAME));
    if (naming == BY_BOARD)
        return g_intern_string(board_name(run->facts));
    if (naming == BY_LABEL) {
        g_autofree char *label = text_shorten(facts_get(run->facts, FACT_LABEL), LONGEST_LABEL_BYTES);
        return g_intern_string(label);
    }
    return g_intern_string(run->name);
}

static bool share_one_setting(const GPtrArray *results)
{
    const struct result *first = results->pdata[0];
    for (guint i = 1; i < results->len; i++)
        if (((const struct result *)results->pdata[i])->setting != first->setting)
            return false;
    return true;
}

static void label_by(const GPtrArray *results, enum naming naming, bool names_settings)
{
    for (guint i = 0; i < results->len; i++) {
        struct result *result = results->pdata[i];
        g_autoptr(GString) label = g_string_new(NULL);
        if (naming == BY_NUMBERED_FOLDER)
            g_string_append_printf(label, "%u: ", i + 1);
        g_string_append(label, run_name(result->run, naming));
        result->run_label = g_intern_string(label->str);
        /* The only setting of a machine with no power modes says nothing. */
        bool setting_says_something = *result->mode || result->run->results->len > 1;
        if (names_settings && setting_says_something)
            g_string_append_printf(label, " %s", result->setting);
        result->label = g_intern_string(label->str);
    }
}

/* Every run needs a name of its own, and every result a label of its own. */
static bool are_told_apart(const GPtrArray *results, enum naming naming)
{
    g_autoptr(GHashTable) runs_by_name = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) labels = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < results->len; i++) {
        const struct result *result = results->pdata[i];
        const char *name = run_name(result->run, naming);
        const struct run *namesake = g_hash_table_lookup(runs_by_name, name);
        bool name_is_taken = namesake && namesake != result->run;
        if (!*name || name_is_taken || g_hash_table_contains(labels, result->label))
            return false;
        g_hash_table_insert(runs_by_name, (gpointer)name, (gpointer)result->run);
        g_hash_table_add(labels, (gpointer)result->label);
    }
    return true;
}

void side_labels_assign(const GPtrArray *results, bool always_name_setting)
{
    bool names_settings = always_name_setting || !share_one_setting(results);
    for (enum naming naming = BY_BOARD; naming <= BY_NUMBERED_FOLDER; naming++) {
        label_by(results, naming, names_settings);
        if (are_told_apart(results, naming))
            return;
    }
}
