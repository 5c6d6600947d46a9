#include "plan/catalog.h"

#include "protocol/protocol.h"
#include "util/clock.h"
#include "util/error.h"
#include "util/paths.h"
#include "util/process.h"
#include "util/text.h"
#include "util/units.h"

#define DESCRIBE_TIMEOUT_NS (60 * NS_PER_S)

static void metric_free(gpointer data)
{
    struct known_metric *metric = data;
    g_free(metric->name);
    g_free(metric->unit);
    g_free(metric);
}

static void variant_free(gpointer data)
{
    struct known_variant *variant = data;
    g_free(variant->name);
    g_free(variant->summary);
    g_ptr_array_unref(variant->metrics);
    g_free(variant);
}

static void benchmark_free(gpointer data)
{
    struct known_benchmark *benchmark = data;
    g_free(benchmark->name);
    g_free(benchmark->summary);
    g_free(benchmark->default_sizes);
    g_ptr_array_unref(benchmark->variants);
    g_free(benchmark);
}

static gpointer last_of(const GPtrArray *array)
{
    return array->len ? array->pdata[array->len - 1] : NULL;
}

static int64_t read_line(char *line, void *context)
{
    GPtrArray *catalog = context;
    g_auto(GStrv) fields = g_strsplit(line, "\t", -1);
    guint count = g_strv_length(fields);
    struct known_benchmark *benchmark = last_of(catalog);
    struct known_variant *variant = benchmark ? last_of(benchmark->variants) : NULL;
    if (count == 7 && text_equal(fields[0], SAY_BENCHMARK)) {
        benchmark = g_new(struct known_benchmark, 1);
        *benchmark = (struct known_benchmark){g_strdup(fields[1]),
                                              g_strdup(fields[6]),
                                              g_strdup(fields[3]),
                                              *fields[2] == '1',
                                              g_ptr_array_new_with_free_func(variant_free),
                                              *fields[4] == '1',
                                              *fields[5] == '1'};
        g_ptr_array_add(catalog, benchmark);
    } else if (count == 9 && benchmark && text_equal(fields[0], SAY_VARIANT)) {
        variant = g_new(struct known_variant, 1);
        *variant = (struct known_variant){.benchmark = benchmark,
                                          .name = g_strdup(fields[1]),
                                          .needs_gpu = *fields[2] == '1',
                                          .sparse = *fields[3] == '1',
                                          .once = *fields[4] == '1',
                                          .sizeless = *fields[5] == '1',
                                          .needs_fact = g_intern_string(fields[6]),
                                          .summary = g_strdup(fields[8]),
                                          .metrics = g_ptr_array_new_with_free_func(metric_free)};
        parse_size(fields[7], &variant->long_from_bytes);
        g_ptr_array_add(benchmark->variants, variant);
    } else if (count == 4 && variant && text_equal(fields[0], SAY_METRIC)) {
        struct known_metric *metric = g_new(struct known_metric, 1);
        *metric = (struct known_metric){g_strdup(fields[1]), g_strdup(fields[2]), *fields[3] == '1'};
        g_ptr_array_add(variant->metrics, metric);
    }
    return DESCRIBE_TIMEOUT_NS;
}

GPtrArray *catalog_load(GError **error)
{
    g_autoptr(GPtrArray) catalog = g_ptr_array_new_with_free_func(benchmark_free);
    g_autofree char *worker = paths_helper(WORKER_NAME);
    const struct process_spec spec = {.argv = (const char *[]){worker, "describe", NULL},
                                      .timeout_ns = DESCRIBE_TIMEOUT_NS,
                                      .on_line = read_line,
                                      .context = catalog};
    g_autoptr(ProcessResult) result = process_run(&spec, error);
    if (!result)
        return NULL;
    if (process_succeeded(result) && catalog->len)
        return g_steal_pointer(&catalog);
    g_autofree char *end = process_describe_end(result);
    error_set(error, EXIT_INCOMPLETE, "%s %s; build or install jetmark again", worker, end);
    return NULL;
}

const struct known_benchmark *catalog_find(const GPtrArray *catalog, const char *name)
{
    for (guint i = 0; i < catalog->len; i++) {
        const struct known_benchmark *benchmark = catalog->pdata[i];
        if (text_equal_nocase(benchmark->name, name))
            return benchmark;
    }
    return NULL;
}

const struct known_variant *catalog_find_variant(const GPtrArray *catalog, const char *benchmark,
                                                 const char *name)
{
    const struct known_benchmark *found = catalog_find(catalog, benchmark);
    for (guint i = 0; found && i < found->variants->len; i++)
        if (text_equal(((const struct known_variant *)found->variants->pdata[i])->name, name))
            return found->variants->pdata[i];
    return NULL;
}
