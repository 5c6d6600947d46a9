#include "run/prices.h"

#include "analysis/cures.h"
#include "protocol/names.h"
#include "util/clock.h"
#include "util/units.h"

#include <math.h>

#define WARMUP_NS (20 * NS_PER_MS)
#define SAMPLE_NS (100 * NS_PER_MS)
/* Beyond this, a copy's time is in proportion to its size. */
#define LARGEST_COPY_BYTES (64.0 * MIB)

static const struct price_probe {
    enum account_entry price;
    const char *benchmark;
    const char *variant;
    const char *metric;
    enum account_entry count; /* of a copy: the entries that give its mean size */
    enum account_entry bytes;
} PROBES[] = {
    {PRICE_ROUND_TRIP_NS, PROBE_ROUND_TRIP},
    {PRICE_GRAPH_NODE_NS, PROBE_GRAPH_NODE},
    {PRICE_PINNED_UPLOAD_NS, PROBE_PINNED_UPLOAD, ACCOUNT_UPLOADS, ACCOUNT_UPLOAD_BYTES},
    {PRICE_PINNED_DOWNLOAD_NS, PROBE_PINNED_DOWNLOAD, ACCOUNT_DOWNLOADS, ACCOUNT_DOWNLOAD_BYTES},
};

/* 0 for a probe that is no copy. */
static double mean_copy_bytes(const struct price_probe *probe, const struct account *account)
{
    if (!probe->count)
        return 0;
    return fmax(round(account->of[probe->bytes] / account->of[probe->count]), 1);
}

/* NULL if the price is not to be measured. */
static struct task *task_for(const struct price_probe *probe, const struct account *account,
                             const struct step *step)
{
    const struct subject *subject = step->subject;
    const char *setting = step->setting->name;
    const struct known_variant *variant =
        catalog_find_variant(subject->plan->catalog, probe->benchmark, probe->variant);
    if (!variant || !cures_need_price(account, probe->price) ||
        run_series(subject->record->run, account_key(setting, probe->price)))
        return NULL;
    struct planned_case planned = {.variant = variant,
                                   .bytes =
                                       (uint64_t)fmin(mean_copy_bytes(probe, account), LARGEST_COPY_BYTES),
                                   .name = "pricing the cures",
                                   .warmup_ns = WARMUP_NS,
                                   .sample_ns = SAMPLE_NS};
    struct task *task = task_new(&planned, PHASE_HOST);
    struct row_key key =
        row_key_make(setting, probe->benchmark, probe->variant, planned.bytes, probe->metric, TIMER_HOST);
    task_add_row(task, key, "ns", step->repeat);
    return task;
}

static void take_price(struct account *account, const struct price_probe *probe, const struct task *task)
{
    const struct row *row = task_row(task, probe->metric);
    if (!task->finished || row->status != STATUS_OK)
        return;
    double size_factor = fmax(mean_copy_bytes(probe, account) / LARGEST_COPY_BYTES, 1);
    account->of[probe->price] = row->median * size_factor;
}

void prices_measure(struct account *account, struct measurer *measurer, const struct step *step)
{
    g_autoptr(GPtrArray) tasks = tasks_new();
    const struct task *task_of_probe[G_N_ELEMENTS(PROBES)];
    for (size_t i = 0; i < G_N_ELEMENTS(PROBES); i++) {
        struct task *task = task_for(&PROBES[i], account, step);
        task_of_probe[i] = task;
        if (task)
            g_ptr_array_add(tasks, task);
    }
    /* They were no part of the estimate of the time left. A signal is seen again by whoever called. */
    double done_ns = measurer->progress.done_ns;
    workers_run(measurer, tasks, NULL);
    measurer->progress.done_ns = done_ns;
    for (size_t i = 0; i < G_N_ELEMENTS(PROBES); i++)
        if (task_of_probe[i])
            take_price(account, &PROBES[i], task_of_probe[i]);
}
