#include "program/frame_channel.h"

#include "program/ring_reader.h"
#include "util/paths.h"
#include "util/text.h"

enum {
    MOST_LISTED_NAMES = 20
};

struct frame_channel {
    struct frame_source source;
    const struct program *program;
    struct ring_reader *ring;
    struct frame_tally *tally;
};

static void take_event(const struct frame_event *event, void *context)
{
    const struct frame_channel *channel = context;
    frame_tally_add(channel->tally, event);
}

static char **extend_environment(struct frame_source *source, char **environment)
{
    const struct frame_channel *channel = (const struct frame_channel *)source;
    if (channel->program->frame) {
        g_autofree char *library = paths_helper(FRAME_LIBRARY);
        environment = g_environ_setenv(environment, FRAME_LIBRARY_VARIABLE, library, TRUE);
    }
    return g_environ_setenv(environment, FRAME_FILE_VARIABLE, ring_reader_path(channel->ring), TRUE);
}

static void set_window(struct frame_source *source, int64_t start_ns, int64_t end_ns)
{
    struct frame_channel *channel = (struct frame_channel *)source;
    ring_reader_lock(channel->ring);
    frame_tally_set_window(channel->tally, start_ns, end_ns);
    ring_reader_unlock(channel->ring);
    ring_reader_set_window(channel->ring, start_ns, end_ns);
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
    const char *loss = ring_reader_outcome(channel->ring, &header);
    if (loss)
        return (struct frames){.failure = g_strdup(loss)};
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
    ring_reader_stop(channel->ring);
    if (channel->program->frame)
        *frames = frames_in(channel, due);
    ring_reader_free(channel->ring);
    frame_tally_free(channel->tally);
    g_free(channel);
}

struct frame_source *frame_channel_open(const struct program *program, GError **error)
{
    struct frame_header header = {0};
    if (program->frame)
        g_strlcpy(header.pattern, program->frame, sizeof header.pattern);
    struct frame_channel *channel = g_new(struct frame_channel, 1);
    *channel = (struct frame_channel){
        .source = {.extend_environment = extend_environment, .set_window = set_window, .finish = finish},
        .program = program,
        .tally = frame_tally_new(program->frame, program->deadline_ns)};
    channel->ring = ring_reader_open(&header, program->frame ? take_event : NULL, channel, error);
    if (channel->ring)
        return &channel->source;
    frame_tally_free(channel->tally);
    g_free(channel);
    return NULL;
}
