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
    uint32_t roles;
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
static struct frame_file *stage_file;
static bool is_traced;
static _Atomic uint32_t ended_roles;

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

static bool is_inside_a_frame(const struct thread *thread)
{
    for (int i = 0; i < thread->pushed_count; i++)
        if (thread->pushed[i].frame.roles & ROLE_FRAME)
            return true;
    return false;
}

static void note_begun(uint32_t roles)
{
    if ((roles & ROLE_FRAME) && !file->header.matched)
        file->header.matched = 1;
    uint32_t stage_set = roles & ROLES_OF_STAGES;
    if (stage_set && (stage_set & ~stage_file->header.matched))
        stage_file->header.matched |= stage_set;
}

static void begin(struct open_frame *frame, struct thread *thread, const struct range *range, uint32_t roles)
{
    size_t length = strlen(range->name);
    size_t kept = length < FRAME_NAME_BYTES ? length : FRAME_NAME_BYTES - 1;
    memcpy(frame->event.name, range->name + length - kept, kept + 1);
    frame->event.thread_id = thread->id;
    frame->event.payload = range->frame_number;
    frame->event.stage_set = roles & ROLES_OF_STAGES;
    frame->roles = roles;
    frame->mark = (struct mark_reference){0};
    note_begun(roles);
    frame->event.start_ns = clock_now_ns();
    /* Work that is launched in nested frames is the outermost one's to wait for. */
    if (is_traced && (roles & ROLE_FRAME) && !is_inside_a_frame(thread))
        frame->mark = thread->mark = new_mark(frame->event.start_ns);
}

static void hand_over(struct frame_file *to, struct frame_event *event, uint32_t roles)
{
    event->is_first = !(ended_roles & roles) && !(atomic_fetch_or(&ended_roles, roles) & roles);
    frame_ring_put(to, event);
}

static void finish(struct open_frame *frame)
{
    frame->event.end_ns = clock_now_ns();
    if (is_open(frame->mark))
        frame->mark.mark->end_ns = frame->event.end_ns;
    if (frame->roles & ROLE_FRAME)
        hand_over(file, &frame->event, ROLE_FRAME);
    if (frame->event.stage_set)
        hand_over(stage_file, &frame->event, frame->event.stage_set);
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

/* A range inside a frame of its own name is a part of that frame, and one inside its own stage a part of
 * that. */
static uint32_t own_roles(const struct thread *thread, const struct range *range)
{
    uint32_t roles = range->roles;
    for (int i = 0; i < thread->pushed_count; i++) {
        const struct open_frame *outer = &thread->pushed[i].frame;
        roles &= ~(outer->roles & ROLES_OF_STAGES);
        if ((roles & outer->roles & ROLE_FRAME) && differ_only_in_numbers(outer->event.name, range->name))
            roles &= ~ROLE_FRAME;
    }
    return roles;
}

int open_frames_push(int domain, const struct range *range)
{
    struct thread *thread = own_thread();
    if (!thread)
        return -1;
    int depth = thread->depths[domain]++;
    uint32_t roles = range ? own_roles(thread, range) : 0;
    if (!roles || thread->pushed_count == MOST_PUSHED_FRAMES)
        return depth;
    struct pushed_frame *pushed = &thread->pushed[thread->pushed_count];
    pushed->domain = domain;
    pushed->depth = depth;
    begin(&pushed->frame, thread, range, roles);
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

uint64_t open_frames_start(const struct range *range)
{
    struct thread *thread = range ? own_thread() : NULL;
    uint32_t roles = thread ? own_roles(thread, range) : 0;
    if (!roles)
        return NO_FRAME_ID;
    uint64_t id = next_id();
    struct started_frame *place = &started[id % MOST_STARTED_FRAMES];
    atomic_store_explicit(&place->id, id, memory_order_relaxed);
    begin(&place->frame, thread, range, roles);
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
    ended_roles = 0;
}

void open_frames_init(struct frame_file *file_of_frames, struct frame_file *file_of_stages)
{
    file = file_of_frames;
    stage_file = file_of_stages;
    pthread_key_create(&thread_key, free);
    pthread_atfork(NULL, NULL, forget_parent);
    is_traced = getenv(TRACE_FOLDER_VARIABLE) != NULL;
}
