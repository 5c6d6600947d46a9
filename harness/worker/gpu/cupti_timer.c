/*
 * Device times from CUPTI's activity records. A sample owns the correlation ids of the CUDA calls made
 * between its marks; records arrive late and in any order, so they are matched by id and then counted.
 */
#include "gpu/device.h"

#include "gpu/cupti_library.h"
#include "gpu/gpu.h"
#include "gpu/support.h"

#include <math.h>
#include <stdlib.h>

/* In the GPU's own nanoseconds. */
#define GPU_TIMER_STEP_NS 32

struct record {
    bool is_kernel;
    uint32_t correlation_id;
    uint64_t start_ns;
    uint64_t end_ns;
    uint64_t bytes;
};

struct window {
    uint32_t after_id;
    uint32_t last_id;
    int record_count;
    uint64_t bytes;
    uint64_t busy_ns;
    uint64_t first_start_ns;
    uint64_t last_end_ns;
};

static GMutex lock; /* CUPTI may deliver buffers on a thread of its own */
static GArray *records;
static size_t dropped_count;

static _Thread_local uint32_t newest_id;
static struct window windows[DEVICE_SAMPLE_LIMIT];
static enum span timed_span;
static uint32_t id_at_begin;
static uint32_t call_count;
static size_t matched_record_count;

static void CUPTIAPI note_call(void *unused, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                               const void *data)
{
    (void)unused, (void)domain, (void)id;
    newest_id = MAX(newest_id, ((const CUpti_CallbackData *)data)->correlationId);
}

static void keep_record(const CUpti_Activity *activity)
{
    if (activity->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
        const CUpti_ActivityKernel4 *kernel = (const void *)activity;
        struct record record = {true, kernel->correlationId, kernel->start, kernel->end, 0};
        g_array_append_val(records, record);
    } else if (activity->kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
        const CUpti_ActivityMemcpy *copy = (const void *)activity;
        struct record record = {false, copy->correlationId, copy->start, copy->end, copy->bytes};
        g_array_append_val(records, record);
    }
}

static void CUPTIAPI take_buffer(CUcontext context, uint32_t stream_id, uint8_t *buffer, size_t size_bytes,
                                 size_t valid_bytes)
{
    (void)size_bytes;
    g_mutex_lock(&lock);
    cupti_read_buffer(buffer, valid_bytes, keep_record);
    dropped_count += cupti_take_dropped(context, stream_id);
    g_mutex_unlock(&lock);
    cupti_give_back(buffer);
}

static bool is_granted(struct trial *trial, struct cupti_refusal refusal)
{
    if (!refusal.reason)
        return true;
    trial->root_may_help = refusal.root_may_help;
    return trial_fail(trial, "%s", refusal.reason);
}

static bool cupti_ok(struct trial *trial, CUptiResult result)
{
    return result == CUPTI_SUCCESS || is_granted(trial, cupti_explain(result));
}

/* Flushing does not wait for the device. */
static bool flush(struct trial *trial)
{
    return CUDA_OK(trial, cudaDeviceSynchronize()) && cupti_ok(trial, cupti.flush_all(CUPTI_FLUSH_FORCED));
}

static void begin(struct trial *trial, enum span span)
{
    timed_span = span;
    flush(trial);
    g_mutex_lock(&lock);
    cupti_take_dropped(NULL, 0);
    g_array_set_size(records, 0);
    dropped_count = 0;
    g_mutex_unlock(&lock);
    /* On an H100 the first operation after a flush can take 1 ms longer, so it must not be a sample. */
    device_make_shortest_calls(trial);
    id_at_begin = newest_id;
    matched_record_count = 0;
}

static void open_window(struct trial *trial)
{
    windows[trial->sample_count] = (struct window){.after_id = newest_id, .first_start_ns = UINT64_MAX};
}

static void close_window(struct trial *trial)
{
    windows[trial->sample_count].last_id = newest_id;
}

static int locate_id(const void *key, const void *element)
{
    uint32_t id = *(const uint32_t *)key;
    const struct window *window = element;
    return id <= window->after_id ? -1 : id > window->last_id;
}

static void match_records(struct trial *trial)
{
    for (guint i = 0; i < records->len; i++) {
        const struct record *record = &g_array_index(records, struct record, i);
        matched_record_count += record->correlation_id > id_at_begin;
        struct window *window =
            bsearch(&record->correlation_id, windows, trial->sample_count, sizeof *windows, locate_id);
        if (!window || record->is_kernel != (timed_span == SPAN_KERNELS))
            continue;
        if (!record->start_ns || record->end_ns < record->start_ns)
            trial_stop(trial, OUTCOME_FAILED, "CUPTI gave a record with no times; try --timer events");
        window->record_count++;
        window->bytes += record->bytes;
        window->busy_ns += record->end_ns - record->start_ns;
        window->first_start_ns = MIN(window->first_start_ns, record->start_ns);
        window->last_end_ns = MAX(window->last_end_ns, record->end_ns);
    }
}

static double window_ns(struct trial *trial, const struct window *window)
{
    if (timed_span == SPAN_KERNELS) {
        if (trial->kernel_count ? window->record_count != trial->kernel_count : window->record_count == 0)
            trial_stop(trial, OUTCOME_FAILED, "CUPTI recorded %d kernels where %d ran; try --timer events",
                       window->record_count, MAX(trial->kernel_count, 1));
        return (double)window->busy_ns;
    }
    /* A pageable copy comes in several records, and the gaps between them are part of its cost. */
    if (window->bytes != trial->copied_bytes)
        trial_stop(trial, OUTCOME_FAILED, "CUPTI recorded %s of a copy of %s; try --timer events",
                   size_text(window->bytes).text, size_text(trial->copied_bytes).text);
    return (double)(window->last_end_ns - window->first_start_ns);
}

static void collect(struct trial *trial, double *durations_ns)
{
    if (!flush(trial))
        return;
    g_mutex_lock(&lock);
    dropped_count += cupti_take_dropped(NULL, 0);
    if (dropped_count)
        trial_stop(trial, OUTCOME_FAILED,
                   "CUPTI dropped %zu records; shorten sample_time or try --timer events", dropped_count);
    match_records(trial);
    g_array_set_size(records, 0);
    call_count = newest_id - id_at_begin;
    g_mutex_unlock(&lock);
    for (uint64_t i = 0; i < trial->sample_count; i++)
        durations_ns[i] = window_ns(trial, &windows[i]);
}

static double traced_events(const struct trial *trial)
{
    return (double)(call_count + matched_record_count) / (double)trial->sample_count;
}

bool device_attach_cupti(struct trial *trial)
{
    static const CUpti_ActivityKind kinds[] = {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
                                               CUPTI_ACTIVITY_KIND_MEMCPY};
    if (records)
        return trial_ok(trial);
    records = g_array_new(FALSE, FALSE, sizeof(struct record));
    return is_granted(trial, cupti_load()) &&
           is_granted(trial, cupti_start(note_call, take_buffer, kinds, G_N_ELEMENTS(kinds)));
}

static bool time_one_kernel(struct trial *trial)
{
    double duration_ns;
    trial->kernel_count = 1;
    begin(trial, SPAN_KERNELS);
    open_window(trial);
    gpu_launch(trial, KERNEL_ADDRESS(do_nothing), ONE_THREAD, NULL);
    close_window(trial);
    trial->sample_count = 1;
    collect(trial, &duration_ns);
    return trial_ok(trial);
}

const struct device_timer *device_start_cupti(struct trial *trial)
{
    static struct device_timer timer = {.name = "cupti",
                                        .begin = begin,
                                        .open = open_window,
                                        .close = close_window,
                                        .collect = collect,
                                        .traced_events = traced_events};
    uint32_t version = 0;
    if (!device_attach_cupti(trial) || !time_one_kernel(trial) ||
        !cupti_ok(trial, cupti.get_version(&version)))
        return NULL;
    timer.step_ns = round(GPU_TIMER_STEP_NS / gpu_timer_rate(trial));
    trial_note(trial, "%u", version);
    return &timer;
}
