#include "program/line_frames.h"

#include "util/clock.h"
#include "util/text.h"

#include <math.h>

/* Lines that are read closer together than this were written together, or one just after the other. */
#define LUMP_GAP_NS (50 * NS_PER_US)
/* A terminal hands one write over in pieces, which may lie this far apart after a far longer gap. */
#define PIECE_GAP_NS (500 * NS_PER_US)
#define PIECE_GAP_SHARE 0.03
/* A reader that is held up now and then gets a few lines at once. A buffer, or a batch, does it to most of
 * them. */
#define MOST_SHARE_IN_LUMPS 0.25

struct line_frames {
    struct frame_source source;
    const struct program *program;
    struct frame_tally *tally;
    int64_t previous_end_ns;
    int64_t previous_gap_ns;
    uint64_t match_count;
    uint64_t in_window_count;
    uint64_t in_lump_count; /* of those, the ones that came with the line before them */
};

static void set_window(struct frame_source *source, int64_t start_ns, int64_t end_ns)
{
    struct line_frames *lines = (struct line_frames *)source;
    frame_tally_set_window(lines->tally, start_ns, end_ns);
}

static void take_line(struct frame_source *source, const char *line, int64_t read_ns)
{
    struct line_frames *lines = (struct line_frames *)source;
    if (!g_regex_match(lines->program->frame_line, line, 0, NULL))
        return;
    lines->match_count++;
    int64_t gap_ns = read_ns - lines->previous_end_ns;
    bool is_piece =
        gap_ns < PIECE_GAP_NS && (double)gap_ns < PIECE_GAP_SHARE * (double)lines->previous_gap_ns;
    lines->previous_gap_ns = lines->previous_end_ns ? gap_ns : 0;
    if (read_ns >= lines->tally->window_start_ns && read_ns <= lines->tally->window_end_ns) {
        lines->in_window_count++;
        if (gap_ns < LUMP_GAP_NS || is_piece)
            lines->in_lump_count++;
    }
    frame_tally_add_end(lines->tally, "line", &lines->previous_end_ns, read_ns);
}

/* NULL if the lines can be taken for frames. */
static char *why_no_frames(const struct line_frames *lines)
{
    if (!lines->match_count)
        return g_strdup("no line matched --frame-line; program.log has what the program printed, "
                        "and lines that it still held in a buffer are lost");
    if (!lines->in_window_count && lines->previous_end_ns > lines->tally->window_end_ns)
        return g_strdup(
            "the lines for --frame-line came only after the time measured, perhaps from a buffer; "
            "flush each line, or behind a pipe start the program with 'stdbuf -oL'");
    if (!((double)lines->in_lump_count > MOST_SHARE_IN_LUMPS * (double)lines->in_window_count))
        return NULL;
    double lump_count = fmax((double)(lines->in_window_count - lines->in_lump_count), 1);
    return g_strdup_printf(
        "the lines for --frame-line came in lumps of about %.0f, so their times are not the frames'; "
        "match one line for each frame and flush it, or behind a pipe start the program with 'stdbuf -oL'",
        fmax((double)lines->in_window_count / lump_count, 2));
}

static void finish(struct frame_source *source, struct due_time due, struct frames *frames)
{
    struct line_frames *lines = (struct line_frames *)source;
    frame_tally_settle(lines->tally);
    char *failure = why_no_frames(lines);
    struct frames own =
        failure ? (struct frames){.failure = failure} : frames_of_tally(lines->tally, "line", due);
    frames_take_over(frames, own);
    frame_tally_free(lines->tally);
    g_free(lines);
}

struct frame_source *line_frames_open(const struct program *program)
{
    struct line_frames *lines = g_new(struct line_frames, 1);
    *lines =
        (struct line_frames){.source = {.set_window = set_window, .take_line = take_line, .finish = finish},
                             .program = program,
                             .tally = frame_tally_new(NULL, 0)};
    return &lines->source;
}
