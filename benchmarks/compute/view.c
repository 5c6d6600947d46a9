#include "analysis/health.h"
#include "report/advice.h"
#include "report/section.h"
#include "util/text.h"
#include "view/headline.h"

#include <math.h>
#include <string.h>

static const struct axis_value LABELS[] = {{"compute/fp32", "FP32 multiply-add"},
                                           {"compute/fp16", "FP16 multiply-add"},
                                           {"compute/gemm-fp16-4096", "FP16 product, small numbers"},
                                           {"compute/gemm-int8-4096", "INT8 product, small numbers"},
                                           {"compute/gemm-tf32-4096", "TF32 product"},
                                           {"compute/gemm-bf16-4096", "BF16 product"},
                                           {"compute/gemm-fp16-random-4096", "FP16 product, random data"},
                                           {"compute/gemm-int8-random-4096", "INT8 product, random data"},
                                           {"compute/gemm-fp8-4096", "FP8 product"},
                                           {0}};

/* Against the peak of FP32 or of the FP16 tensor cores; 0 where that differs from GPU to GPU. */
static const double PEAK_FACTORS[] = {1, 0, 1, 2, 0.5, 1, 1, 2, 2};
/* The roofline has the first few alone. */
enum {
    CEILINGS = 4
};

static const struct headline HEADLINES[] = {
    {"FP32 arithmetic", "compute/fp32:throughput:device, compute/fp32:throughput", .work = "Compute",
     .vital = VITAL_FP32},
    {"FP16 matrix product", "compute/gemm-fp16-4096:throughput:device, compute/gemm-fp16-4096:throughput",
     .vital = VITAL_TENSOR},
    {0},
};

static const struct series *ceiling_of(const struct result *result, const struct axis_value *label)
{
    g_autofree char *rows = g_strconcat(label->name, ":throughput:device,", label->name, ":throughput", NULL);
    return result_find(result, rows);
}

static void summarise(struct document *document, const struct result *result)
{
    struct table *table = document_table(document, "Arithmetic,>rate,>of the peak,timer");
    for (const struct axis_value *label = LABELS; label->name; label++) {
        const struct series *series = ceiling_of(result, label);
        if (!series)
            continue;
        table_text(table, label->label);
        table_series(table, series);
        double peak = health_peak(result, strstr(label->name, "gemm") ? VITAL_TENSOR : VITAL_FP32) *
                      PEAK_FACTORS[label - LABELS];
        if (peak > 0)
            table_printf(table, "%.0f%% of %s", 100 * series->median / peak,
                         figure_text(peak, series->unit).text);
        else
            table_text(table, "");
        table_text(table, series->key.timer);
    }
}

static void draw_roofline(struct gallery *gallery, const struct result *result)
{
    static const double intensities[] = {0.125, 1, 8, 64, 512, 4096};
    const double last = intensities[G_N_ELEMENTS(intensities) - 1];
    const struct series *memory = headline_pick(
        result, "bandwidth/read-device:bandwidth:device, bandwidth/copy-device:bandwidth:device", 0);
    g_autoptr(Plot) plot =
        plot_new("curves", "roofline", "Roofline: memory limits a kernel left of each corner",
                 "Operations per byte of memory traffic", "Attainable (TFLOP/s or TOPS)");
    plot_option(plot, "log_x", "");
    plot_option(plot, "log_y", "");
    for (size_t i = 0; i < G_N_ELEMENTS(intensities); i++)
        plot_tick(plot, intensities[i], number_text(intensities[i]).text);
    for (const struct axis_value *label = LABELS;
         memory && !flags_has(memory->flags, FLAG_FITS_L2) && label < LABELS + CEILINGS; label++) {
        const struct series *ceiling = ceiling_of(result, label);
        double ridge = ceiling ? ceiling->median / memory->median : NAN;
        if (!(ridge > 0))
            continue;
        g_autofree char *name = g_strdup_printf("%s: corner at %s", label->label, digits_text(ridge).text);
        plot->timer = ceiling->key.timer;
        plot_series(plot, name);
        plot_point(plot, fmin(intensities[0], ridge), fmin(intensities[0], ridge) * memory->median / 1000,
                   NAN, NAN);
        plot_point(plot, ridge, ceiling->median / 1000, NAN, NAN);
        plot_point(plot, fmax(last, ridge), ceiling->median / 1000, NAN, NAN);
    }
    gallery_add(gallery, plot);
}

static void advise(struct advice *advice, const struct result *result)
{
    const struct series *half = ceiling_of(result, &LABELS[6]);
    const struct series *small = ceiling_of(result, &LABELS[2]);
    advice_compare(advice, "A product in BF16, in place of FP16", ceiling_of(result, &LABELS[5]), half, "");
    advice_compare(advice, "In TF32", ceiling_of(result, &LABELS[4]), half, "");
    advice_compare(advice, "In INT8", ceiling_of(result, &LABELS[7]), half,
                   "A model must be calibrated for it, and may lose accuracy.");
    advice_compare(advice, "In FP8", ceiling_of(result, &LABELS[8]), half,
                   "A model must be scaled for it, and may lose accuracy.");
    if (half && small)
        advice_say(advice, NULL, half,
                   "Plan with the %s of random data. Small whole numbers, summed in FP16, give %s.",
                   series_text(half).text, series_text(small).text);
}

const struct view compute_view = {
    .question = "How fast does it compute?",
    .subject = "Arithmetic",
    .lead = "compute:throughput:device",
    .depends = (const struct dependence[]){{"compute", GPU_CLOCK | MULTIPROCESSORS}, {0}},
    .labels = LABELS,
    .headlines = HEADLINES,
    .charts = (const struct chart[]){{CHART_BARS, "compute", "Arithmetic rates",
                                      "compute/fp*:throughput:device, compute/gemm-*-4096:throughput:device",
                                      "Rate"},
                                     {0}},
    .summarise = summarise,
    .draw = draw_roofline,
    .advise = advise,
};
