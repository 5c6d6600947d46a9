#include "tracer/frame_ring.h"

#include "util/clock.h"

#include <stdbool.h>
#include <string.h>
#include <unistd.h>

enum {
    /* Threads take their places after they have seen room, so as many may do that at once. */
    SPARE_EVENTS = 1024,
    ROOM_POLL_US = 100
};

#define LONGEST_WAIT_NS (2 * NS_PER_S)

static bool has_room(const struct frame_header *header)
{
    uint64_t read = header->events_read;
    return header->events_begun - read < FRAME_RING_EVENTS - SPARE_EVENTS;
}

/* Only a program with millions of frames a second fills the ring, unless jetmark has stopped reading. */
static bool wait_for_room(struct frame_header *header)
{
    int64_t give_up_ns = clock_now_ns() + LONGEST_WAIT_NS;
    while (!has_room(header) && !header->overflowed) {
        if (clock_now_ns() > give_up_ns)
            header->overflowed = 1;
        usleep(ROOM_POLL_US);
    }
    return !header->overflowed;
}

/* The tracer counts the GPU's work between the end of the window's first frame and that of its last. */
static void note_span(struct frame_header *header, const struct frame_event *frame)
{
    if (frame->end_ns < header->window_start_ns || frame->end_ns > header->window_end_ns)
        return;
    int64_t unset_ns = 0;
    bool opens =
        !header->opened_ns && atomic_compare_exchange_strong(&header->opened_ns, &unset_ns, frame->end_ns);
    if (opens || frame->is_first)
        return;
    int64_t last_ns = header->last_end_ns;
    while (frame->end_ns > last_ns &&
           !atomic_compare_exchange_weak(&header->last_end_ns, &last_ns, frame->end_ns)) {
    }
}

void frame_ring_put(struct frame_file *file, const struct frame_event *frame)
{
    struct frame_header *header = &file->header;
    note_span(header, frame);
    if (!has_room(header) && !wait_for_room(header))
        return;
    uint64_t index = atomic_fetch_add(&header->events_begun, 1);
    struct frame_event *place = &file->ring[index % FRAME_RING_EVENTS];
    place->start_ns = frame->start_ns;
    place->end_ns = frame->end_ns;
    place->payload = frame->payload;
    place->process_id = frame->process_id;
    place->launch_count = frame->launch_count;
    place->thread_id = frame->thread_id;
    place->is_first = frame->is_first;
    memcpy(place->name, frame->name, sizeof place->name);
    atomic_store_explicit(&place->number, index + 1, memory_order_release);
}
