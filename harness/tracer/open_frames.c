#include "tracer/open_frames.h"

#include "protocol/trace_file.h"
#include "tracer/frame_mark.h"
#include "tracer/frame_ring.h"
#include "util/clock.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    MOST_PUSHED_FRAMES = 32,
    MOST_STARTED_FRAMES = 4096,
    PLACES_TRIED = 8,
    MARK_COUNT = 4096
};

#define NO_FRAME_ID UINT64_MAX

struct mark_reference {
    struct frame_mark *mark; /* NULL if there is none */
    uint64_t serial;
};

struct open_frame {
    struct frame_event event;
    struct mark_reference mark;
};

struct thread {
    uint32_t id;
    struct mark_reference mark; /* of the frame that its launches belong to */
    int depths[MOST_DOMAINS];
    int pushed_count;
    struct pushed_frame {
        int domain;
        int depth;
        struct open_frame frame;
    } pushed[MOST_PUSHED_FRAMES];
};

static struct frame_file *file;
static bool is_traced;
static atomic_bool had_first_frame;

static struct started_frame {
    _Atomic uint64_t id; /* 0 for a free place */
    struct open_frame frame;
} started[MOST_STARTED_FRAMES];
static _Atomic uint64_t last_id;

static struct frame_mark marks[MARK_COUNT];
static _Atomic uint64_t last_serial;

/* On Arm before glibc 2.32, thread-local data of a dlopened library comes out of a reserve that others need.
 */
static pthread_key_t thread_key;

/* NULL if there is no memory for it. */
static struct thread *own_thread(void)
{
    struct thread *thread = pthread_getspecific(thread_key);
    if (thread)
        return thread;
    thread = calloc(1, sizeof *thread);
    if (thread) {
        thread->id = (uint32_t)syscall(SYS_gettid);
        pthread_setspecific(thread_key, thread);
    }
    return thread;
}

static bool is_open(struct mark_reference reference)
{
    return reference.mark && reference.mark->serial == reference.serial && !reference.mark->end_ns;
}

struct frame_mark *jetmark_open_frame(void)
{
    const struct thread *thread = is_traced ? pthread_getspecific(thread_key) : NULL;
    return thread && is_open(thread->mark) ? thread->mark.mark : NULL;
}

static struct mark_reference new_mark(int64_t start_ns)
{
    uint64_t serial = ++last_serial;
    struct frame_mark *mark = &marks[serial % MARK_COUNT];
    mark->serial = serial;
    mark->start_ns = start_ns;
    mark->end_ns = 0;
    mark->has_work = false;
    mark->owes_a_wait = false;
    mark->is_outlasted = false;
    return (struct mark_reference){mark, serial};
}

static void begin(struct open_frame *frame, struct thread *thread, const char *name)
{
    size_t length = strlen(name);
    size_t kept = length < FRAME_NAME_BYTES ? length : FRAME_NAME_BYTES - 1;
    memcpy(frame->event.name, name + length - kept, kept + 1);
    frame->event.thread_id = thread->id;
    frame->mark = (struct mark_reference){0};
    if (!file->header.matched)
        file->header.matched = 1;
    frame->event.start_ns = clock_now_ns();
    /* Work that is launched in nested frames is the outermost one's to wait for. */
    if (is_traced && !thread->pushed_count)
        frame->mark = thread->mark = new_mark(frame->event.start_ns);
}

static void finish(struct open_frame *frame)
{
    frame->event.end_ns = clock_now_ns();
    frame->event.is_first = !had_first_frame && !atomic_exchange(&had_first_frame, true);
    if (is_open(frame->mark))
        frame->mark.mark->end_ns = frame->event.end_ns;
    frame_ring_put(file, &frame->event);
}

static bool differ_only_in_numbers(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, "0123456789");
        b += strspn(b, "0123456789");
        if (*a != *b || !*a)
            return *a == *b;
    }
}

/* A range inside a frame of its own name is a part of that frame. */
static bool is_inside_namesake(const struct thread *thread, const char *name)
{
    for (int i = 0; i < thread->pushed_count; i++)
        if (differ_only_in_numbers(thread->pushed[i].frame.event.name, name))
            return true;
    return false;
}

int open_frames_push(int domain, const char *name)
{
    struct thread *thread = own_thread();
    if (!thread)
        return -1;
    int depth = thread->depths[domain]++;
    if (!name || thread->pushed_count == MOST_PUSHED_FRAMES || is_inside_namesake(thread, name))
        return depth;
    struct pushed_frame *pushed = &thread->pushed[thread->pushed_count];
    pushed->domain = domain;
    pushed->depth = depth;
    begin(&pushed->frame, thread, name);
    thread->pushed_count++;
    return depth;
}

int open_frames_pop(int domain)
{
    struct thread *thread = own_thread();
    if (!thread || !thread->depths[domain])
        return -1;
    int depth = --thread->depths[domain];
    for (int i = thread->pushed_count - 1; i >= 0; i--) {
        struct pushed_frame *pushed = &thread->pushed[i];
        if (pushed->domain != domain || pushed->depth != depth)
            continue;
        finish(&pushed->frame);
        thread->pushed_count--;
        if (i < thread->pushed_count)
            *pushed = thread->pushed[thread->pushed_count];
        break;
    }
    return depth;
}

/* A pipeline that drops frames leaves their ranges open for good, so in the end such a place is taken over.
 */
static uint64_t next_id(void)
{
    uint64_t id = ++last_id;
    for (int tried = 1; tried < PLACES_TRIED && started[id % MOST_STARTED_FRAMES].id; tried++)
        id = ++last_id;
    return id;
}

uint64_t open_frames_start(const char *name)
{
    struct thread *thread = name ? own_thread() : NULL;
    if (!thread || is_inside_namesake(thread, name))
        return NO_FRAME_ID;
    uint64_t id = next_id();
    struct started_frame *place = &started[id % MOST_STARTED_FRAMES];
    atomic_store_explicit(&place->id, id, memory_order_relaxed);
    begin(&place->frame, thread, name);
    return id;
}

void open_frames_end(uint64_t id)
{
    struct started_frame *place = &started[id % MOST_STARTED_FRAMES];
    if (!id || place->id != id)
        return;
    finish(&place->frame);
    atomic_store_explicit(&place->id, 0, memory_order_release);
}

/* The ranges that are open belong to the parent, and the child's first frame has a start-up of its own. */
static void forget_parent(void)
{
    struct thread *thread = pthread_getspecific(thread_key);
    if (thread) {
        thread->pushed_count = 0;
        thread->id = (uint32_t)syscall(SYS_gettid);
    }
    had_first_frame = false;
}

void open_frames_init(struct frame_file *shared_file)
{
    file = shared_file;
    pthread_key_create(&thread_key, free);
    pthread_atfork(NULL, NULL, forget_parent);
    is_traced = getenv(TRACE_FOLDER_VARIABLE) != NULL;
}
