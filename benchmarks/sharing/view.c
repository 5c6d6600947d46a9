#include "view/view.h"
#include "report/advice.h"
#include "report/section.h"
#include "store/lookup.h"
#include "util/text.h"

#include <math.h>

static const struct axis_value LABELS[] = {
    {"sharing/alone", "alone"},
    {"sharing/stream-10us", "a second stream, 10 µs blocks"},
    {"sharing/priority-10us", "a priority stream, 10 µs blocks"},
    {"sharing/green-10us", "a green context, 10 µs blocks"},
    {"sharing/process-10us", "another process, 10 µs blocks"},
    {"sharing/stream-100us", "a second stream, 100 µs blocks"},
    {"sharing/priority-100us", "a priority stream, 100 µs blocks"},
    {"sharing/green-100us", "a green context, 100 µs blocks"},
    {"sharing/process-100us", "another process, 100 µs blocks"},
    {"sharing/stream-1ms", "a second stream, 1 ms blocks"},
    {"sharing/priority-1ms", "a priority stream, 1 ms blocks"},
    {"sharing/green-1ms", "a green context, 1 ms blocks"},
    {"sharing/process-1ms", "another process, 1 ms blocks"},
    {0},
};

/* In percent of the bulk job's rate alone; NaN if either is missing. */
static double bulk_loss(const struct series *response)
{
    static const char *const controls[][2] = {{"sharing/*-10us", "sharing/bulk-10us"},
                                              {"sharing/*-100us", "sharing/bulk-100us"},
                                              {"sharing/*-1ms", "sharing/bulk-1ms"}};
    const struct series *shared = series_beside(response, "bulk_rate");
    for (size_t i = 0; shared && i < G_N_ELEMENTS(controls); i++)
        if (view_picks(controls[i][0], shared) && result_find(shared->result, controls[i][1]))
            return round(100 * (1 - shared->median / result_find(shared->result, controls[i][1])->median)) +
                   0.0;
    return NAN;
}

static void summarise(struct document *document, const struct result *result)
{
    g_autoptr(GPtrArray) medians = result_select(result, "sharing:p50");
    struct table *table =
        document_table(document, "A 20 µs job beside a bulk job,>median,>p99,>the bulk job loses");
    for (guint i = 0; i < medians->len; i++) {
        table_text(table, view_label(medians->pdata[i]));
        table_series(table, medians->pdata[i]);
        table_series(table, series_beside(medians->pdata[i], "p99"));
        table_printf(table, "%s%s", number_text(bulk_loss(medians->pdata[i])).text,
                     isnan(bulk_loss(medians->pdata[i])) ? "" : "%");
    }
}

static void advise(struct advice *advice, const struct result *result)
{
    const struct series *plain = result_find(result, "sharing/stream-100us:p99");
    const struct series *urgent = result_find(result, "sharing/priority-100us:p99");
    const struct series *green = result_find(result, "sharing/green-100us:p99");
    const char *share = green && *green->note ? green->note : "multiprocessors";
    g_autofree char *price =
        isnan(bulk_loss(green))
            ? g_strdup_printf("It takes %s for good.", share)
            : g_strdup_printf(
                  "It takes %s for good: the bulk job loses %.0f%%, even while no short job runs.", share,
                  bulk_loss(green));
    advice_compare(advice, "An urgent job's p99 on a stream of high priority, in place of a plain one",
                   urgent, plain, "It still waits for a block of the bulk job to end.");
    advice_compare(advice, "In a green context, in place of that", green, urgent, price);
    advice_compare(advice,
                   "In a process of its own, as with separate ROS nodes, in place of a priority stream",
                   result_find(result, "sharing/process-100us:p99"), urgent, "");
    advice_compare(advice, "On a priority stream with the bulk job's blocks cut from 1 ms to 10 µs",
                   result_find(result, "sharing/priority-10us:p99"),
                   result_find(result, "sharing/priority-1ms:p99"), "So keep the bulk job's blocks short.");
}

const struct view sharing_view = {
    .question = "How long does an urgent job wait?",
    .subject = "Sharing the GPU",
    .lead = "sharing:p50",
    .depends =
        (const struct dependence[]){{"sharing:bulk_rate", MULTIPROCESSORS}, {"sharing", CPU_CLOCK}, {0}},
    .labels = LABELS,
    .headlines = (const struct headline[]){{0}},
    .charts = (const struct chart[]){{CHART_BARS, "sharing", "What a 20 µs job waits beside a bulk job",
                                      "sharing:p99", "99th percentile"},
                                     {0}},
    .summarise = summarise,
    .advise = advise,
};
