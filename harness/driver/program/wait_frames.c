#include "program/wait_frames.h"

#include "program/ring_reader.h"
#include "program/wait_loop.h"
#include "protocol/wait_file.h"
#include "util/error.h"
#include "util/paths.h"
#include "util/text.h"
#include "util/units.h"

#include <math.h>
#include <string.h>

#define SAY_WHAT_A_FRAME_IS "say what a frame is with --frame-line, or mark it with an NVTX range for --frame"

#define MOST_SHARE_AFTER_LOOP 0.25

enum {
    /* Waits are judged in batches of this many, so that memory stays flat. */
    BATCH_WAITS = 32768,
    /* So many turns' worth of launches may lie outside the loop, as parts of its first and last frame. */
    OUTSIDE_TURNS = 5
};

struct wait_frames {
    struct frame_source source;
    const struct program *program;
    struct ring_reader *ring;
    struct frame_tally *tally;
    GArray *batch;       /* struct gpu_wait */
    uint64_t wait_count; /* in the window */
    bool has_had_waits;  /* at any time */

    struct wait_loop loop; /* the first that was found, and until then the last finding */
    uint64_t waits_before_loop;
    uint32_t marker_launch_count;
    int64_t previous_end_ns;
    int64_t others_waited_ns; /* other processes, since the latest frame */
    /* Of the loop's process. */
    uint32_t first_launch_count;
    uint32_t first_marker_launch_count;
    uint32_t last_launch_count;
    int64_t last_wait_ns;
};

/* Adds the batch's frames, and returns how many there were. */
static guint tally_batch(struct wait_frames *waits)
{
    guint frame_count = 0;
    for (guint i = 0; i < waits->batch->len; i++) {
        const struct gpu_wait *wait = &g_array_index(waits->batch, struct gpu_wait, i);
        bool is_marker =
            wait->signature == waits->loop.signature && wait->process_id == waits->loop.process_id;
        if (wait->process_id == waits->loop.process_id) {
            if (!waits->last_wait_ns)
                waits->first_launch_count = wait->launch_count;
            waits->last_launch_count = wait->launch_count;
            waits->last_wait_ns = wait->end_ns;
        } else {
            waits->others_waited_ns += wait->end_ns - wait->start_ns;
        }
        if (!is_marker || wait->launch_count == waits->marker_launch_count)
            continue;
        if (!waits->previous_end_ns)
            waits->first_marker_launch_count = wait->launch_count;
        waits->marker_launch_count = wait->launch_count;
        frame_tally_add_end(waits->tally, "loop", &waits->previous_end_ns, wait->end_ns);
        waits->others_waited_ns = 0;
        frame_count++;
    }
    return frame_count;
}

/* Of a loop, in the batch where it was found. */
static double turns_ns(const struct wait_loop *loop)
{
    return loop->candidates[0].period_ns * loop->candidates[0].count;
}

/* Work that follows the latest frame for longer than this may be the program's real work. */
static double most_after_loop_ns(const struct wait_frames *waits)
{
    return MOST_SHARE_AFTER_LOOP * (double)(waits->previous_end_ns - waits->loop.first_ns);
}

/* What the loop's own process goes on to do shows in its count of launches, but another's does not. */
static bool is_succeeded_by(const struct wait_frames *waits, const struct wait_loop *later)
{
    return later->process_id != waits->loop.process_id && turns_ns(later) > most_after_loop_ns(waits);
}

/* A later batch must not show another loop than the first did. Uneven frames are for the figures to show. */
static void hold_loop_against(struct wait_frames *waits, struct wait_loop later, guint frame_count)
{
    if (later.finding == LOOP_IS_ONE_OF_SEVERAL) {
        waits->loop = later;
        return;
    }
    if (!later.candidate_count)
        return;
    bool has_other_turns = later.candidates[0].count > frame_count + frame_count / 4 + 1;
    if (has_other_turns || is_succeeded_by(waits, &later)) {
        waits->loop.finding = LOOP_IS_ONE_OF_SEVERAL;
        waits->loop.candidates[waits->loop.candidate_count++] = later.candidates[0];
    }
}

static void judge_batch(struct wait_frames *waits)
{
    struct wait_loop found =
        wait_loop_find(&g_array_index(waits->batch, struct gpu_wait, 0), waits->batch->len);
    bool has_had_frames = waits->previous_end_ns != 0;
    if (waits->loop.finding == LOOP_FOUND) {
        hold_loop_against(waits, found, tally_batch(waits));
    } else if (!has_had_frames) {
        /* A loop in a last small batch must not stand for a program that showed none in far more waits. */
        bool outweighs_earlier = waits->batch->len >= MIN(waits->waits_before_loop, BATCH_WAITS);
        if (outweighs_earlier)
            waits->loop = found;
        if (waits->loop.finding == LOOP_FOUND)
            tally_batch(waits);
        else
            waits->waits_before_loop += waits->batch->len;
    }
    g_array_set_size(waits->batch, 0);
}

static void take_event(const struct frame_event *event, void *context)
{
    struct wait_frames *waits = context;
    waits->has_had_waits = true;
    if (event->end_ns < waits->tally->window_start_ns || event->end_ns > waits->tally->window_end_ns)
        return;
    struct gpu_wait wait = {event->start_ns,   event->end_ns,    event->payload,
                            event->process_id, event->thread_id, event->launch_count};
    g_array_append_val(waits->batch, wait);
    waits->wait_count++;
    if (waits->batch->len == BATCH_WAITS)
        judge_batch(waits);
}

static char **append_to_list(char **environment, const char *variable, const char *item)
{
    const char *before = g_environ_getenv(environment, variable);
    g_autofree char *list = text_empty(before) ? g_strdup(item) : g_strconcat(before, ":", item, NULL);
    return g_environ_setenv(environment, variable, list, TRUE);
}

static char **extend_environment(struct frame_source *source, char **environment)
{
    const struct wait_frames *waits = (const struct wait_frames *)source;
    g_autofree char *library = paths_helper(WAIT_LIBRARY);
    environment = append_to_list(environment, "LD_PRELOAD", library);
    /* A program that is built with AddressSanitizer otherwise refuses to start behind any preloaded library.
     */
    environment = append_to_list(environment, "ASAN_OPTIONS", "verify_asan_link_order=0");
    return g_environ_setenv(environment, WAIT_FILE_VARIABLE, ring_reader_path(waits->ring), TRUE);
}

static void set_window(struct frame_source *source, int64_t start_ns, int64_t end_ns)
{
    struct wait_frames *waits = (struct wait_frames *)source;
    ring_reader_lock(waits->ring);
    frame_tally_set_window(waits->tally, start_ns, end_ns);
    ring_reader_unlock(waits->ring);
    ring_reader_set_window(waits->ring, start_ns, end_ns);
}

static char *candidates_text(const struct wait_loop *loop)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < loop->candidate_count; i++)
        text_append_item(text, ", or ", "every %s (%u times)",
                         figure_text(loop->candidates[i].period_ns, "ns").text, loop->candidates[i].count);
    return g_string_free(text, FALSE);
}

static char *why_no_frames(const struct wait_frames *waits)
{
    g_autofree char *candidates = candidates_text(&waits->loop);
    if (!waits->wait_count && waits->has_had_waits)
        return g_strdup("no frames were found: it waited for the GPU only outside the time measured; if it "
                        "was still at work then, " SAY_WHAT_A_FRAME_IS);
    if (!waits->wait_count)
        return g_strdup("no frames were found: no GStreamer buffer and no wait for the GPU was seen in the "
                        "time measured; if the program has them, it polls, clears LD_PRELOAD or leaves its "
                        "work to a service, so " SAY_WHAT_A_FRAME_IS);

    switch (waits->loop.finding) {
    case LOOP_IS_ONE_OF_SEVERAL:
        return g_strdup_printf("no frames were taken, since it has more than one loop, and a frame may come "
                               "%s; " SAY_WHAT_A_FRAME_IS,
                               candidates);
    case LOOP_IS_UNEVEN:
        return g_strdup_printf("no frames were taken: it waits for the GPU about %s, but too unevenly for "
                               "each wait to be a frame; " SAY_WHAT_A_FRAME_IS,
                               candidates);
    case LOOP_IS_MINOR:
        return g_strdup_printf("no frames were found: it waits for the GPU %s, but does much of its work "
                               "outside that loop; if it has frames, " SAY_WHAT_A_FRAME_IS,
                               candidates);
    default:
        return g_strdup_printf("no frames were found: none of its waits for the GPU came %d times with "
                               "kernels between; let it run for "
                               "longer, or if it has no loop, leave out --find-frames",
                               FEWEST_LOOP_TURNS);
    }
}

/*
 * Whether the program went on launching without its marker, so that the silence there is no stall and the
 * frames are not all of its frames. Before the first, that is start-up unless the user said when start-up is
 * over.
 */
static bool works_outside_loop(const struct wait_frames *waits, struct due_time due)
{
    double most_launches = OUTSIDE_TURNS * waits->loop.launches_a_turn;
    double usual_gap_ns = waits->loop.candidates[0].period_ns;
    bool works_before = waits->first_marker_launch_count - waits->first_launch_count > most_launches;
    bool works_after = waits->last_launch_count - waits->marker_launch_count > most_launches;
    double after_ns = (double)(waits->last_wait_ns - waits->previous_end_ns);
    bool matters_after = due.until_ns || after_ns > fmax(most_after_loop_ns(waits), usual_gap_ns);
    bool others_work_after = (double)waits->others_waited_ns > most_after_loop_ns(waits);
    return (due.from_ns && works_before) || (works_after && matters_after) || others_work_after;
}

static struct frames frames_found(struct wait_frames *waits, struct due_time due)
{
    struct frame_header header;
    const char *loss = ring_reader_outcome(waits->ring, &header);
    if (loss)
        return (struct frames){.failure = g_strdup(loss)};
    if (waits->loop.finding == LOOP_FOUND && works_outside_loop(waits, due))
        waits->loop.finding = LOOP_IS_MINOR;
    if (waits->loop.finding != LOOP_FOUND)
        return (struct frames){.failure = why_no_frames(waits)};
    frame_tally_settle(waits->tally);
    struct frames frames = frames_of_tally(waits->tally, "loop", due);
    double launches = round(waits->loop.launches_a_turn);
    frames.origin = g_strdup_printf(
        "one turn of the program's loop, which launches %.0f kernel%s or graph%s and waits for the GPU%s",
        launches, text_plural(launches), text_plural(launches),
        waits->loop.has_several_threads ? ", in threads that take turns" : "");
    return frames;
}

/* Than GStreamer's frames, if there are any. Those may be only the program's input, or a part of its
 * start-up. */
static bool knows_better(const struct wait_frames *waits, const struct frames *frames)
{
    bool has_loop = waits->loop.finding == LOOP_FOUND || waits->loop.finding == LOOP_IS_ONE_OF_SEVERAL;
    if (!frames->kinds)
        return !frames->failure || waits->loop.finding == LOOP_FOUND;
    if (frames->may_go_unfetched)
        return waits->has_had_waits;
    return has_loop && (double)(frames->until_ns - frames->from_ns) < turns_ns(&waits->loop) / 2;
}

static void wait_frames_free(struct wait_frames *waits)
{
    frame_tally_free(waits->tally);
    g_array_unref(waits->batch);
    g_free(waits);
}

static void finish(struct frame_source *source, struct due_time due, struct frames *frames)
{
    struct wait_frames *waits = (struct wait_frames *)source;
    ring_reader_stop(waits->ring);
    if (waits->batch->len)
        judge_batch(waits);
    if (waits->program->finds_frames && knows_better(waits, frames)) {
        frames_clear(frames);
        *frames = frames_found(waits, due);
    }
    if (waits->loop.finding == LOOP_FOUND || waits->loop.finding == LOOP_IS_ONE_OF_SEVERAL)
        frames->loop_began_ns = waits->loop.first_ns;
    ring_reader_free(waits->ring);
    wait_frames_free(waits);
}

bool wait_frames_are_possible(void)
{
    g_autofree char *library = paths_helper(WAIT_LIBRARY);
    return !strpbrk(library, " :") && g_file_test(library, G_FILE_TEST_IS_REGULAR);
}

struct frame_source *wait_frames_open(const struct program *program, GError **error)
{
    if (!wait_frames_are_possible()) {
        error_set(
            error, EXIT_INCOMPLETE,
            WAIT_LIBRARY
            " is missing, or has a blank or a colon in its path; install jetmark again, under a plain path");
        return NULL;
    }
    struct wait_frames *waits = g_new(struct wait_frames, 1);
    *waits = (struct wait_frames){
        .source = {.extend_environment = extend_environment, .set_window = set_window, .finish = finish},
        .program = program,
        .tally = frame_tally_new(NULL, 0),
        .batch = g_array_new(FALSE, FALSE, sizeof(struct gpu_wait))};
    waits->ring = ring_reader_open(&(struct frame_header){0}, take_event, waits, error);
    if (waits->ring)
        return &waits->source;
    wait_frames_free(waits);
    return NULL;
}
