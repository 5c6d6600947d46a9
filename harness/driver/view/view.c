#include "view/view.h"

#include "protocol/names.h"
#include "util/text.h"

/* Weak, so that a benchmark needs no view. */
#define HOST_BENCHMARK(name, summary) extern const struct view name##_view __attribute__((weak));
#define GPU_BENCHMARK HOST_BENCHMARK
#include "benchmarks/table.h"
#undef HOST_BENCHMARK

extern const struct view program_view;
extern const struct view kernel_view;

#define HOST_BENCHMARK(name, summary) {#name, &name##_view},
static const struct {
    const char *benchmark;
    const struct view *view;
} VIEWS[] = {
    {PROGRAM_BENCHMARK, &program_view},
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

bool view_is_users(const char *benchmark)
{
    return text_has_word(PROGRAM_BENCHMARK " " KERNEL_BENCHMARK, benchmark);
}

GPtrArray *view_benchmarks(const struct result *result)
{
    g_autoptr(GHashTable) left = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < result->series->len; i++)
        g_hash_table_add(left, (gpointer)((struct series *)result->series->pdata[i])->key.benchmark);
    GPtrArray *names = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(VIEWS) + result->series->len; i++) {
        const char *name =
            i < G_N_ELEMENTS(VIEWS)
                ? g_intern_static_string(VIEWS[i].benchmark)
                : ((struct series *)result->series->pdata[i - G_N_ELEMENTS(VIEWS)])->key.benchmark;
        if (g_hash_table_remove(left, name))
            g_ptr_array_add(names, (gpointer)name);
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
    return label_in(view_of(series->key.benchmark)->metric_labels, series, series->key.metric);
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
