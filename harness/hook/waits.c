#include "hook/waits.h"

#include "protocol/wait_file.h"
#include "tracer/frame_ring.h"
#include "tracer/shared_frames.h"
#include "util/clock.h"

#include <errno.h>
#include <pthread.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <unistd.h>

/*
 * What a thread has queued since its last wait. Only the first and the last kernel are kept, since those
 * between may vary with the data.
 */
struct queued_work {
    uintptr_t first_kernel;
    uintptr_t last_kernel;
    unsigned copy_kinds; /* a bit for each enum call_kind */
};

static struct frame_file *_Atomic file;
static uint32_t process_id;
static _Atomic uint32_t launch_count;
static _Thread_local struct queued_work queued;
static _Thread_local uint32_t thread_id;

static void take_new_ids(void)
{
    process_id = (uint32_t)getpid();
    thread_id = 0;
}

static void map_file(void)
{
    int programs_errno = errno;
    take_new_ids();
    pthread_atfork(NULL, NULL, take_new_ids);
    file = shared_frames_map(WAIT_FILE_VARIABLE);
    errno = programs_errno;
}

void waits_attach(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, map_file);
}

/* It is not until jetmark knows when to measure, which with --ready is once the program says so. */
static bool is_wanted(void)
{
    const struct frame_file *mapped = file;
    return mapped && mapped->header.window_start_ns != FRAME_NEVER;
}

void waits_note_launch(uintptr_t kernel)
{
    if (!is_wanted())
        return;
    if (!queued.first_kernel)
        queued.first_kernel = kernel;
    queued.last_kernel = kernel;
    atomic_fetch_add_explicit(&launch_count, 1, memory_order_relaxed);
}

void waits_note_copy(enum call_kind kind)
{
    queued.copy_kinds |= 1U << kind;
}

int64_t waits_begin(void)
{
    return is_wanted() ? clock_now_ns() : 0;
}

static uint64_t mixed(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ (hash >> 32);
}

void waits_end(enum call_kind kind, int64_t start_ns)
{
    struct queued_work work = queued;
    queued = (struct queued_work){0};
    if (!start_ns)
        return;
    struct frame_event wait = {.start_ns = start_ns, .end_ns = clock_now_ns(), .process_id = process_id};
    if (!thread_id)
        thread_id = (uint32_t)syscall(SYS_gettid);
    wait.thread_id = thread_id;
    wait.launch_count = launch_count;
    wait.payload = mixed(mixed(mixed(mixed(0, kind), work.copy_kinds), work.first_kernel), work.last_kernel);
    frame_ring_put(file, &wait);
}
