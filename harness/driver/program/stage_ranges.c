#include "program/stage_ranges.h"

#include "program/journeys.h"
#include "program/ring_reader.h"
#include "program/stage_tally.h"
#include "util/paths.h"
#include "util/text.h"
#include "util/units.h"

enum {
    MOST_LISTED_NAMES = 20
};

struct stage_ranges {
    struct frame_source source;
    const struct program *program;
    struct ring_reader *ring;
    guint count;
    struct stage_tally stages[FRAME_MOST_STAGES];
    struct journeys *journeys;
    struct frame_tally *exits; /* the periods of the last stage; it also holds the window */
    int64_t previous_exit_ns;
    uint32_t ended_set; /* the stages of which any range has ended */
    char *ambiguity;    /* NULL unless a range matches two globs */
};

static void note_ambiguity(struct stage_ranges *ranges, const char *name, int place, int other_place)
{
    if (ranges->ambiguity)
        return;
    g_autofree char *shown = text_one_line(name);
    ranges->ambiguity =
        g_strdup_printf("the range '%s' matches both the stages '%s' and '%s'; give --stage narrower globs",
                        shown, ranges->program->stages[place], ranges->program->stages[other_place]);
}

static void take_event(const struct frame_event *event, void *context)
{
    struct stage_ranges *ranges = context;
    uint32_t stage_set = event->stage_set & ((1U << ranges->count) - 1);
    if (!stage_set)
        return;
    guint place = (guint)g_bit_nth_lsf(stage_set, -1);
    if (stage_set != 1U << place)
        note_ambiguity(ranges, event->name, (int)place, g_bit_nth_lsf(stage_set, (int)place));
    ranges->ended_set |= stage_set;
    journeys_add(ranges->journeys, place, event);
    if (place == ranges->count - 1)
        frame_tally_add_end(ranges->exits, ranges->program->stages[place], &ranges->previous_exit_ns,
                            event->end_ns);
    if (event->end_ns < ranges->exits->window_start_ns || event->end_ns > ranges->exits->window_end_ns)
        return;
    for (guint i = 0; i < ranges->count; i++) {
        if (i == place)
            stage_tally_add(&ranges->stages[i], event);
        else
            stage_tally_note_other(&ranges->stages[i], event);
    }
}

static char **extend_environment(struct frame_source *source, char **environment)
{
    const struct stage_ranges *ranges = (const struct stage_ranges *)source;
    g_autofree char *library = paths_helper(FRAME_LIBRARY);
    environment = g_environ_setenv(environment, FRAME_LIBRARY_VARIABLE, library, TRUE);
    return g_environ_setenv(environment, STAGE_FILE_VARIABLE, ring_reader_path(ranges->ring), TRUE);
}

static void set_window(struct frame_source *source, int64_t start_ns, int64_t end_ns)
{
    struct stage_ranges *ranges = (struct stage_ranges *)source;
    ring_reader_lock(ranges->ring);
    frame_tally_set_window(ranges->exits, start_ns, end_ns);
    journeys_set_window(ranges->journeys, start_ns, end_ns);
    ring_reader_unlock(ranges->ring);
}

/* NULL if there are none. */
static char *seen_names(struct frame_header *header)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (int i = 0; i < FRAME_SEEN_NAMES && header->seen[i].hash; i++) {
        header->seen[i].name[sizeof header->seen[i].name - 1] = '\0';
        g_ptr_array_add(names, header->seen[i].name);
    }
    return names->len ? text_join(names, "', '", MOST_LISTED_NAMES) : NULL;
}

static char *why_stage_has_no_figures(const struct stage_ranges *ranges, guint place,
                                      struct frame_header *header)
{
    const char *glob = ranges->program->stages[place];
    g_autofree char *names = seen_names(header);
    if (!names)
        return g_strdup(
            "no NVTX range was seen; mark each stage with one, and see that the program keeps its "
            "environment and that its user can read " FRAME_LIBRARY);
    if (!(header->matched >> place & 1))
        return g_strdup_printf("no NVTX range is called '%s'; give --stage one of those seen: '%s'", glob,
                               names);
    if (!(ranges->ended_set >> place & 1))
        return g_strdup_printf("a range '%s' began but never ended; pop it in the thread that pushed it",
                               glob);
    return g_strdup_printf(
        "the stage '%s' ended fewer than three times in the time measured; see in program.log "
        "if it died, let the program run for longer, or give --stage another of those seen: '%s'",
        glob, names);
}

/* NULL if every stage has figures. */
static char *why_no_figures(const struct stage_ranges *ranges)
{
    struct frame_header header;
    const char *loss = ring_reader_outcome(ranges->ring, &header);
    if (loss)
        return g_strdup(loss);
    if (ranges->ambiguity)
        return g_strdup(ranges->ambiguity);
    for (guint place = 0; place < ranges->count; place++)
        if (!stage_tally_has_figures(&ranges->stages[place]))
            return why_stage_has_no_figures(ranges, place, &header);
    return NULL;
}

static struct frames frames_of_exits(struct stage_ranges *ranges, struct due_time due)
{
    const char *glob = ranges->program->stages[ranges->count - 1];
    frame_tally_settle(ranges->exits);
    struct frames frames = frames_of_tally(ranges->exits, glob, due);
    frames.origin = g_strdup_printf("each end of the last stage, '%s'", glob);
    return frames;
}

/* Of the stages that stalled the first is named, since those after it had nothing to work on. */
static void note_stall(const struct stage_ranges *ranges, struct due_time due, struct frames *frames)
{
    for (guint place = 0; place < ranges->count; place++) {
        int64_t stall_ns = stage_tally_stall_ns(ranges->stages, ranges->count, place, due);
        if (!stall_ns)
            continue;
        g_free(frames->stall);
        frames->stall = g_strdup_printf("the stage '%s' ended nothing for %s", ranges->program->stages[place],
                                        figure_text((double)stall_ns, "ns").text);
        return;
    }
}

static void fill_frames(struct stage_ranges *ranges, struct due_time due, struct frames *frames)
{
    char *failure = why_no_figures(ranges);
    if (failure) {
        frames_take_over(frames, (struct frames){.failure = failure});
        return;
    }
    if (!ranges->program->frame && !ranges->program->frame_line)
        frames_take_over(frames, frames_of_exits(ranges, due));
    if (frames->failure)
        return;
    note_stall(ranges, due, frames);
    frames->pipeline.stages = stages_new();
    for (guint place = 0; place < ranges->count; place++) {
        struct stage_figures figures = stage_tally_figures(ranges->stages, ranges->count, place, due);
        figures.name = g_strdup(ranges->program->stages[place]);
        g_array_append_val(frames->pipeline.stages, figures);
    }
    journeys_conclude(ranges->journeys, &frames->pipeline);
}

static void stage_ranges_free(struct stage_ranges *ranges)
{
    g_clear_pointer(&ranges->ring, ring_reader_free);
    for (guint place = 0; place < ranges->count; place++)
        stage_tally_clear(&ranges->stages[place]);
    journeys_free(ranges->journeys);
    frame_tally_free(ranges->exits);
    g_free(ranges->ambiguity);
    g_free(ranges);
}

static void finish(struct frame_source *source, struct due_time due, struct frames *frames)
{
    struct stage_ranges *ranges = (struct stage_ranges *)source;
    ring_reader_stop(ranges->ring);
    fill_frames(ranges, due, frames);
    stage_ranges_free(ranges);
}

struct frame_source *stage_ranges_open(const struct program *program, GError **error)
{
    guint count = g_strv_length(program->stages);
    struct stage_ranges *ranges = g_new(struct stage_ranges, 1);
    *ranges = (struct stage_ranges){
        .source = {.extend_environment = extend_environment, .set_window = set_window, .finish = finish},
        .program = program,
        .count = count,
        .journeys = journeys_new(count, program->deadline_ns),
        .exits = frame_tally_new(NULL, 0)};
    struct frame_header header = {0};
    for (guint place = 0; place < count; place++) {
        g_strlcpy(header.stage_patterns[place], program->stages[place], FRAME_PATTERN_BYTES);
        stage_tally_init(&ranges->stages[place]);
    }
    ranges->ring = ring_reader_open(&header, take_event, ranges, error);
    if (ranges->ring)
        return &ranges->source;
    stage_ranges_free(ranges);
    return NULL;
}
