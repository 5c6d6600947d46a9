#include "tracer/event_log.h"

#include "util/clock.h"

#include <stdio.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Reading a thread's CPU time takes a system call, so it is done only after this long in a call or outside.
 */
#define LONG_NS (200 * NS_PER_US)
#define LONG_WAIT_NS (20 * NS_PER_US)

enum {
    /* Fewer queries in a row are a look at the GPU's progress, and no wait for it. */
    FEWEST_POLLS = 8
};

struct thread_state {
    uint32_t id;
    struct trace_event open; /* the outermost call in progress, if its kind is set */
    bool open_is_of_runtime;
    struct trace_event polling; /* the queries so far, as one call */
    unsigned poll_count;
    int64_t last_end_ns;
    int64_t off_cpu_ns; /* the clock less the thread's CPU time, when that was last read; or 0 */
    long sleep_count;   /* likewise */
};

static struct trace_events *events;
static const struct frame_header *frames;

static _Thread_local struct thread_state thread;

void event_log_start(struct trace_events *shared_events, const struct frame_header *shared_frames)
{
    frames = shared_frames;
    events = shared_events;
}

void event_log_add(struct trace_event event)
{
    if (!events || event.start_ns > frames->window_end_ns)
        return;
    uint64_t index = atomic_fetch_add_explicit(&events->count, 1, memory_order_relaxed);
    events->ring[index % TRACE_RING_EVENTS] = event;
}

/* How long the thread has slept since this was last asked. One that only waited for a core has not. */
static int64_t take_time_asleep(int64_t now_ns)
{
    struct timespec used;
    struct rusage usage;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    getrusage(RUSAGE_THREAD, &usage);
    int64_t off_cpu_ns = now_ns - (used.tv_sec * NS_PER_S + used.tv_nsec);
    bool has_slept = thread.off_cpu_ns && usage.ru_nvcsw != thread.sleep_count;
    int64_t asleep_ns = has_slept ? off_cpu_ns - thread.off_cpu_ns : 0;
    thread.off_cpu_ns = off_cpu_ns;
    thread.sleep_count = usage.ru_nvcsw;
    return asleep_ns;
}

void event_log_enter(struct api_call call)
{
    if (!events)
        return;
    if (!*events->functions[call.function])
        snprintf(events->functions[call.function], TRACE_FUNCTION_NAME_BYTES, "%s", call.name);
    bool is_runtimes_own = thread.open.kind && thread.open_is_of_runtime && !call.is_of_runtime;
    if (is_runtimes_own)
        return;
    if (!thread.id)
        thread.id = (uint32_t)syscall(SYS_gettid);
    thread.open = (struct trace_event){.start_ns = clock_now_ns(),
                                       .correlation_id = call.correlation_id,
                                       .lane = thread.id,
                                       .name = call.function,
                                       .kind = EVENT_CALL};
    thread.open_is_of_runtime = call.is_of_runtime;
    if (thread.open.start_ns - thread.last_end_ns > LONG_NS)
        thread.open.asleep_ns = take_time_asleep(thread.open.start_ns);
}

/* A lone query is kept only for the sleep before it, and as a call that takes no time. */
static void end_polling(void)
{
    bool was_a_wait = thread.poll_count >= FEWEST_POLLS;
    if (!was_a_wait)
        thread.polling.end_ns = thread.polling.start_ns;
    if (was_a_wait || (thread.poll_count && thread.polling.asleep_ns))
        event_log_add(thread.polling);
    thread.poll_count = 0;
}

static void add_poll(struct trace_event query)
{
    if (query.start_ns - thread.polling.end_ns > LONG_NS)
        end_polling();
    if (!thread.poll_count)
        thread.polling = query;
    thread.polling.end_ns = query.end_ns;
    thread.poll_count++;
}

void event_log_return(struct api_call call)
{
    if (!thread.open.kind || thread.open.name != call.function)
        return;
    struct trace_event event = thread.open;
    thread.open.kind = EVENT_UNWRITTEN;
    event.end_ns = clock_now_ns();
    thread.last_end_ns = event.end_ns;
    /* What it slept within the call is no sleep before the next. */
    bool may_sleep = call.kind == CUDA_CALL_WAIT || call.kind == CUDA_CALL_BLOCKING_COPY;
    if (event.end_ns - event.start_ns > (may_sleep ? LONG_WAIT_NS : LONG_NS))
        take_time_asleep(event.end_ns);

    if (call.kind == CUDA_CALL_POLL) {
        add_poll(event);
        return;
    }
    end_polling();
    event_log_add(event);
}
