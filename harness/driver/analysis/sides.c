#include "analysis/sides.h"

#include "analysis/ranking.h"
#include "store/board_name.h"
#include "store/lookup.h"
#include "util/error.h"
#include "util/text.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

/* As for a goal, the whole interval must be. */
static bool is_within(const struct result *result, double max_watts)
{
    if (isnan(max_watts))
        return true;
    bool has_watts = false;
    for (guint i = 0; i < result->series->len; i++) {
        const struct series *load = result->series->pdata[i];
        if (!text_equal(load->key.metric, "power") || load->status == STATUS_SKIPPED)
            continue;
        if (!(fmax(load->median, load->ci_high) <= max_watts))
            return false;
        has_watts = true;
    }
    return has_watts;
}

/* By the ranking of the whole run, so that a budget changes who may win and never the order. */
static void add_fastest(struct sides *sides, const struct run *run)
{
    g_autoptr(Ranking) ranking = ranking_of(run->results);
    for (guint place = 0; place < ranking->ranks->len; place++) {
        const struct result *result = ranking_at(ranking, place)->result;
        if (is_within(result, sides->max_watts)) {
            g_ptr_array_add(sides->results, (gpointer)result);
            return;
        }
    }
}

/* All that the glob matches, or with none the fastest. */
static bool add_results(struct sides *sides, const struct run *run, const char *glob, GError **error)
{
    g_autoptr(GString) all = g_string_new(NULL);
    guint before = sides->results->len;
    bool matched = false;
    for (guint i = 0; i < run->results->len; i++) {
        struct result *result = run->results->pdata[i];
        text_append_item(all, ", ", "%s", result->setting);
        if (glob && fnmatch(glob, result->setting, FNM_CASEFOLD) != 0)
            continue;
        matched = true;
        if (glob && is_within(result, sides->max_watts))
            g_ptr_array_add(sides->results, result);
    }
    if (!glob)
        add_fastest(sides, run);
    sides->took_fastest |= !glob && run->results->len > 1;
    if (!matched)
        return fail(error, EXIT_BAD_INPUT, "%s has no setting '%s'; it has: %.600s", run->path, glob,
                    all->str);
    return sides->results->len > before ||
           fail(
               error, EXIT_BAD_INPUT,
               "%s has no setting that is known to stay under %g W; raise --max-watts, or leave that run out",
               run->path, sides->max_watts);
}

/* A folder's name may hold a colon or an equals sign, but a setting's cannot. */
static char *run_named_by(const char *operand)
{
    const char *colon = run_exists(operand) ? NULL : strrchr(operand, ':');
    return colon ? g_strndup(operand, (gsize)(colon - operand)) : g_strdup(operand);
}

static bool add_operand(struct sides *sides, const char *operand, bool alone, GError **error)
{
    g_autofree char *whole = run_named_by(operand);
    const char *equals = run_exists(whole) ? NULL : strchr(operand, '=');
    const char *rest = equals ? equals + 1 : operand;
    g_autofree char *path = run_named_by(rest);
    struct run *run = run_load(path, error);
    if (!run)
        return false;
    g_ptr_array_add(sides->runs, run);
    g_autofree char *name = equals ? g_strndup(operand, (gsize)(equals - operand)) : NULL;
    facts_set(run->facts, FACT_GIVEN_NAME, name);
    if (!run_count(run, STATUS_OK))
        return fail(error, EXIT_BAD_INPUT, "%s has no figures; measure it again", path);
    return add_results(sides, run, rest[strlen(path)] ? rest + strlen(path) + 1 : alone ? "*" : NULL, error);
}

enum naming {
    BY_BOARD,
    BY_LABEL,
    BY_FOLDER,
    BY_NUMBER
};

/* Returns whether that tells the runs apart. */
static bool label_results(const struct sides *sides, enum naming naming)
{
    enum {
        LONGEST_LABEL_BYTES = 24
    };
    g_autoptr(GHashTable) owners = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) labels = g_hash_table_new(NULL, NULL);
    bool one_setting = true;
    for (guint i = 0; i < sides->results->len; i++)
        one_setting &= ((struct result *)sides->results->pdata[i])->setting ==
                           ((struct result *)sides->results->pdata[0])->setting &&
                       !sides->took_fastest;
    bool apart = true;
    for (guint i = 0; i < sides->results->len; i++) {
        struct result *result = sides->results->pdata[i];
        const struct facts *facts = result->run->facts;
        g_autofree char *own_label = text_shorten(facts_get(facts, FACT_LABEL), LONGEST_LABEL_BYTES);
        const char *name =
            g_intern_string(facts_has(facts, FACT_GIVEN_NAME) ? facts_get(facts, FACT_GIVEN_NAME)
                            : naming == BY_BOARD              ? board_name(facts)
                            : naming == BY_LABEL              ? own_label
                                                              : result->run->name);
        g_autofree char *number = naming == BY_NUMBER ? g_strdup_printf("%u: ", i + 1) : g_strdup("");
        g_autofree char *label = g_strconcat(
            number, name, one_setting || (!*result->mode && result->run->results->len == 1) ? NULL : " ",
            result->setting, NULL);
        result->label = g_intern_string(label);
        const struct run *owner = g_hash_table_lookup(owners, name);
        apart &=
            *name && (!owner || owner == result->run) && g_hash_table_add(labels, (gpointer)result->label);
        g_hash_table_insert(owners, (gpointer)name, (gpointer)result->run);
    }
    return apart || naming == BY_NUMBER;
}

struct sides *sides_make(char *const *operands, double max_watts, GError **error)
{
    g_autoptr(Sides) sides = g_new(struct sides, 1);
    *sides = (struct sides){g_ptr_array_new_with_free_func((GDestroyNotify)run_free), g_ptr_array_new(),
                            false, max_watts};
    for (char *const *operand = operands; *operand; operand++)
        if (!add_operand(sides, *operand, !operands[1], error))
            return NULL;
    if (sides->results->len < 2) {
        error_set(error, EXIT_BAD_INPUT, "%s has one setting to compare; name a second run", operands[0]);
        return NULL;
    }
    for (enum naming naming = BY_BOARD; operands[1] && !label_results(sides, naming);)
        naming++;
    return g_steal_pointer(&sides);
}

void sides_free(struct sides *sides)
{
    g_ptr_array_unref(sides->results);
    g_ptr_array_unref(sides->runs);
    g_free(sides);
}
