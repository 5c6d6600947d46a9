#include "program/account.h"

#include "protocol/names.h"
#include "store/lookup.h"

#include <math.h>

#define ACCOUNT_VARIANT "account"
/* Of a frame. With less sleep than this, it is taken to have none that could absorb the cost of tracing. */
#define LEAST_PACED_SHARE 0.05
/* Of the time in calls. It was up to 38% on an H100, and CPU time is counted too coarsely to go by alone. */
#define MOST_TRACING_SHARE 0.5

static const struct {
    const char *metric;
    const char *unit;
} ENTRIES[ACCOUNT_ENTRY_COUNT] = {
    [PART_KERNELS] = {"kernels", "ns"},
    [PART_COPIES] = {"copies", "ns"},
    [PART_ALLOCATING] = {"allocating", "ns"},
    [PART_WAITING] = {"waiting", "ns"},
    [PART_LAUNCHING] = {"launching", "ns"},
    [PART_CPU] = {"own_work", "ns"},
    [PART_ASLEEP] = {"asleep", "ns"},
    [ACCOUNT_LAUNCHES] = {"launches", "count"},
    [ACCOUNT_GRAPH_LAUNCHES] = {"graph_launches", "count"},
    [ACCOUNT_ALLOCATIONS] = {"allocations", "count"},
    [ACCOUNT_INNER_WAITS] = {"inner_waits", "count"},
    [ACCOUNT_INNER_WAIT_NS] = {"inner_wait_time", "ns"},
    [ACCOUNT_BLOCKED_NS] = {"blocked", "ns"},
    [ACCOUNT_UPLOADS] = {"pageable_uploads", "count"},
    [ACCOUNT_UPLOAD_BYTES] = {"pageable_upload_size", "bytes"},
    [ACCOUNT_UPLOAD_NS] = {"pageable_upload_time", "ns"},
    [ACCOUNT_DOWNLOADS] = {"pageable_downloads", "count"},
    [ACCOUNT_DOWNLOAD_BYTES] = {"pageable_download_size", "bytes"},
    [ACCOUNT_DOWNLOAD_NS] = {"pageable_download_time", "ns"},
    [ACCOUNT_CHANGING_PERCENT] = {"changing_frames", "%"},
    [ACCOUNT_OTHER_THREADS_PERCENT] = {"other_threads", "%"},
    [ACCOUNT_TOP_KERNELS_PERCENT] = {"top_kernels", "%"},
    [PRICE_ROUND_TRIP_NS] = {"price_round_trip", "ns"},
    [PRICE_GRAPH_NODE_NS] = {"price_graph_node", "ns"},
    [PRICE_PINNED_UPLOAD_NS] = {"price_pinned_upload", "ns"},
    [PRICE_PINNED_DOWNLOAD_NS] = {"price_pinned_download", "ns"},
};

struct account account_empty(void)
{
    struct account account = {.top_kernels = ""};
    for (enum account_entry price = FIRST_PRICE; price < ACCOUNT_ENTRY_COUNT; price++)
        account.of[price] = NAN;
    return account;
}

/* Of the parts from `first` to `last`. */
static double sum_ns(const struct account *account, enum account_entry first, enum account_entry last)
{
    double total_ns = 0;
    for (enum account_entry part = first; part <= last; part++)
        total_ns += account->of[part];
    return total_ns;
}

double account_frame_ns(const struct account *account)
{
    return sum_ns(account, PART_KERNELS, PART_ASLEEP);
}

double account_gpu_ns(const struct account *account)
{
    return sum_ns(account, PART_KERNELS, PART_COPIES);
}

/* Takes up to that much from some parts, from each in proportion. */
static void take_from(struct account *account, enum account_entry first, enum account_entry last,
                      double excess_ns)
{
    double total_ns = sum_ns(account, first, last);
    if (total_ns <= 0)
        return;
    double taken_ns = fmin(excess_ns, total_ns);
    for (enum account_entry part = first; part <= last; part++)
        account->of[part] *= 1 - taken_ns / total_ns;
}

static void scale_pageable(struct account *account, double factor)
{
    account->of[ACCOUNT_UPLOAD_NS] *= factor;
    account->of[ACCOUNT_DOWNLOAD_NS] *= factor;
}

static void scale_parts(struct account *account, double frame_ns)
{
    scale_pageable(account, frame_ns / account_frame_ns(account));
    take_from(account, PART_KERNELS, PART_ASLEEP, account_frame_ns(account) - frame_ns);
}

/* Two processes differ in what the CPU does, which includes a copy of pageable memory, and not in the GPU's
 * work. */
static void fit_cpus_parts(struct account *account, double frame_ns)
{
    double pageable_ns = account->of[ACCOUNT_UPLOAD_NS] + account->of[ACCOUNT_DOWNLOAD_NS];
    double cpus_ns = sum_ns(account, PART_ALLOCATING, PART_ASLEEP) + pageable_ns;
    if (cpus_ns <= 0)
        return;
    double factor = fmax(1 + (frame_ns - account_frame_ns(account)) / cpus_ns, 0);
    for (enum account_entry part = PART_ALLOCATING; part <= PART_ASLEEP; part++)
        account->of[part] *= factor;
    account->of[PART_COPIES] = fmax(account->of[PART_COPIES] + (factor - 1) * pageable_ns, 0);
    scale_pageable(account, factor);
}

/* A paced program takes no longer with tracing than without: it sleeps less. */
static void give_back_sleep(struct account *account, double lost_sleep_ns)
{
    bool is_paced = account->of[PART_ASLEEP] > LEAST_PACED_SHARE * account_frame_ns(account);
    if (!is_paced || !(lost_sleep_ns > 0))
        return;
    double given_ns = fmin(lost_sleep_ns, MOST_TRACING_SHARE * sum_ns(account, PART_WAITING, PART_LAUNCHING));
    take_from(account, PART_WAITING, PART_LAUNCHING, given_ns);
    account->of[PART_ASLEEP] += given_ns;
}

void account_remove_tracing(struct account *account, double frame_ns, double extra_cpu_ns)
{
    double excess_ns = account_frame_ns(account) - frame_ns;
    give_back_sleep(account, extra_cpu_ns - excess_ns);
    /* Tracing stretches each call and the short gaps between calls, so those give way first. */
    take_from(account, PART_WAITING, PART_LAUNCHING, fmax(excess_ns, 0));
    fit_cpus_parts(account, frame_ns);
    scale_parts(account, frame_ns);
}

const char *account_metric(enum account_entry entry)
{
    return ENTRIES[entry].metric;
}

struct row_key account_key(const char *setting, enum account_entry entry)
{
    const char *timer = entry < FIRST_PRICE ? "cupti" : TIMER_HOST;
    return row_key_make(setting, FRAME_BENCHMARK, ACCOUNT_VARIANT, 0, ENTRIES[entry].metric, timer);
}

void account_rows(const struct account *account, const char *setting, int repeat, GArray *rows)
{
    for (enum account_entry entry = 0; entry < ACCOUNT_ENTRY_COUNT; entry++) {
        if (isnan(account->of[entry]))
            continue;
        struct row row = row_make(account_key(setting, entry), ENTRIES[entry].unit, repeat);
        row.samples = 1;
        row.median = account->of[entry];
        flags_add(&row.flags, FLAG_DETAIL);
        if (entry == ACCOUNT_TOP_KERNELS_PERCENT)
            row.note = account->top_kernels;
        g_array_append_val(rows, row);
    }
}

bool account_of_result(const struct result *result, struct account *account)
{
    const struct series *frame = result_find(result, PROGRAM_BENCHMARK ":p50:" TIMER_HOST);
    *account = account_empty();
    for (enum account_entry entry = 0; entry < ACCOUNT_ENTRY_COUNT; entry++) {
        const struct series *series = run_series(result->run, account_key(result->setting, entry));
        if (series && series->median >= 0)
            account->of[entry] = series->median;
        else if (entry < FIRST_PRICE)
            return false;
        if (entry == ACCOUNT_TOP_KERNELS_PERCENT)
            account->top_kernels = series->note;
    }
    if (!frame || frame->median <= 0 || account_frame_ns(account) <= 0)
        return false;
    scale_parts(account, frame->median);
    return true;
}
