/* The program can write to the file, and could cut it short under a mapping; so here it is never mapped. */
#include "program/frame_channel.h"

#include "util/clock.h"
#include "util/error.h"
#include "util/paths.h"
#include "util/text.h"
#include "util/user.h"

#include <errno.h>
#include <pthread.h>
#include <stddef.h>
#include <unistd.h>

enum {
    BATCH_EVENTS = 1024,
    MOST_LISTED_NAMES = 20,
    /* The ring lasts longer than the first at a million frames a second; beyond that the second is needed. */
    USUAL_POLL_US = 10000,
    HURRIED_POLL_US = 100
};

/* A process that is killed as it writes a frame leaves its place in the ring unfinished for good. */
#define UNFINISHED_PATIENCE_NS (500 * NS_PER_MS)

struct frame_channel {
    struct frame_source source;
    const struct program *program;
    int fd;
    char *path;
    pthread_t thread;
    bool has_thread;
    GMutex mutex; /* over all below */
    GCond wake;
    bool is_closing;
    struct frame_tally *tally;
    uint64_t events_read;
    int64_t stuck_since_ns; /* 0 unless the next event has been found unfinished */
    struct frame_event batch[BATCH_EVENTS];
};

static bool read_at(const struct frame_channel *channel, void *bytes, size_t size_bytes, size_t offset)
{
    return pread(channel->fd, bytes, size_bytes, (off_t)offset) == (ssize_t)size_bytes;
}

static bool write_at(const struct frame_channel *channel, const void *bytes, size_t size_bytes, size_t offset)
{
    return pwrite(channel->fd, bytes, size_bytes, (off_t)offset) == (ssize_t)size_bytes;
}

/* Fills the batch, and returns how many of the next `wanted` events are finished. */
static size_t read_finished(struct frame_channel *channel, size_t wanted)
{
    size_t place = channel->events_read % FRAME_RING_EVENTS;
    size_t offset = offsetof(struct frame_file, ring) + place * sizeof(struct frame_event);
    wanted = MIN(wanted, FRAME_RING_EVENTS - place);
    if (!read_at(channel, channel->batch, wanted * sizeof(struct frame_event), offset))
        return 0;
    size_t count = 0;
    while (count < wanted && channel->batch[count].number == channel->events_read + count + 1)
        count++;
    /* One copy may take an event's times from before they were written, and its number from after. */
    atomic_thread_fence(memory_order_acquire);
    return read_at(channel, channel->batch, count * sizeof(struct frame_event), offset) ? count : 0;
}

static bool is_stuck_for_good(struct frame_channel *channel)
{
    if (!channel->stuck_since_ns)
        channel->stuck_since_ns = clock_now_ns();
    return channel->is_closing || clock_now_ns() - channel->stuck_since_ns > UNFINISHED_PATIENCE_NS;
}

/* Returns how many places of the ring it freed. */
static size_t read_batch(struct frame_channel *channel)
{
    uint64_t begun;
    if (!read_at(channel, &begun, sizeof begun, offsetof(struct frame_header, events_begun)))
        return 0;
    uint64_t unread = begun - channel->events_read;
    if (!unread || unread > FRAME_RING_EVENTS)
        return 0;
    size_t count = read_finished(channel, MIN(unread, BATCH_EVENTS));
    for (size_t i = 0; i < count; i++) {
        struct frame_event *event = &channel->batch[i];
        event->name[FRAME_NAME_BYTES - 1] = '\0';
        if (event->start_ns > 0 && event->end_ns >= event->start_ns)
            frame_tally_add(channel->tally, event);
    }
    if (!count && !is_stuck_for_good(channel))
        return 0;
    size_t freed = MAX(count, 1);
    channel->stuck_since_ns = 0;
    channel->events_read += freed;
    write_at(channel, &channel->events_read, sizeof channel->events_read,
             offsetof(struct frame_header, events_read));
    return freed;
}

static void *keep_reading(void *data)
{
    struct frame_channel *channel = data;
    int64_t hurry_until_ns = 0;
    g_mutex_lock(&channel->mutex);
    while (!channel->is_closing) {
        bool was_full = read_batch(channel) == BATCH_EVENTS;
        if (was_full)
            hurry_until_ns = clock_now_ns() + USUAL_POLL_US * NS_PER_US;
        gint64 wait_us = clock_now_ns() < hurry_until_ns ? HURRIED_POLL_US : USUAL_POLL_US;
        g_cond_wait_until(&channel->wake, &channel->mutex, g_get_monotonic_time() + (was_full ? 0 : wait_us));
    }
    while (read_batch(channel)) {
    }
    g_mutex_unlock(&channel->mutex);
    return NULL;
}

static void stop_reading(struct frame_channel *channel)
{
    g_mutex_lock(&channel->mutex);
    channel->is_closing = true;
    g_cond_signal(&channel->wake);
    g_mutex_unlock(&channel->mutex);
    if (channel->has_thread)
        pthread_join(channel->thread, NULL);
}

static void channel_free(struct frame_channel *channel)
{
    if (channel->fd >= 0) {
        close(channel->fd);
        unlink(channel->path);
    }
    g_free(channel->path);
    frame_tally_free(channel->tally);
    g_mutex_clear(&channel->mutex);
    g_cond_clear(&channel->wake);
    g_free(channel);
}

/* All of it is written now, or a full disk would kill the program with SIGBUS later. */
static bool make_file(struct frame_channel *channel)
{
    g_autofree struct frame_file *file = g_new0(struct frame_file, 1);
    file->header.window_start_ns = FRAME_NEVER;
    file->header.window_end_ns = FRAME_NEVER;
    if (channel->program->frame)
        g_strlcpy(file->header.pattern, channel->program->frame, sizeof file->header.pattern);
    channel->fd = g_file_open_tmp("jetmark-frames-XXXXXX", &channel->path, NULL);
    if (channel->fd < 0 || !write_at(channel, file, sizeof *file, 0))
        return false;
    struct user user;
    return !user_behind_sudo(&user) || fchown(channel->fd, user.uid, user.gid) == 0;
}

static char **extend_environment(struct frame_source *source, char **environment)
{
    const struct frame_channel *channel = (const struct frame_channel *)source;
    if (channel->program->frame) {
        g_autofree char *library = paths_helper(FRAME_LIBRARY);
        environment = g_environ_setenv(environment, FRAME_LIBRARY_VARIABLE, library, TRUE);
    }
    return g_environ_setenv(environment, FRAME_FILE_VARIABLE, channel->path, TRUE);
}

static void set_window(struct frame_source *source, int64_t start_ns, int64_t end_ns)
{
    struct frame_channel *channel = (struct frame_channel *)source;
    g_mutex_lock(&channel->mutex);
    channel->tally->window_start_ns = start_ns;
    channel->tally->window_end_ns = end_ns;
    g_mutex_unlock(&channel->mutex);
    const int64_t window_ns[] = {start_ns, end_ns};
    if (!write_at(channel, window_ns, sizeof window_ns, offsetof(struct frame_header, window_start_ns)))
        notice("cannot tell the program when to measure: %s", g_strerror(errno));
}

static char *why_no_frame_ended(struct frame_header *header, const char *pattern)
{
    if (header->matched)
        return g_strdup_printf("a range '%s' began but never ended; pop it in the thread that pushed it",
                               pattern);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (int i = 0; i < FRAME_SEEN_NAMES && header->seen[i].hash; i++) {
        header->seen[i].name[sizeof header->seen[i].name - 1] = '\0';
        g_ptr_array_add(names, header->seen[i].name);
    }
    g_autofree char *list = text_join(names, "', '", MOST_LISTED_NAMES);
    if (names->len)
        return g_strdup_printf("no NVTX range is called '%s'; give --frame one of those seen: '%s'", pattern,
                               list);
    return g_strdup("no NVTX range was seen; mark each frame with one, and see that the program keeps its "
                    "environment and that its user can read " FRAME_LIBRARY);
}

static struct frames frames_in(struct frame_channel *channel, struct due_time due)
{
    struct frame_header header;
    bool is_whole = lseek(channel->fd, 0, SEEK_END) == sizeof(struct frame_file);
    if (!is_whole || !read_at(channel, &header, sizeof header, 0))
        return (struct frames){.failure = g_strdup("the program cut jetmark's file of frames short")};
    if (header.overflowed)
        return (struct frames){
            .failure = g_strdup("jetmark was held up and lost frames; measure again on a quiet board")};
    frame_tally_settle(channel->tally);
    if (!channel->tally->kinds->len)
        return (struct frames){.failure = why_no_frame_ended(&header, channel->program->frame)};
    struct frames frames = frames_of_tally(channel->tally, channel->program->frame, due);
    frames.waits = (struct wait_counts){header.waits.with_work, header.waits.unwaited, header.waits.outlasted,
                                        (double)header.waits.work_ns};
    return frames;
}

static void finish(struct frame_source *source, struct due_time due, struct frames *frames)
{
    struct frame_channel *channel = (struct frame_channel *)source;
    stop_reading(channel);
    if (channel->program->frame)
        *frames = frames_in(channel, due);
    channel_free(channel);
}

struct frame_source *frame_channel_open(const struct program *program, GError **error)
{
    struct frame_channel *channel = g_new0(struct frame_channel, 1);
    channel->source = (struct frame_source){
        .extend_environment = extend_environment, .set_window = set_window, .finish = finish};
    channel->program = program;
    channel->tally = frame_tally_new(program->frame, program->deadline_ns);
    g_mutex_init(&channel->mutex);
    g_cond_init(&channel->wake);
    if (!make_file(channel)) {
        error_set(error, EXIT_INCOMPLETE, "cannot write a file in %s; free some space there, or set TMPDIR",
                  g_get_tmp_dir());
        channel_free(channel);
        return NULL;
    }
    channel->has_thread =
        program->frame && pthread_create(&channel->thread, NULL, keep_reading, channel) == 0;
    if (program->frame && !channel->has_thread) {
        error_set(error, EXIT_INCOMPLETE, "cannot start the thread that reads the frames; free some memory");
        channel_free(channel);
        return NULL;
    }
    return &channel->source;
}
