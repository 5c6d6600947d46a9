#include "publish/published.h"

#include "board/reference.h"
#include "render/plot.h"
#include "util/text.h"
#include "util/units.h"

#include <math.h>
#include <string.h>

static double compute_peak(const struct facts *module, const char *per_clock)
{
    return facts_number(module, "multiprocessors") * facts_number(module, per_clock) *
           facts_number(module, "top_gpu_mhz") / 1000;
}

static void add_bar(struct plot *plot, const char *label, double value, const char *unit, double factor)
{
    double row = plot->point_count + 1;
    plot_tick(plot, row, label);
    plot_point(plot, row, value / factor, NAN, NAN);
    plot_mark(plot, row, 0, figure_text(value, unit).text);
}

static void draw_bandwidth(struct gallery *gallery, bool coloured)
{
    const GPtrArray *lines = reference_table("published.csv");
    g_autoptr(Plot) plot = plot_new("bars", "published", "Memory bandwidth, as others published it",
                                    "Read and written (GB/s), higher is better", "");
    plot->remark = "Not jetmark's figures: each source has its own method";
    g_string_assign(plot->caption, "The table under “Published by others” credits each figure.");
    const char *board = "";
    for (guint i = 0; i < lines->len; i++) {
        const struct facts *line = lines->pdata[i];
        g_autofree char *label = g_strjoin(
            " ", facts_get(line, "board"),
            text_equal(facts_get(line, "mode"), "not stated") ? NULL : facts_get(line, "mode"), NULL);
        if (!text_equal(facts_get(line, "unit"), "GB/s") || strstr(facts_get(line, "figure"), "copy"))
            continue;
        if (!text_equal(board, facts_get(line, "board")))
            plot_series_in(plot, "", coloured ? 0 : PLOT_GREY);
        board = facts_get(line, "board");
        add_bar(plot, label, facts_number(line, "value"), "GB/s", 1);
    }
    gallery_add(gallery, plot);
}

static double tensor_peak(const struct facts *module)
{
    return compute_peak(module, "tensor_fp16_per_clock");
}

static int slowest_first(gconstpointer a, gconstpointer b)
{
    double lead = tensor_peak(*(const struct facts *const *)a) - tensor_peak(*(const struct facts *const *)b);
    return (lead > 0) - (lead < 0);
}

static void draw_peaks(struct gallery *gallery)
{
    const GPtrArray *all = reference_table("modules.csv");
    g_autoptr(GPtrArray) modules = g_ptr_array_new();
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < all->len; i++)
        if (g_str_has_prefix(facts_get(all->pdata[i], "family"), "tegra") && tensor_peak(all->pdata[i]) > 0 &&
            g_hash_table_add(names, (gpointer)facts_get(all->pdata[i], "name")))
            g_ptr_array_add(modules, all->pdata[i]);
    g_ptr_array_sort(modules, slowest_first);
    g_autoptr(Plot) plot = plot_new("bars", "peaks", "The limit of the tensor cores in FP16",
                                    "Peak in the fastest mode (TFLOP/s), higher is better", "");
    plot->remark = "Not measured: calculated from the data sheets";
    plot_series_in(plot, "", PLOT_GREY);
    for (guint i = 0; i < modules->len; i++)
        add_bar(plot, facts_get(modules->pdata[i], "name"), tensor_peak(modules->pdata[i]), "GFLOP/s", 1000);
    gallery_add(gallery, plot);
}

void published_charts(struct gallery *gallery, bool coloured)
{
    draw_bandwidth(gallery, coloured);
    draw_peaks(gallery);
}

void published_table(struct document *document)
{
    const GPtrArray *lines = reference_table("published.csv");
    struct table *table = document_table(document, "board,mode,figure,>value,method,source");
    for (guint i = 0; i < lines->len; i++) {
        const struct facts *line = lines->pdata[i];
        const char *source = facts_get(line, "source");
        table_text(table, facts_get(line, "board"));
        table_text(table, facts_get(line, "mode"));
        table_text(table, facts_get(line, "figure"));
        table_figure(table, facts_number(line, "value"), facts_get(line, "unit"));
        table_text(table, facts_get(line, "method"));
        if (g_str_has_prefix(source, "https://github.com/"))
            table_link(table, source + strlen("https://github.com/"), source);
        else
            table_text(table, source);
    }
}

void published_peaks(struct document *document)
{
    const GPtrArray *modules = reference_table("modules.csv");
    document_text(document, "The peaks in each module's fastest mode, which is a Super mode where there is "
                            "one. Real programs get less.");
    struct table *table =
        document_table(document, "module,number,>SMs,>GPU MHz,>memory,>FP32,>FP16 on tensor cores");
    for (guint i = 0; i < modules->len; i++) {
        const struct facts *module = modules->pdata[i];
        if (!g_str_has_prefix(facts_get(module, "family"), "tegra") ||
            isnan(facts_number(module, "top_gpu_mhz")))
            continue;
        table_text(table, facts_get(module, "name"));
        table_text(table, facts_get(module, "board"));
        table_number(table, facts_number(module, "multiprocessors"));
        table_number(table, floor(facts_number(module, "top_gpu_mhz")));
        table_figure(table, facts_number(module, "top_emc_mhz") * 2 * facts_number(module, "bus_bits") / 8000,
                     "GB/s");
        table_figure(table, compute_peak(module, "fp32_per_clock"), "GFLOP/s");
        table_figure(table, compute_peak(module, "tensor_fp16_per_clock"), "GFLOP/s");
    }
}
