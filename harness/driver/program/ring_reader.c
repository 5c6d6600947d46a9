/* The program can write to the file, and could cut it short under a mapping; so here it is never mapped. */
#include "program/ring_reader.h"

#include "util/clock.h"
#include "util/error.h"
#include "util/user.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

enum {
    BATCH_EVENTS = 1024,
    /* The ring lasts longer than the first at a million frames a second; beyond that the second is needed. */
    USUAL_POLL_US = 10000,
    HURRIED_POLL_US = 100
};

/* A process that is killed as it writes a frame leaves its place in the ring unfinished for good. */
#define UNFINISHED_PATIENCE_NS (500 * NS_PER_MS)

struct ring_reader {
    ring_take *take;
    void *context;
    int fd;
    char *path;
    pthread_t thread;
    bool has_thread;
    GMutex mutex; /* over all below */
    GCond wake;
    bool is_closing;
    uint64_t events_read;
    int64_t stuck_since_ns; /* 0 unless the next event has been found unfinished */
    struct frame_event batch[BATCH_EVENTS];
};

static bool read_at(const struct ring_reader *reader, void *bytes, size_t size_bytes, size_t offset)
{
    return pread(reader->fd, bytes, size_bytes, (off_t)offset) == (ssize_t)size_bytes;
}

static bool write_at(const struct ring_reader *reader, const void *bytes, size_t size_bytes, size_t offset)
{
    return pwrite(reader->fd, bytes, size_bytes, (off_t)offset) == (ssize_t)size_bytes;
}

/* Fills the batch, and returns how many of the next `wanted` events are finished. */
static size_t read_finished(struct ring_reader *reader, size_t wanted)
{
    size_t place = reader->events_read % FRAME_RING_EVENTS;
    size_t offset = offsetof(struct frame_file, ring) + place * sizeof(struct frame_event);
    wanted = MIN(wanted, FRAME_RING_EVENTS - place);
    if (!read_at(reader, reader->batch, wanted * sizeof(struct frame_event), offset))
        return 0;
    size_t count = 0;
    while (count < wanted && reader->batch[count].number == reader->events_read + count + 1)
        count++;
    /* One copy may take an event's times from before they were written, and its number from after. */
    atomic_thread_fence(memory_order_acquire);
    return read_at(reader, reader->batch, count * sizeof(struct frame_event), offset) ? count : 0;
}

static bool is_stuck_for_good(struct ring_reader *reader)
{
    if (!reader->stuck_since_ns)
        reader->stuck_since_ns = clock_now_ns();
    return reader->is_closing || clock_now_ns() - reader->stuck_since_ns > UNFINISHED_PATIENCE_NS;
}

/* Returns how many places of the ring it freed. */
static size_t read_batch(struct ring_reader *reader)
{
    uint64_t begun;
    if (!read_at(reader, &begun, sizeof begun, offsetof(struct frame_header, events_begun)))
        return 0;
    uint64_t unread = begun - reader->events_read;
    if (!unread || unread > FRAME_RING_EVENTS)
        return 0;
    size_t count = read_finished(reader, MIN(unread, BATCH_EVENTS));
    for (size_t i = 0; i < count; i++) {
        struct frame_event *event = &reader->batch[i];
        event->name[FRAME_NAME_BYTES - 1] = '\0';
        if (event->start_ns > 0 && event->end_ns >= event->start_ns)
            reader->take(event, reader->context);
    }
    if (!count && !is_stuck_for_good(reader))
        return 0;
    size_t freed = MAX(count, 1);
    reader->stuck_since_ns = 0;
    reader->events_read += freed;
    write_at(reader, &reader->events_read, sizeof reader->events_read,
             offsetof(struct frame_header, events_read));
    return freed;
}

static void *keep_reading(void *data)
{
    struct ring_reader *reader = data;
    int64_t hurry_until_ns = 0;
    g_mutex_lock(&reader->mutex);
    while (!reader->is_closing) {
        bool was_full = read_batch(reader) == BATCH_EVENTS;
        if (was_full)
            hurry_until_ns = clock_now_ns() + USUAL_POLL_US * NS_PER_US;
        gint64 wait_us = clock_now_ns() < hurry_until_ns ? HURRIED_POLL_US : USUAL_POLL_US;
        g_cond_wait_until(&reader->wake, &reader->mutex, g_get_monotonic_time() + (was_full ? 0 : wait_us));
    }
    while (read_batch(reader)) {
    }
    g_mutex_unlock(&reader->mutex);
    return NULL;
}

void ring_reader_stop(struct ring_reader *reader)
{
    g_mutex_lock(&reader->mutex);
    reader->is_closing = true;
    g_cond_signal(&reader->wake);
    g_mutex_unlock(&reader->mutex);
    if (reader->has_thread)
        pthread_join(reader->thread, NULL);
    reader->has_thread = false;
}

void ring_reader_free(struct ring_reader *reader)
{
    ring_reader_stop(reader);
    if (reader->fd >= 0) {
        close(reader->fd);
        unlink(reader->path);
    }
    g_free(reader->path);
    g_mutex_clear(&reader->mutex);
    g_cond_clear(&reader->wake);
    g_free(reader);
}

/* All of it is written now, or a full disk would kill the program with SIGBUS later. */
static bool make_file(struct ring_reader *reader, const struct frame_header *header)
{
    g_autofree struct frame_file *file = g_new0(struct frame_file, 1);
    memcpy(&file->header, header, sizeof *header);
    file->header.window_start_ns = FRAME_NEVER;
    file->header.window_end_ns = FRAME_NEVER;
    reader->fd = g_file_open_tmp("jetmark-frames-XXXXXX", &reader->path, NULL);
    if (reader->fd < 0 || !write_at(reader, file, sizeof *file, 0))
        return false;
    struct user user;
    return !user_behind_sudo(&user) || fchown(reader->fd, user.uid, user.gid) == 0;
}

struct ring_reader *ring_reader_open(const struct frame_header *header, ring_take *take, void *context,
                                     GError **error)
{
    struct ring_reader *reader = g_new0(struct ring_reader, 1);
    reader->take = take;
    reader->context = context;
    g_mutex_init(&reader->mutex);
    g_cond_init(&reader->wake);
    if (!make_file(reader, header)) {
        error_set(error, EXIT_INCOMPLETE, "cannot write a file in %s; free some space there, or set TMPDIR",
                  g_get_tmp_dir());
        ring_reader_free(reader);
        return NULL;
    }
    reader->has_thread = take && pthread_create(&reader->thread, NULL, keep_reading, reader) == 0;
    if (take && !reader->has_thread) {
        error_set(error, EXIT_INCOMPLETE, "cannot start the thread that reads the frames; free some memory");
        ring_reader_free(reader);
        return NULL;
    }
    return reader;
}

const char *ring_reader_path(const struct ring_reader *reader)
{
    return reader->path;
}

void ring_reader_lock(struct ring_reader *reader)
{
    g_mutex_lock(&reader->mutex);
}

void ring_reader_unlock(struct ring_reader *reader)
{
    g_mutex_unlock(&reader->mutex);
}

void ring_reader_set_window(struct ring_reader *reader, int64_t start_ns, int64_t end_ns)
{
    const int64_t window_ns[] = {start_ns, end_ns};
    if (!write_at(reader, window_ns, sizeof window_ns, offsetof(struct frame_header, window_start_ns)))
        notice("cannot tell the program when to measure: %s", g_strerror(errno));
}

const char *ring_reader_outcome(const struct ring_reader *reader, struct frame_header *header)
{
    bool is_whole = lseek(reader->fd, 0, SEEK_END) == sizeof(struct frame_file);
    if (!is_whole || !read_at(reader, header, sizeof *header, 0))
        return "the program cut jetmark's file of frames short";
    return header->overflowed ? "jetmark was held up and lost frames; measure again on a quiet board" : NULL;
}
