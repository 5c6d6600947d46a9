/*
 * libjetmark-trace.so, which the CUDA driver loads into the user's program through CUDA_INJECTION64_PATH. It
 * is a guest there: it uses the C library alone, prints nothing, and takes no signal.
 */
#include "gpu/cupti_library.h"
#include "protocol/cuda_calls.h"
#include "tracer/event_log.h"
#include "tracer/frame_work.h"
#include "tracer/shared_frames.h"
#include "tracer/tally.h"
#include "util/clock.h"

#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    /* What a crash can lose. */
    FLUSH_PERIOD_US = 50000,
    /* Flushes after a wait for the GPU take at most this many ms, and then this share of the time. */
    FREE_FLUSH_MS = 200,
    FLUSH_PERCENT = 5,
    CLOCK_TRIES = 3
};

static struct trace_file *file;
static pid_t owner; /* a forked child inherits the exit handler, but not CUDA */
static pthread_mutex_t tally_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t flush_lock = PTHREAD_MUTEX_INITIALIZER;
static struct frame_header *frames; /* NULL if all of the execution counts */
static int64_t began_ns;
static int64_t cupti_lead_ns; /* of its clock over ours */

static const char *copy_name(uint8_t kind)
{
    /* CUPTI's kinds 1 to 10; A is a CUDA array and P a peer. */
    static const char *const names[] = {
        TRACE_COPY_PREFIX "other", TRACE_COPY_PREFIX "HtoD", TRACE_COPY_PREFIX "DtoH",
        TRACE_COPY_PREFIX "HtoA",  TRACE_COPY_PREFIX "AtoH", TRACE_COPY_PREFIX "AtoA",
        TRACE_COPY_PREFIX "AtoD",  TRACE_COPY_PREFIX "DtoA", TRACE_COPY_PREFIX "DtoD",
        TRACE_COPY_PREFIX "HtoH",  TRACE_COPY_PREFIX "PtoP"};
    return names[kind < sizeof names / sizeof *names ? kind : 0];
}

/* The event has all but its name and its times. */
static void take_work(struct trace_event event, const char *name, uint64_t start_ns, uint64_t end_ns)
{
    event.start_ns = (int64_t)start_ns - cupti_lead_ns;
    event.end_ns = (int64_t)end_ns - cupti_lead_ns;
    if (event.correlation_id > file->last_record_id)
        file->last_record_id = event.correlation_id;
    if (start_ns && end_ns >= start_ns)
        frame_work_note_record(event.correlation_id, event.start_ns, event.end_ns);
    bool by_frames = frames && *frames->pattern;
    if (frames && start_ns) {
        int64_t from_ns = by_frames ? frames->opened_ns : frames->window_start_ns;
        if (!from_ns || event.start_ns < from_ns || event.start_ns > frames->window_end_ns)
            return;
    }
    /* What is still under way when the window is over has no times, and is not missed. */
    if (frames && !start_ns && clock_now_ns() >= frames->window_end_ns)
        return;
    bool is_pending = by_frames && event.start_ns > file->pending_after_ns;
    const struct trace_entry *entry = tally_add(file, name, start_ns, end_ns, is_pending);
    if (!entry)
        return;
    event.name = (uint32_t)entry->name_at;
    event_log_add(event);
}

static void take_kernel(const CUpti_ActivityKernel4 *kernel)
{
    /* A grid's second and third dimensions have 16 bits each. */
    uint64_t grid = (uint64_t)kernel->gridX << 32 | (uint64_t)kernel->gridY << 16 | (uint64_t)kernel->gridZ;
    struct trace_event event = {.grid = grid,
                                .correlation_id = kernel->correlationId,
                                .lane = kernel->streamId,
                                .kind = EVENT_KERNEL};
    take_work(event, kernel->name ? kernel->name : "unnamed", kernel->start, kernel->end);
}

static enum trace_event_kind kind_of_copy(const CUpti_ActivityMemcpy *copy)
{
    if (copy->copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_DTOD)
        return EVENT_DEVICE_COPY;
    bool is_from_pageable = copy->srcKind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE;
    bool is_to_pageable = copy->dstKind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE;
    if (is_from_pageable == is_to_pageable)
        return EVENT_COPY;
    return is_from_pageable ? EVENT_PAGEABLE_UPLOAD : EVENT_PAGEABLE_DOWNLOAD;
}

/* From its size on, a fill's record has the fields where a copy's has them. */
static void take_copy(const CUpti_ActivityMemcpy *copy)
{
    bool is_fill = copy->kind == CUPTI_ACTIVITY_KIND_MEMSET;
    struct trace_event event = {.bytes = copy->bytes,
                                .correlation_id = copy->correlationId,
                                .lane = copy->streamId,
                                .kind = is_fill ? EVENT_COPY : kind_of_copy(copy)};
    take_work(event, is_fill ? TRACE_FILL : copy_name(copy->copyKind), copy->start, copy->end);
}

static void take_record(const CUpti_Activity *activity)
{
    if (activity->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL)
        take_kernel((const void *)activity);
    else if (activity->kind == CUPTI_ACTIVITY_KIND_MEMCPY || activity->kind == CUPTI_ACTIVITY_KIND_MEMSET)
        take_copy((const void *)activity);
}

/* Of a few tries the quickest, since the thread may be held up between the two clocks. */
static void match_clocks(void)
{
    int64_t quickest_ns = INT64_MAX;
    for (int try = 0; try < CLOCK_TRIES; try++) {
        uint64_t cupti_now_ns;
        int64_t before_ns = clock_now_ns();
        if (cupti.get_timestamp(&cupti_now_ns) != CUPTI_SUCCESS)
            return;
        int64_t took_ns = clock_now_ns() - before_ns;
        if (took_ns >= quickest_ns)
            continue;
        quickest_ns = took_ns;
        cupti_lead_ns = (int64_t)cupti_now_ns - (before_ns + took_ns / 2);
    }
}

static void CUPTIAPI take_buffer(CUcontext context, uint32_t stream_id, uint8_t *buffer, size_t size_bytes,
                                 size_t valid_bytes)
{
    (void)size_bytes;
    pthread_mutex_lock(&tally_lock);
    if (frames)
        match_clocks();
    if (frames && frames->last_end_ns > file->pending_after_ns) {
        file->pending_after_ns = frames->last_end_ns;
        tally_commit(file);
    }
    cupti_read_buffer(buffer, valid_bytes, take_record);
    file->dropped += cupti_take_dropped(context, stream_id);
    tally_settle(file);
    pthread_mutex_unlock(&tally_lock);
    cupti_give_back(buffer);
}

/* A process may end by _exit(), as Python's workers do, and then only what was flushed before is known. */
static void flush_after_wait(void)
{
    static int64_t spent_ns;
    if (file->last_launch_id <= file->last_record_id || pthread_mutex_trylock(&flush_lock) != 0)
        return;
    int64_t start_ns = clock_now_ns();
    if (file->state == TRACE_RUNNING &&
        spent_ns < FREE_FLUSH_MS * NS_PER_MS + (start_ns - began_ns) / 100 * FLUSH_PERCENT) {
        /* CUPTI gives no function the number 0. */
        struct api_call flush = {TRACERS_OWN_CALL, .function = 0, CUDA_CALL_TRACER, .is_of_runtime = true};
        event_log_enter(flush);
        cupti.flush_all(0);
        event_log_return(flush);
        spent_ns += clock_now_ns() - start_ns;
    }
    pthread_mutex_unlock(&flush_lock);
}

/* A library makes some twenty calls for each launch, so a function's name is looked at only once. */
static struct api_call call_of(CUpti_CallbackDomain domain, CUpti_CallbackId id,
                               const CUpti_CallbackData *callback)
{
    static _Atomic uint8_t known_kinds[TRACE_FUNCTIONS]; /* an enum cuda_call plus 1 */
    struct api_call call = {callback->functionName, .correlation_id = callback->correlationId,
                            .is_of_runtime = domain == CUPTI_CB_DOMAIN_RUNTIME_API};
    if (!call.name || id >= TRACE_FUNCTIONS_IN_A_DOMAIN)
        return call;
    call.function = call.is_of_runtime ? TRACE_FUNCTIONS_IN_A_DOMAIN + id : id;
    if (!known_kinds[call.function])
        known_kinds[call.function] = (uint8_t)(cuda_call_of(call.name) + 1);
    call.kind = (enum cuda_call)(known_kinds[call.function] - 1);
    return call;
}

static void CUPTIAPI note_call(void *unused, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                               const void *data)
{
    (void)unused;
    const CUpti_CallbackData *callback = data;
    struct api_call call = call_of(domain, id, callback);
    if (call.kind == CUDA_CALL_OTHER)
        return;
    bool is_return = callback->callbackSite == CUPTI_API_EXIT;
    frame_work_note_call(call.kind, call.correlation_id, is_return);
    /* A program that takes CUPTI's buffers for itself gets no error, so the only sign is launches with no
     * records. */
    if (call.kind == CUDA_CALL_LAUNCH || call.kind == CUDA_CALL_LAUNCH_GRAPH)
        atomic_store_explicit(&file->last_launch_id, call.correlation_id, memory_order_relaxed);
    if (!is_return) {
        event_log_enter(call);
        return;
    }
    event_log_return(call);
    bool has_waited =
        call.is_of_runtime && (call.kind == CUDA_CALL_WAIT || call.kind == CUDA_CALL_BLOCKING_COPY);
    bool is_stopped_by_jetmark = frames && frames->window_end_ns != FRAME_NEVER;
    if (has_waited && !is_stopped_by_jetmark)
        flush_after_wait();
}

static void finish(void)
{
    if (getpid() != owner)
        return;
    pthread_mutex_lock(&flush_lock);
    if (file->state == TRACE_RUNNING) {
        cupti.flush_all(CUPTI_FLUSH_FORCED);
        pthread_mutex_lock(&tally_lock);
        file->dropped += cupti_take_dropped(NULL, 0);
        file->state = TRACE_FINISHED;
        pthread_mutex_unlock(&tally_lock);
    }
    pthread_mutex_unlock(&flush_lock);
}

static void *keep_flushing(void *unused)
{
    for (bool running = true; running;) {
        usleep(FLUSH_PERIOD_US);
        /* Ctrl-C comes next, and may end the program without its exit handlers. */
        if (frames && clock_now_ns() - FLUSH_PERIOD_US * NS_PER_US > frames->window_end_ns)
            finish();
        pthread_mutex_lock(&flush_lock);
        if ((running = file->state == TRACE_RUNNING))
            cupti.flush_all(0);
        pthread_mutex_unlock(&flush_lock);
    }
    return unused;
}

static bool map_file(size_t size_bytes)
{
    char path[PATH_MAX];
    const char *folder = getenv(TRACE_FOLDER_VARIABLE);
    int fd = folder && snprintf(path, sizeof path, "%s/XXXXXX", folder) < PATH_MAX ? mkostemp(path, O_CLOEXEC)
                                                                                   : -1;
    if (fd < 0)
        return false;
    /* Space is claimed now, or a full disk would kill the program with SIGBUS later. */
    void *mapped = posix_fallocate(fd, 0, (off_t)size_bytes) == 0
                       ? mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0)
                       : MAP_FAILED;
    close(fd);
    file = mapped == MAP_FAILED ? NULL : mapped;
    return file != NULL;
}

static struct cupti_refusal start_cupti(void)
{
    static const CUpti_ActivityKind kinds[] = {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
                                               CUPTI_ACTIVITY_KIND_MEMCPY, CUPTI_ACTIVITY_KIND_MEMSET};
    struct cupti_refusal refusal = cupti_load();
    if (refusal.reason)
        return refusal;
    return cupti_start(note_call, take_buffer, kinds, sizeof kinds / sizeof *kinds);
}

static void start_flushing(void)
{
    sigset_t all;
    sigset_t before;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    if (pthread_create(&thread, NULL, keep_flushing, NULL) == 0)
        pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

__attribute__((visibility("default"))) int InitializeInjection(void);

/* The driver calls this once as CUDA starts. Whatever happens, the program must go on, hence always 1. */
int InitializeInjection(void)
{
    bool keeps_events = getenv(TRACE_EVENTS_VARIABLE) != NULL;
    if (file || !map_file(sizeof *file + (keeps_events ? sizeof(struct trace_events) : 0)))
        return 1;
    struct frame_file *frame_file = shared_frames_map(FRAME_FILE_VARIABLE);
    frames = frame_file ? &frame_file->header : NULL;
    frame_work_init(frames);
    if (keeps_events && frames)
        event_log_start((struct trace_events *)(void *)(file + 1), frames);
    began_ns = clock_now_ns();
    struct cupti_refusal refusal = start_cupti();
    if (refusal.reason) {
        snprintf(file->refusal, sizeof file->refusal, "%s", refusal.reason);
        file->state = refusal.root_may_help ? TRACE_NEEDS_ROOT : TRACE_REFUSED;
        return 1;
    }
    file->state = TRACE_RUNNING;
    owner = getpid();
    atexit(finish);
    start_flushing();
    return 1;
}
