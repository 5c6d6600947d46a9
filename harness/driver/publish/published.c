#include "publish/published.h"

#include "board/reference.h"
#include "render/plot.h"
#include "util/text.h"
#include "util/units.h"

#include <math.h>
#include <string.h>

static double peak_gflops(const struct module *module, double operations_per_clock)
{
    return module->multiprocessors * operations_per_clock * module->top_gpu_mhz / 1000;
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
    const GPtrArray *lines = reference_published();
    g_autoptr(Plot) plot = plot_new("bars", "published", "Memory bandwidth, as others published it",
                                    "Read and written (GB/s), higher is better", "");
    plot->remark = "Not jetmark's figures: each source has its own method";
    g_string_assign(plot->caption, "The table under “Published by others” credits each figure.");
    const char *board = "";
    for (guint i = 0; i < lines->len; i++) {
        const struct published_figure *line = lines->pdata[i];
        g_autofree char *label = g_strjoin(" ", line->board, *line->mode ? line->mode : NULL, NULL);
        if (!text_equal(line->figure, "bandwidth"))
            continue;
        if (!text_equal(board, line->board))
            plot_series_in(plot, "", coloured ? 0 : PLOT_GREY);
        board = line->board;
        add_bar(plot, label, line->value, "GB/s", 1);
    }
    gallery_add(gallery, plot);
}

static double tensor_peak(const struct module *module)
{
    return peak_gflops(module, module->tensor_fp16_per_clock);
}

static int slowest_first(gconstpointer a, gconstpointer b)
{
    double lead =
        tensor_peak(*(const struct module *const *)a) - tensor_peak(*(const struct module *const *)b);
    return (lead > 0) - (lead < 0);
}

static void draw_peaks(struct gallery *gallery)
{
    const GPtrArray *all = reference_modules();
    g_autoptr(GPtrArray) modules = g_ptr_array_new();
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < all->len; i++) {
        const struct module *module = all->pdata[i];
        if (module_is_jetson(module) && tensor_peak(module) > 0 &&
            g_hash_table_add(names, (gpointer)module->name))
            g_ptr_array_add(modules, (gpointer)module);
    }
    g_ptr_array_sort(modules, slowest_first);
    g_autoptr(Plot) plot = plot_new("bars", "peaks", "The limit of the tensor cores in FP16",
                                    "Peak in the fastest mode (TFLOP/s), higher is better", "");
    plot->remark = "Not measured: calculated from the data sheets";
    plot_series_in(plot, "", PLOT_GREY);
    for (guint i = 0; i < modules->len; i++) {
        const struct module *module = modules->pdata[i];
        add_bar(plot, module->name, tensor_peak(module), "GFLOP/s", 1000);
    }
    gallery_add(gallery, plot);
}

void published_charts(struct gallery *gallery, bool coloured)
{
    draw_bandwidth(gallery, coloured);
    draw_peaks(gallery);
}

void published_table(struct document *document)
{
    const GPtrArray *lines = reference_published();
    struct table *table = document_table(document, "board,mode,figure,>value,method,source");
    for (guint i = 0; i < lines->len; i++) {
        const struct published_figure *line = lines->pdata[i];
        const char *source = line->source;
        table_text(table, line->board);
        table_text(table, *line->mode ? line->mode : "not stated");
        table_text(table, line->figure);
        table_figure(table, line->value, line->unit);
        table_text(table, line->method);
        if (g_str_has_prefix(source, "https://github.com/"))
            table_link(table, source + strlen("https://github.com/"), source);
        else
            table_text(table, source);
    }
}

void published_peaks(struct document *document)
{
    const GPtrArray *modules = reference_modules();
    document_text(document, "The peaks in each module's fastest mode, which is a Super mode where there is "
                            "one. Real programs get less.");
    struct table *table =
        document_table(document, "module,number,>SMs,>GPU MHz,>memory,>FP32,>FP16 on tensor cores");
    for (guint i = 0; i < modules->len; i++) {
        const struct module *module = modules->pdata[i];
        if (!module_is_jetson(module) || isnan(module->top_gpu_mhz))
            continue;
        table_text(table, module->name);
        table_text(table, module->board);
        table_number(table, module->multiprocessors);
        table_number(table, floor(module->top_gpu_mhz));
        table_figure(table, module->top_emc_mhz * 2 * module->bus_bits / 8000, "GB/s");
        table_figure(table, peak_gflops(module, module->fp32_per_clock), "GFLOP/s");
        table_figure(table, peak_gflops(module, module->tensor_fp16_per_clock), "GFLOP/s");
    }
}
