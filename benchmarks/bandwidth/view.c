#include "report/advice.h"
#include "report/section.h"
#include "util/text.h"
#include "view/headline.h"

static const struct axis_value STREAMS[] = {{"bandwidth/read-device", "read"},
                                            {"bandwidth/write-device", "write"},
                                            {"bandwidth/copy-device", "copy"},
                                            {"bandwidth/copy-prefetch-device", "copy with prefetch"},
                                            {"bandwidth/triad-device", "triad"},
                                            {"bandwidth/read-shared", "shared memory"},
                                            {0}};

static const struct axis_value LABELS[] = {{"bandwidth/read-device", "reading device memory"},
                                           {"bandwidth/write-device", "writing"},
                                           {"bandwidth/copy-device", "copying"},
                                           {"bandwidth/copy-prefetch-device", "copying with prefetch"},
                                           {"bandwidth/triad-device", "triad"},
                                           {"bandwidth/read-pinned", "reading pinned memory"},
                                           {"bandwidth/read-registered", "reading registered memory"},
                                           {"bandwidth/read-managed", "reading managed memory"},
                                           {"bandwidth/read-shared", "reading shared memory"},
                                           {0}};

static const struct chart CHARTS[] = {
    {CHART_CURVES, "bandwidth-device", "Kernels streaming device memory",
     "bandwidth/*-device:bandwidth:device", "Read and written"},
    {CHART_CURVES, "bandwidth-kinds", "A kernel reading each kind of memory",
     "bandwidth/read-*:bandwidth:device", "Read", true},
    {0},
};

static const struct headline HEADLINES[] = {
    {"Memory bandwidth",
     "bandwidth/copy-device:bandwidth:device, bandwidth/copy-device:bandwidth, "
     "bandwidth/triad-device:bandwidth:device, "
     "bandwidth/triad-device:bandwidth, bandwidth/read-device:bandwidth:device, "
     "bandwidth/read-device:bandwidth, bandwidth/write-device:bandwidth",
     .beyond_cache = true, .work = "Bandwidth", .vital = VITAL_BANDWIDTH},
    {0},
};

/* Every multiprocessor since sm_50 reads 128 bytes a clock. */
static double shared_peak(const struct result *result)
{
    return 128 * result->conditions.gpu_multiprocessors * result->conditions.hz[DOMAIN_GPU] / 1e9;
}

static void advise(struct advice *advice, const struct result *result)
{
    const struct series *shared = result_find(result, "bandwidth/read-shared:bandwidth:device");
    const struct series *device = headline_pick(result, "bandwidth/read-device:bandwidth:device", 0);
    if (shared && device && !flags_has(device->flags, FLAG_FITS_L2))
        advice_say(advice, NULL, shared,
                   "Shared memory reads %.0f times as fast as device memory, so keep there what a block "
                   "reads more than once.",
                   shared->median / device->median);
}

static void summarise(struct document *document, const struct result *result)
{
    struct table *table = document_table(document, "Kernels streaming,>bandwidth,>of the peak,timer");
    for (const struct axis_value *stream = STREAMS; stream->name; stream++) {
        g_autofree char *rows =
            g_strconcat(stream->name, ":bandwidth:device,", stream->name, ":bandwidth", NULL);
        const struct series *series = headline_pick(result, rows, 0);
        if (!series)
            continue;
        bool cached = flags_has(series->flags, FLAG_FITS_L2);
        double peak = series->key.bytes ? result->conditions.peak_gb_per_s : shared_peak(result);
        table_printf(table, "%s%s%s%s", stream->label, series->key.bytes ? ", " : "",
                     series->key.bytes ? size_text(series->key.bytes).text : "", cached ? ", in the L2" : "");
        table_series(table, series);
        if (peak > 0 && !cached)
            table_printf(table, "%.0f%% of %s", 100 * series->median / peak,
                         figure_text(peak, series->unit).text);
        else
            table_text(table, "");
        table_text(table, series->key.timer);
    }
}

const struct view bandwidth_view = {
    .question = "How fast do kernels stream memory?",
    .subject = "Kernel bandwidth",
    .lead = "bandwidth:bandwidth:device",
    .depends = (const struct dependence[]){{"bandwidth/read-shared", GPU_CLOCK | MULTIPROCESSORS},
                                           {"bandwidth", MEMORY_CLOCK | GPU_CLOCK | MULTIPROCESSORS},
                                           {0}},
    .labels = LABELS,
    .headlines = HEADLINES,
    .charts = CHARTS,
    .summarise = summarise,
    .advise = advise,
};
