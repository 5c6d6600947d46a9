#include "store/collection.h"

#include "files/date.h"
#include "util/bounds.h"
#include "util/error.h"
#include "util/folder.h"
#include "util/text.h"

#include <math.h>
#include <stdlib.h>

/* 2019-01-01: JetPack 4 is no older, but a clock that has lost its power reads 1970 or 2000. */
#define EARLIEST_S 1546300800
#define DAY_S 86400

struct dated {
    char *path;
    int64_t started_s;
    double sequence;
    const char *pair; /* interned; "" unless it is a side of an ab */
    bool is_new_side;
};

static int by_sequence(gconstpointer a, gconstpointer b)
{
    double x = ((const struct dated *)a)->sequence;
    double y = ((const struct dated *)b)->sequence;
    return (x > y) - (x < y);
}

static int oldest_first(gconstpointer a, gconstpointer b)
{
    const struct dated *x = a;
    const struct dated *y = b;
    if (x->started_s != y->started_s)
        return x->started_s < y->started_s ? -1 : 1;
    return by_sequence(a, b);
}

/* The two sides of an ab begin together, so neither their dates nor their numbers tell which is the new one.
 */
static void put_old_sides_first(GArray *runs)
{
    for (guint i = 0; i < runs->len; i++) {
        struct dated *run = &g_array_index(runs, struct dated, i);
        for (guint j = i + 1; run->is_new_side && j < runs->len; j++) {
            struct dated *other = &g_array_index(runs, struct dated, j);
            if (other->pair != run->pair || other->is_new_side)
                continue;
            struct dated new_side = *run;
            *run = *other;
            *other = new_side;
        }
    }
}

/* A run that is named twice would count twice. */
static void add_once(GPtrArray *paths, GHashTable *seen, const char *path)
{
    if (g_hash_table_add(seen, realpath(path, NULL)))
        g_ptr_array_add(paths, g_strdup(path));
}

static bool add_operand(GPtrArray *paths, GHashTable *seen, const char *operand, GError **error)
{
    bool found = run_exists(operand);
    if (found)
        add_once(paths, seen, operand);
    g_autoptr(GPtrArray) names = found ? g_ptr_array_new() : folder_list(operand);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(operand, names->pdata[i], NULL);
        if (run_exists(path)) {
            add_once(paths, seen, path);
            found = true;
        }
    }
    if (paths->len > LIMIT_RUNS)
        return fail(error, EXIT_BAD_INPUT, "more than the limit of %d runs; name fewer", LIMIT_RUNS);
    return found ||
           fail(error, EXIT_BAD_INPUT,
                "%s is neither a run nor a folder of runs; name a folder that 'jetmark run' wrote", operand);
}

struct dates {
    GArray *runs;        /* struct dated */
    char *doubt;         /* about the first date that cannot be right */
    bool unsynchronised; /* some date may be wrong without showing it */
};

static bool add_date(struct dates *dates, char *path, GError **error)
{
    g_autoptr(Facts) facts = run_load_facts(path, error);
    if (!facts)
        return false;
    struct dated dated = {path, 0, facts_number(facts, FACT_SEQUENCE),
                          g_intern_string(facts_get(facts, FACT_PAIR))};
    /* Runs of 0.2.0 have only the name of their folder to tell it. */
    g_autofree char *folder = g_path_get_basename(path);
    const char *side = facts_has(facts, FACT_SIDE) ? facts_get(facts, FACT_SIDE) : folder;
    dated.is_new_side = *dated.pair && text_equal(side, "new");
    const char *started = facts_get(facts, FACT_STARTED);
    if (*started && !date_parse(started, &dated.started_s, error)) {
        g_prefix_error(error, "%s/run.csv: started: ", path);
        return false;
    }
    int64_t now_s = g_get_real_time() / G_USEC_PER_SEC;
    /* This machine's own clock may be wrong too, so only a date years ahead of it is doubted. */
    if (!dates->doubt && (dated.started_s < EARLIEST_S ||
                          (now_s > EARLIEST_S && dated.started_s > now_s + (int64_t)3650 * DAY_S)))
        dates->doubt =
            *started ? g_strdup_printf("%s is dated %.10s, which cannot be right; was the board's clock set?",
                                       path, started)
                     : g_strdup_printf("%s does not say when it started.", path);
    dates->unsynchronised |= text_equal(facts_get(facts, FACT_DATE_SYNCHRONISED), "no");
    g_array_append_val(dates->runs, dated);
    return true;
}

static bool are_numbered(const GArray *runs)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_double_hash, g_double_equal);
    bool distinct = true;
    for (guint i = 0; i < runs->len; i++) {
        double *sequence = &g_array_index(runs, struct dated, i).sequence;
        distinct &= !isnan(*sequence) && g_hash_table_add(seen, sequence);
    }
    return distinct;
}

static const char *put_in_order(GPtrArray *paths, GError **error)
{
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(struct dated));
    struct dates dates = {runs};
    bool ok = true;
    for (guint i = 0; ok && i < paths->len; i++)
        ok = add_date(&dates, paths->pdata[i], error);
    g_autofree char *doubt = dates.doubt;
    bool by_number = (doubt || dates.unsynchronised) && are_numbered(runs);
    if (by_number || !doubt)
        g_array_sort(runs, by_number ? by_sequence : oldest_first);
    put_old_sides_first(runs);
    for (guint i = 0; ok && i < paths->len; i++)
        paths->pdata[i] = g_array_index(runs, struct dated, i).path;
    g_autofree char *order =
        g_strdup_printf("%s%sThe runs are in the order %s.", doubt ? doubt : "", doubt ? " " : "",
                        by_number ? "that they were measured in"
                        : doubt   ? "of their names, or as they were given"
                                  : "of their dates");
    if (ok && doubt)
        notice("%s", order);
    return ok ? g_intern_string(order) : NULL;
}

double collection_last_sequence(const char *folder)
{
    g_autoptr(GPtrArray) names = folder_list(folder);
    double last = 0;
    for (guint i = 0; i < MIN(names->len, LIMIT_RUNS); i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        g_autoptr(Facts) facts = run_exists(path) ? run_load_facts(path, NULL) : NULL;
        last = fmax(last, facts ? facts_number(facts, FACT_SEQUENCE) : 0);
    }
    return last;
}

GPtrArray *collection_paths(const char *const *operands, const char **order, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    for (; *operands; operands++)
        if (!add_operand(paths, seen, *operands, error))
            return NULL;
    const char *sentence = paths->len == 1 ? "" : put_in_order(paths, error);
    if (order)
        *order = sentence;
    return sentence ? g_steal_pointer(&paths) : NULL;
}

GPtrArray *collection_load_baselines(const char *operand, const struct run *run, GError **error)
{
    g_autoptr(GPtrArray) paths = collection_paths((const char *[]){operand, NULL}, NULL, error);
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_free);
    for (guint i = 0; paths && i < paths->len; i++) {
        if (paths->len > 1 && folder_is_same(paths->pdata[i], run->path))
            continue;
        struct run *baseline = run_load(paths->pdata[i], error);
        if (!baseline)
            return NULL;
        g_ptr_array_add(runs, baseline);
    }
    return paths ? g_steal_pointer(&runs) : NULL;
}
