#include "view/view.h"

#include "protocol/names.h"
#include "util/text.h"

/* Weak, so that a benchmark needs no view. */
#define HOST_BENCHMARK(name, summary) extern const struct view name##_view __attribute__((weak));
#define GPU_BENCHMARK HOST_BENCHMARK
#include "benchmarks/table.h"
#undef HOST_BENCHMARK

extern const struct view program_view;
extern const struct view stage_view;
extern const struct view frame_view;
extern const struct view kernel_view;

#define HOST_BENCHMARK(name, summary) {#name, &name##_view},
static const struct {
    const char *benchmark;
    const struct view *view;
} VIEWS[] = {
    {PROGRAM_BENCHMARK, &program_view},
    {STAGE_BENCHMARK, &stage_view},
    {FRAME_BENCHMARK, &frame_view},
    {KERNEL_BENCHMARK, &kernel_view},
#include "benchmarks/table.h"
};

const struct view *view_of(const char *benchmark)
{
    static const struct view none;
    for (size_t i = 0; i < G_N_ELEMENTS(VIEWS); i++)
        if (VIEWS[i].view && text_equal(VIEWS[i].benchmark, benchmark))
            return VIEWS[i].view;
    return &none;
}

const struct headline *view_vital(enum vital vital)
{
    static const struct headline none = {"", ""};
    for (size_t i = 0; i < G_N_ELEMENTS(VIEWS); i++)
        for (const struct headline *headline = VIEWS[i].view ? VIEWS[i].view->headlines : NULL;
             headline && headline->rows; headline++)
            if (headline->vital == vital)
                return headline;
    return &none;
}

const struct view *const *view_workloads(void)
{
    static const struct view *workloads[G_N_ELEMENTS(VIEWS) + 1];
    size_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(VIEWS); i++)
        if (VIEWS[i].view && VIEWS[i].view->speeds)
            workloads[count++] = VIEWS[i].view;
    return workloads;
}

GPtrArray *view_benchmarks(const struct result *result)
{
    g_autoptr(GHashTable) unlisted = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < result->series->len; i++) {
        const struct series *series = result->series->pdata[i];
        g_hash_table_add(unlisted, (gpointer)series->key.benchmark);
    }
    GPtrArray *names = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(VIEWS); i++) {
        const char *name = g_intern_static_string(VIEWS[i].benchmark);
        if (g_hash_table_remove(unlisted, name))
            g_ptr_array_add(names, (gpointer)name);
    }
    for (guint i = 0; i < result->series->len; i++) {
        const struct series *series = result->series->pdata[i];
        if (g_hash_table_remove(unlisted, series->key.benchmark))
            g_ptr_array_add(names, (gpointer)series->key.benchmark);
    }
    return names;
}

bool view_picks(const char *rows, const struct series *series)
{
    g_auto(GStrv) patterns = text_split(rows, ",");
    return series_matches_any(series, patterns);
}

static const char *label_in(const struct axis_value *labels, const struct series *series,
                            const char *otherwise)
{
    while (labels && labels->name && !view_picks(labels->name, series))
        labels++;
    return labels && labels->name ? labels->label : otherwise;
}

const char *view_label(const struct series *series)
{
    return label_in(view_of(series->key.benchmark)->labels, series, series->key.variant);
}

const char *view_metric_label(const struct series *series)
{
    const struct view *view = view_of(series->key.benchmark);
    const char *label = view->metric_label ? view->metric_label(series) : NULL;
    return label ? label : label_in(view->metric_labels, series, series->key.metric);
}

const char *view_quantity(const struct series *series)
{
    g_autofree char *words = g_strdelimit(g_strdup(view_metric_label(series)), "_", ' ');
    if (g_ascii_isalpha(words[0]) && !g_ascii_isdigit(words[1]))
        words[0] = g_ascii_toupper(words[0]);
    return g_intern_string(words);
}

char *view_title(const struct series *series, bool with_size)
{
    const char *subject = view_of(series->key.benchmark)->subject;
    bool has_size = with_size && series->key.bytes;
    return g_strdup_printf("%s: %s%s%s", subject ? subject : series->key.benchmark, view_label(series),
                           has_size ? ", " : "", has_size ? size_text(series->key.bytes).text : "");
}

unsigned view_resources(const struct series *series)
{
    const struct dependence *entry = view_of(series->key.benchmark)->depends;
    while (entry && entry->rows && !view_picks(entry->rows, series))
        entry++;
    unsigned resources =
        entry ? entry->resources
              : MEMORY_CLOCK | GPU_CLOCK | (text_equal(series->key.timer, TIMER_HOST) ? CPU_CLOCK : 0);
    if (text_equal(series->key.timer, "sensor"))
        return 0;
    return flags_has(series->flags, FLAG_FITS_L2) ? resources & ~(unsigned)MEMORY_CLOCK : resources;
}
