#include "tracer/frame_work.h"

#include "tracer/frame_mark.h"
#include "util/clock.h"

#include <dlfcn.h>
#include <stdlib.h>

enum {
    /* Every call takes an id, and a record comes some tens of milliseconds after its call. */
    LAUNCH_COUNT = 1 << 16
};

/*
 * By how much work may end after its frame. CUPTI's times and the host's agree to some microseconds, and a
 * frame may well end by clearing a buffer for the next, which takes a traced program some tens.
 */
#define MOST_OVERHANG_SHARE 0.05
#define UNWAITED_OVERHANG_NS (100 * NS_PER_US)
#define WAITED_OVERHANG_NS (200 * NS_PER_US)

static struct launch {
    _Atomic uint32_t correlation_id;
    struct frame_mark *mark;
    uint64_t serial;
} launches[LAUNCH_COUNT];

static struct frame_header *header;
static struct frame_mark *(*open_frame)(void);

void frame_work_init(struct frame_header *shared_header)
{
    const char *path = getenv(FRAME_LIBRARY_VARIABLE);
    void *library = shared_header && *shared_header->pattern && path ? dlopen(path, RTLD_LAZY) : NULL;
    header = shared_header;
    if (library)
        *(void **)&open_frame = dlsym(library, OPEN_FRAME_SYMBOL);
}

static bool gives_work(enum cuda_call call)
{
    return call == CUDA_CALL_LAUNCH || call == CUDA_CALL_LAUNCH_GRAPH || call == CUDA_CALL_QUEUE_COPY ||
           call == CUDA_CALL_BLOCKING_COPY;
}

/* A query that is polled is a wait too. */
static bool may_wait(enum cuda_call call)
{
    return call == CUDA_CALL_WAIT || call == CUDA_CALL_BLOCKING_COPY || call == CUDA_CALL_POLL;
}

static void note_launch(struct frame_mark *mark, uint32_t correlation_id)
{
    struct launch *launch = &launches[correlation_id % LAUNCH_COUNT];
    launch->mark = mark;
    launch->serial = mark->serial;
    launch->correlation_id = correlation_id;
    if (!atomic_exchange(&mark->has_work, true))
        header->waits.with_work++;
    if (!atomic_exchange(&mark->owes_a_wait, true))
        header->waits.unwaited++;
}

void frame_work_note_call(enum cuda_call call, uint32_t correlation_id, bool is_return)
{
    struct frame_mark *mark = open_frame ? open_frame() : NULL;
    if (!mark || !header->opened_ns || mark->start_ns > header->window_end_ns)
        return;
    if (!is_return && gives_work(call))
        note_launch(mark, correlation_id);
    else if (is_return && may_wait(call) && atomic_exchange(&mark->owes_a_wait, false))
        header->waits.unwaited--;
}

void frame_work_note_record(uint32_t correlation_id, int64_t start_ns, int64_t end_ns)
{
    const struct launch *launch = &launches[correlation_id % LAUNCH_COUNT];
    struct frame_mark *mark = launch->correlation_id == correlation_id ? launch->mark : NULL;
    if (!mark || mark->serial != launch->serial)
        return;
    header->waits.work_ns += (uint64_t)(end_ns - start_ns);
    int64_t frame_end_ns = mark->end_ns;
    if (!frame_end_ns)
        return;
    int64_t least_ns = mark->owes_a_wait ? UNWAITED_OVERHANG_NS : WAITED_OVERHANG_NS;
    int64_t overhang_ns = end_ns - frame_end_ns;
    double frame_ns = (double)(frame_end_ns - mark->start_ns);
    bool outlasts = overhang_ns > least_ns && (double)overhang_ns > MOST_OVERHANG_SHARE * frame_ns;
    if (outlasts && !atomic_exchange(&mark->is_outlasted, true))
        header->waits.outlasted++;
}
