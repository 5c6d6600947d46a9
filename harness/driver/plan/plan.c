#include "plan/plan.h"

#include "store/case_name.h"
#include "util/error.h"
#include "util/text.h"
#include "util/units.h"

#include <fnmatch.h>
#include <string.h>

#define ONLY_BY_NAME "fills the memory and is measured only when it is asked for by name: jetmark run"

struct planner {
    const GPtrArray *catalog;
    const struct config *config;
    GHashTable *cases; /* name to struct planned_case */
    bool wants_unbuilt;
    const char *withheld; /* a benchmark of the config's that must be asked for by name; or NULL */
};

static void case_free(gpointer data)
{
    struct planned_case *planned = data;
    g_free(planned->name);
    g_free(planned);
}

static GHashTable *case_table_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, case_free);
}

/* Empty if its cases have no size. */
static GArray *default_sizes(const struct known_benchmark *benchmark)
{
    GArray *sizes = sizes_parse(benchmark->default_sizes, NULL);
    return sizes ? sizes : sizes_new();
}

/* A case that is added twice keeps the later timing. */
static void add_case(struct planner *planner, const struct known_variant *variant, uint64_t bytes,
                     const struct selection *selection)
{
    const struct config *config = planner->config;
    struct planned_case *planned = g_new(struct planned_case, 1);
    *planned = (struct planned_case){
        .variant = variant,
        .bytes = bytes,
        .name = case_name(variant->benchmark->name, variant->name, bytes),
        .warmup_ns = selection && selection->warmup_ns >= 0 ? selection->warmup_ns : config->warmup_ns,
        .sample_ns = selection && selection->sample_ns >= 0 ? selection->sample_ns : config->sample_ns};
    g_hash_table_replace(planner->cases, planned->name, planned);
}

static void add_variant(struct planner *planner, const struct known_variant *variant, const GArray *sizes,
                        const struct selection *selection)
{
    if (variant->sizeless || !sizes->len) {
        add_case(planner, variant, 0, selection);
        return;
    }
    for (guint i = 0; i < sizes->len; i++)
        add_case(planner, variant, g_array_index(sizes, uint64_t, i), selection);
}

static const char *nearest_benchmark(const GPtrArray *catalog, const char *name)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < catalog->len; i++)
        g_ptr_array_add(names, ((struct known_benchmark *)catalog->pdata[i])->name);
    config_add_section_names(names);
    return text_nearest(name, names);
}

static bool add_variants(struct planner *planner, const struct known_benchmark *benchmark,
                         const struct selection *selection, const char *pattern, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GArray) usual_sizes = default_sizes(benchmark);
    bool matched = false;
    for (guint i = 0; i < benchmark->variants->len; i++) {
        const struct known_variant *variant = benchmark->variants->pdata[i];
        g_ptr_array_add(names, variant->name);
        if (fnmatch(pattern, variant->name, FNM_CASEFOLD) != 0)
            continue;
        matched = true;
        add_variant(planner, variant, selection->sizes ? selection->sizes : usual_sizes, selection);
    }
    return matched || fail(error, EXIT_BAD_INPUT, "%s:%u: %s has no variant '%s'; did you mean '%s'?",
                           planner->config->path, selection->variants_line, benchmark->name, pattern,
                           text_nearest(pattern, names));
}

static bool add_selection(struct planner *planner, const struct selection *selection, GError **error)
{
    const char *path = planner->config->path;
    const struct known_benchmark *benchmark = catalog_find(planner->catalog, selection->benchmark);
    if (!benchmark)
        return fail(error, EXIT_BAD_INPUT, "%s:%u: unknown section [%s]; did you mean [%s]?", path,
                    selection->line, selection->benchmark,
                    nearest_benchmark(planner->catalog, selection->benchmark));
    if (!benchmark->is_built) {
        planner->wants_unbuilt = true;
        return true;
    }
    if (benchmark->fills_memory && !planner->config->was_named) {
        planner->withheld = benchmark->name;
        return true;
    }
    if (selection->sizes && !*benchmark->default_sizes)
        return fail(error, EXIT_BAD_INPUT, "%s:%u: the cases of [%s] have no size; remove its 'sizes'", path,
                    selection->line, benchmark->name);
    g_auto(GStrv) patterns = text_split(selection->variants ? selection->variants : "*", ",");
    for (char **pattern = patterns; *pattern; pattern++)
        if (!add_variants(planner, benchmark, selection, *pattern, error))
            return false;
    return true;
}

/* The timing that the config gives the benchmark, for a case that it does not list itself. */
static const struct selection *first_selection(const struct config *config, const char *benchmark)
{
    for (guint i = 0; i < config->selections->len; i++) {
        const struct selection *selection = config->selections->pdata[i];
        if (text_equal(selection->benchmark, benchmark))
            return selection;
    }
    return NULL;
}

static bool spells_out(const char *pattern, const struct known_benchmark *benchmark)
{
    g_autofree char *first_part = g_strndup(pattern, strcspn(pattern, "/"));
    return text_equal_nocase(first_part, benchmark->name);
}

/* All that the pattern may pick from: at the usual sizes, and at one more unless that is 0. */
static void add_everything(struct planner *planner, const char *pattern, uint64_t extra_bytes)
{
    for (guint b = 0; b < planner->catalog->len; b++) {
        const struct known_benchmark *benchmark = planner->catalog->pdata[b];
        if (benchmark->fills_memory && !spells_out(pattern, benchmark))
            continue;
        g_autoptr(GArray) sizes = default_sizes(benchmark);
        if (sizes->len && extra_bytes)
            sizes_add(sizes, extra_bytes);
        for (guint v = 0; v < benchmark->variants->len; v++)
            add_variant(planner, benchmark->variants->pdata[v], sizes,
                        first_selection(planner->config, benchmark->name));
    }
}

static bool copy_matches(GHashTable *from, const char *pattern, GHashTable *to)
{
    bool matched = false;
    GHashTableIter iterator;
    gpointer value;
    g_hash_table_iter_init(&iterator, from);
    while (g_hash_table_iter_next(&iterator, NULL, &value)) {
        const struct planned_case *planned = value;
        if (!case_matches(pattern, planned->name))
            continue;
        matched = true;
        struct planned_case *copy = g_new(struct planned_case, 1);
        *copy = *planned;
        copy->name = g_strdup(planned->name);
        g_hash_table_replace(to, copy->name, copy);
    }
    return matched;
}

static bool names_unbuilt(const GPtrArray *catalog, const char *pattern)
{
    g_autofree char *first_part = g_strndup(pattern, strcspn(pattern, "/"));
    for (guint i = 0; i < catalog->len; i++) {
        const struct known_benchmark *benchmark = catalog->pdata[i];
        if (!benchmark->is_built && case_matches(first_part, benchmark->name))
            return true;
    }
    return false;
}

static bool unknown_case(const struct planner *everything, const char *pattern, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (guint b = 0; b < everything->catalog->len; b++) {
        const struct known_benchmark *benchmark = everything->catalog->pdata[b];
        g_ptr_array_add(names, g_strdup(benchmark->name));
        for (guint v = 0; v < benchmark->variants->len; v++) {
            const struct known_variant *variant = benchmark->variants->pdata[v];
            uint64_t bytes = *benchmark->default_sizes ? case_pattern_bytes(pattern) : 0;
            g_ptr_array_add(names, case_name(benchmark->name, variant->name, bytes));
        }
    }
    return fail(error, EXIT_BAD_INPUT,
                "no case matches '%s'; did you mean '%s'? ('jetmark list' has them all)", pattern,
                text_nearest(pattern, names));
}

/* The third part of BENCHMARK/VARIANT/SIZE must be a size unless it is a glob. Others leave `bytes` at 0. */
static bool read_named_size(const char *pattern, uint64_t *bytes, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(pattern, "/", 3);
    bool has_plain_size =
        g_strv_length(parts) == 3 && g_ascii_isdigit(parts[2][0]) && !strpbrk(parts[2], "*?[");
    if (has_plain_size || case_pattern_bytes(pattern))
        return sizes_parse_one(strrchr(pattern, '/') + 1, bytes, error);
    return true;
}

static bool pick(const struct planner *listed, const char *pattern, struct planner *picked, GError **error)
{
    if (copy_matches(listed->cases, pattern, picked->cases))
        return true;
    uint64_t named_bytes = 0;
    if (!read_named_size(pattern, &named_bytes, error))
        return false;
    g_autoptr(GHashTable) all_cases = case_table_new();
    struct planner everything = {listed->catalog, listed->config, all_cases};
    add_everything(&everything, pattern, named_bytes);
    if (copy_matches(all_cases, pattern, picked->cases))
        return true;
    if (!names_unbuilt(listed->catalog, pattern))
        return unknown_case(&everything, pattern, error);
    picked->wants_unbuilt = true;
    return true;
}

/* A pattern need not pick one of this run's cases, which --only may have narrowed, but it must name some
 * case. */
static bool check_power_cases(const struct planner *listed, GError **error)
{
    g_auto(GStrv) patterns = text_split(listed->config->power_cases, ",");
    g_autoptr(GHashTable) scratch_cases = case_table_new();
    struct planner scratch = {listed->catalog, listed->config, scratch_cases};
    for (char **pattern = patterns; *pattern; pattern++) {
        if (!pick(listed, *pattern, &scratch, error)) {
            g_prefix_error(error, "%s: [power] cases: ", listed->config->path);
            return false;
        }
    }
    return true;
}

static int smallest_first(gconstpointer a, gconstpointer b)
{
    uint64_t x = ((const struct planned_case *)a)->bytes;
    uint64_t y = ((const struct planned_case *)b)->bytes;
    return (x > y) - (x < y);
}

static void add_cases_of(struct plan *plan, const struct config *config, const GList *cases,
                         const struct known_variant *variant)
{
    for (const GList *link = cases; link; link = link->next) {
        struct planned_case *planned = link->data;
        if (planned->variant != variant)
            continue;
        planned->wants_power = !variant->once && case_matches_any(config->power_cases, planned->name);
        g_ptr_array_add(plan->cases, planned);
        plan->needs_gpu |= variant->needs_gpu;
        plan->has_host_cases |= !variant->needs_gpu;
        plan->fills_memory |= variant->benchmark->fills_memory;
    }
}

/* Takes over the planner's cases. */
static struct plan *gather(const struct planner *planner)
{
    struct plan *plan = g_new0(struct plan, 1);
    plan->cases = g_ptr_array_new_with_free_func(case_free);
    plan->catalog = planner->catalog;
    plan->needs_gpu = planner->wants_unbuilt;
    g_autoptr(GList) cases = g_list_sort(g_hash_table_get_values(planner->cases), smallest_first);
    g_hash_table_steal_all(planner->cases);
    for (guint b = 0; b < planner->catalog->len; b++) {
        const struct known_benchmark *benchmark = planner->catalog->pdata[b];
        for (guint v = 0; v < benchmark->variants->len; v++)
            add_cases_of(plan, planner->config, cases, benchmark->variants->pdata[v]);
    }
    return plan;
}

struct plan *plan_make(const GPtrArray *catalog, const struct config *config, char *const *only,
                       GError **error)
{
    g_autoptr(GHashTable) listed_cases = case_table_new();
    struct planner listed = {catalog, config, listed_cases};
    for (guint i = 0; i < config->selections->len; i++)
        if (!add_selection(&listed, config->selections->pdata[i], error))
            return NULL;
    if (!check_power_cases(&listed, error))
        return NULL;
    if (!only && listed.withheld && !g_hash_table_size(listed_cases)) {
        error_set(error, EXIT_BAD_INPUT, "%s has only %s, which " ONLY_BY_NAME " %s", config->path,
                  listed.withheld, listed.withheld);
        return NULL;
    }
    if (!only && listed.withheld)
        notice("%s is left out, since it " ONLY_BY_NAME " %s", listed.withheld, listed.withheld);
    if (!only)
        return gather(&listed);
    g_autoptr(GHashTable) picked_cases = case_table_new();
    struct planner picked = {catalog, config, picked_cases};
    for (char *const *pattern = only; *pattern; pattern++) {
        if (!pick(&listed, *pattern, &picked, error)) {
            g_prefix_error(error, "--only: ");
            return NULL;
        }
    }
    struct plan *plan = gather(&picked);
    plan->gpu_named = plan->needs_gpu;
    return plan;
}

void plan_free(struct plan *plan)
{
    if (!plan)
        return;
    g_ptr_array_unref(plan->cases);
    g_free(plan);
}

/* Libraries that other cases load would hold memory, so what fills the memory comes first. */
static int lateness_of(gconstpointer element)
{
    const struct known_benchmark *benchmark =
        (*(const struct planned_case *const *)element)->variant->benchmark;
    return benchmark->fills_memory ? -1 : benchmark->goes_last;
}

static int by_lateness(gconstpointer a, gconstpointer b)
{
    return lateness_of(a) - lateness_of(b);
}

GPtrArray *plan_shuffled(const struct plan *plan, int64_t seed, int repeat)
{
    g_autoptr(GRand) random =
        g_rand_new_with_seed_array((const guint32[]){(guint32)seed, (guint32)repeat}, 2);
    GPtrArray *order = g_ptr_array_new();
    for (guint i = 0; i < plan->cases->len; i++)
        g_ptr_array_insert(order, g_rand_int_range(random, 0, (gint32)i + 1), plan->cases->pdata[i]);
    g_ptr_array_sort(order, by_lateness);
    return order;
}
