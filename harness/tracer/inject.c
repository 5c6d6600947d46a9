/*
 * libjetmark-trace.so, which the CUDA driver loads into the user's program through CUDA_INJECTION64_PATH. It
 * is a guest there: it uses the C library alone, prints nothing, and takes no signal.
 */
#include "gpu/cupti_library.h"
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

static void take_work(const char *name, uint32_t id, uint64_t start_ns, uint64_t end_ns)
{
    int64_t at_ns = (int64_t)start_ns - cupti_lead_ns;
    if (start_ns && end_ns >= start_ns)
        frame_work_note_record(id, at_ns, (int64_t)end_ns - cupti_lead_ns);
    bool by_frames = frames && *frames->pattern;
    if (frames && start_ns) {
        int64_t from_ns = by_frames ? frames->opened_ns : frames->window_start_ns;
        if (!from_ns || at_ns < from_ns || at_ns > frames->window_end_ns)
            return;
    }
    /* What is still under way when the window is over has no times, and is not missed. */
    if (!frames || start_ns || clock_now_ns() < frames->window_end_ns)
        tally_add(file, name, start_ns, end_ns, by_frames && at_ns > file->pending_after_ns);
}

static void take_record(const CUpti_Activity *activity)
{
    const CUpti_ActivityKernel4 *kernel = (const void *)activity;
    /* A memset's record has these fields where a copy's has them. */
    const CUpti_ActivityMemcpy *copy = (const void *)activity;
    uint32_t id = 0;
    if (activity->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
        id = kernel->correlationId;
        take_work(kernel->name ? kernel->name : "unnamed", id, kernel->start, kernel->end);
    } else if (activity->kind == CUPTI_ACTIVITY_KIND_MEMCPY || activity->kind == CUPTI_ACTIVITY_KIND_MEMSET) {
        id = copy->correlationId;
        take_work(activity->kind == CUPTI_ACTIVITY_KIND_MEMSET ? TRACE_FILL : copy_name(copy->copyKind), id,
                  copy->start, copy->end);
    }
    file->last_record_id = id > file->last_record_id ? id : file->last_record_id;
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
        cupti.flush_all(0);
        spent_ns += clock_now_ns() - start_ns;
    }
    pthread_mutex_unlock(&flush_lock);
}

/* A program that takes CUPTI's buffers for itself gets no error, so the only sign is launches with no
 * records. */
static void CUPTIAPI note_call(void *unused, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                               const void *data)
{
    (void)unused, (void)id;
    const CUpti_CallbackData *call = data;
    const char *name = call->functionName;
    if (name)
        frame_work_note_call(name, call->correlationId, call->callbackSite == CUPTI_API_EXIT);
    if (name && (strstr(name, "LaunchKernel") || strstr(name, "GraphLaunch")))
        atomic_store_explicit(&file->last_launch_id, call->correlationId, memory_order_relaxed);
    /* Not within the window of a program that jetmark stops itself. */
    else if (name && call->callbackSite == CUPTI_API_EXIT && domain == CUPTI_CB_DOMAIN_RUNTIME_API &&
             (strstr(name, "Synchronize") || strcmp(name, "cudaMemcpy") == 0) &&
             (!frames || frames->window_end_ns == FRAME_NEVER))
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

static bool map_file(void)
{
    char path[PATH_MAX];
    const char *folder = getenv(TRACE_FOLDER_VARIABLE);
    int fd = folder && snprintf(path, sizeof path, "%s/XXXXXX", folder) < PATH_MAX ? mkostemp(path, O_CLOEXEC)
                                                                                   : -1;
    if (fd < 0)
        return false;
    /* Space is claimed now, or a full disk would kill the program with SIGBUS later. */
    void *mapped = posix_fallocate(fd, 0, sizeof *file) == 0
                       ? mmap(NULL, sizeof *file, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0)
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
    if (file || !map_file())
        return 1;
    struct frame_file *frame_file = shared_frames_map(FRAME_FILE_VARIABLE);
    frames = frame_file ? &frame_file->header : NULL;
    frame_work_init(frames);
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
