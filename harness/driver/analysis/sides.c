#include "analysis/sides.h"

#include "analysis/ranking.h"
#include "analysis/side_labels.h"
#include "program/llm_names.h"
#include "store/lookup.h"
#include "store/rack_folders.h"
#include "util/error.h"
#include "util/text.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

/* As for a goal, the whole interval of every load's watts must be under the limit. */
static bool stays_under(const struct result *result, double max_watts)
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
    if (run->results->len > 1)
        sides->took_fastest = true;
    g_autoptr(Ranking) ranking = ranking_of(run->results);
    for (guint place = 0; place < ranking->ranks->len; place++) {
        const struct result *result = ranking_at(ranking, place)->result;
        if (stays_under(result, sides->max_watts)) {
            g_ptr_array_add(sides->results, (gpointer)result);
            return;
        }
    }
}

static bool add_matching(struct sides *sides, const struct run *run, const char *glob, GError **error)
{
    g_autoptr(GString) all = g_string_new(NULL);
    bool has_match = false;
    for (guint i = 0; i < run->results->len; i++) {
        struct result *result = run->results->pdata[i];
        text_append_item(all, ", ", "%s", result->setting);
        if (fnmatch(glob, result->setting, FNM_CASEFOLD) != 0)
            continue;
        has_match = true;
        if (stays_under(result, sides->max_watts))
            g_ptr_array_add(sides->results, result);
    }
    if (!has_match)
        return fail(error, EXIT_BAD_INPUT, "%s has no setting '%s'; it has: %.600s", run->path, glob,
                    all->str);
    return true;
}

/* The operand without its :GLOB. A folder's name may hold a colon or an equals sign, but a setting's cannot.
 */
static char *without_glob(const char *operand)
{
    const char *colon = run_exists(operand) ? NULL : strrchr(operand, ':');
    return colon ? g_strndup(operand, (gsize)(colon - operand)) : g_strdup(operand);
}

/* With no glob, a run that stands alone gives all its settings, and one among others its fastest. */
static bool add_operand(struct sides *sides, const char *operand, bool stands_alone, GError **error)
{
    g_autofree char *name_and_path = without_glob(operand);
    const char *equals = run_exists(name_and_path) ? NULL : strchr(operand, '=');
    g_autofree char *name = equals ? g_strndup(operand, (gsize)(equals - operand)) : NULL;
    const char *path_and_glob = equals ? equals + 1 : operand;
    g_autofree char *path = without_glob(path_and_glob);
    const char *after_path = path_and_glob + strlen(path);
    const char *glob = stands_alone ? "*" : NULL;
    if (*after_path == ':')
        glob = after_path + 1;

    struct run *run = run_load(path, error);
    if (!run)
        return false;
    g_ptr_array_add(sides->runs, run);
    facts_set(run->facts, FACT_GIVEN_NAME, name);
    if (!run_count(run, STATUS_OK))
        return fail(error, EXIT_BAD_INPUT, "%s has no figures; measure it again", path);

    guint count_before = sides->results->len;
    if (!glob)
        add_fastest(sides, run);
    else if (!add_matching(sides, run, glob, error))
        return false;
    if (sides->results->len == count_before)
        return fail(
            error, EXIT_BAD_INPUT,
            "%s has no setting that is known to stay under %g W; raise --max-watts, or leave that run out",
            run->path, sides->max_watts);
    return true;
}

/* The operands with each folder of runs replaced by its runs, and then NULL. */
static GPtrArray *with_folders_opened(char *const *operands, GError **error)
{
    g_autoptr(GPtrArray) opened = g_ptr_array_new_with_free_func(g_free);
    for (; *operands; operands++) {
        if (!rack_folder_exists(*operands)) {
            g_ptr_array_add(opened, g_strdup(*operands));
            continue;
        }
        g_autoptr(GPtrArray) paths = rack_run_paths(*operands, error);
        if (!paths)
            return NULL;
        for (guint i = 0; i < paths->len; i++)
            g_ptr_array_add(opened, g_strdup(paths->pdata[i]));
    }
    g_ptr_array_add(opened, NULL);
    return g_steal_pointer(&opened);
}

struct sides *sides_make(char *const *given, double max_watts, GError **error)
{
    g_autoptr(GPtrArray) opened = with_folders_opened(given, error);
    if (!opened)
        return NULL;
    char *const *operands = (char *const *)opened->pdata;
    g_autoptr(Sides) sides = g_new(struct sides, 1);
    *sides = (struct sides){g_ptr_array_new_with_free_func((GDestroyNotify)run_free), g_ptr_array_new(),
                            false, max_watts};
    bool has_one_run = !operands[1];
    for (char *const *operand = operands; *operand; operand++)
        if (!add_operand(sides, *operand, has_one_run, error))
            return NULL;
    if (sides->results->len < 2) {
        error_set(error, EXIT_BAD_INPUT, "%s has one setting to compare; name a second run", operands[0]);
        return NULL;
    }
    llm_names_align(sides->runs);
    if (!has_one_run)
        side_labels_assign(sides->results, sides->took_fastest);
    return g_steal_pointer(&sides);
}

void sides_free(struct sides *sides)
{
    g_ptr_array_unref(sides->results);
    g_ptr_array_unref(sides->runs);
    g_free(sides);
}
