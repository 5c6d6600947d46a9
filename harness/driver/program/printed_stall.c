#include "program/printed_stall.h"

#include "util/clock.h"

#include <math.h>

enum {
    /* It takes this many moments of printing to know a figure's usual gap; buffering makes a few by itself.
     */
    FEWEST_MOMENTS = 3,
    FEWEST_BUFFERED_MOMENTS = 10,
    FEWEST_REGULAR_OUTAGES = 3
};

/* Many programs print once a second, so after a single line a shorter silence says nothing. */
#define LONE_SILENCE_NS (1500 * NS_PER_MS)
#define SUMMARY_NS (100 * NS_PER_MS)

static char *silence_text(const struct printed_figure *figure, int64_t silence_ns)
{
    return g_strdup_printf("%s was 0 or not printed for %s", figure->name,
                           figure_text((double)silence_ns, "ns").text);
}

/* Work in bursts prints a rate of 0 again and again, and its cadence says whether that is regular. */
static bool has_outage(const struct printing *printing, struct due_time due)
{
    bool is_shutting_down = printing->is_in_outage && !due.until_ns;
    uint64_t outages = printing->outage_count - is_shutting_down;
    bool may_be_bursts = outages >= FEWEST_REGULAR_OUTAGES && 4 * printing->zero_count >= printing->count;
    return outages && !may_be_bursts && !due.max_pause_ns;
}

/* For a figure that came steadily before the window, and hardly at all in it. */
static int64_t dried_up_ns(const struct printing *printing, struct due_time due)
{
    const struct cadence *early = &printing->early;
    if (early->count < FEWEST_MOMENTS || !due.from_ns || !due.until_ns)
        return 0;
    double usual_gap_ns = (double)(early->last_ns - early->first_ns) / (double)(early->count - 1);
    int64_t watched_ns = due.until_ns - due.from_ns;
    int64_t silence_ns = watched_ns / (int64_t)(printing->cadence.count + 1);
    return cadence_is_too_long(silence_ns, usual_gap_ns, watched_ns, due) ? silence_ns : 0;
}

static char *own_stall(const struct printed_figure *figure, struct printing_time time)
{
    const struct printing *printing = &figure->printing;
    if (has_outage(printing, time.due))
        return g_strdup_printf("%s fell to 0", figure->name);
    /* Lines that all come at once are a summary, which is not due before the work is done. */
    if (printing->cadence.last_ns - printing->cadence.first_ns < SUMMARY_NS && !printing->early.count)
        time.due.from_ns = 0;
    uint64_t fewest = time.lines_came_at_once ? FEWEST_MOMENTS : FEWEST_BUFFERED_MOMENTS;
    int64_t stall_ns = printing->cadence.count >= fewest ? cadence_stall_ns(&printing->cadence, time.due)
                                                         : dried_up_ns(printing, time.due);
    return stall_ns ? silence_text(figure, stall_ns) : NULL;
}

/* The figure that was heard of last, unless a frame ended later or a summary followed; or NULL. */
static const struct printed_figure *last_heard(const GPtrArray *printed, int64_t last_frame_ns)
{
    const struct printed_figure *last = NULL;
    int64_t last_ns = last_frame_ns;
    for (guint i = 0; i < printed->len; i++) {
        const struct printed_figure *figure = printed->pdata[i];
        if (!printed_is_speed(figure))
            continue;
        if (figure->printing.is_late && figure->printing.count)
            return NULL;
        if (figure->printing.cadence.last_ns > last_ns) {
            last = figure;
            last_ns = figure->printing.cadence.last_ns;
        }
    }
    return last;
}

/*
 * A figure that came once or twice has no usual gap. It may be printed at start-up alone, so it counts only
 * if nothing else came after it; and the time that it took to come is then the best guess at its period.
 */
static struct printed_stall after_last_word(const GPtrArray *printed, struct printing_time time)
{
    const struct printed_figure *figure = last_heard(printed, time.last_frame_ns);
    if (!figure || !time.due.until_ns || figure->printing.cadence.count >= FEWEST_MOMENTS)
        return (struct printed_stall){0};
    const struct cadence *cadence = &figure->printing.cadence;
    int64_t from_ns = time.due.from_ns ? time.due.from_ns : time.start_ns;
    double period_ns = (double)MAX(cadence->first_ns - from_ns, cadence->last_ns - cadence->first_ns);
    int64_t silence_ns = time.due.until_ns - cadence->last_ns;
    if (!cadence_is_too_long(silence_ns, period_ns, time.due.until_ns - from_ns, time.due))
        return (struct printed_stall){0};
    if (silence_ns < LONE_SILENCE_NS && !time.due.max_pause_ns)
        return (struct printed_stall){.is_lone = true};
    return (struct printed_stall){.stall = silence_text(figure, silence_ns)};
}

struct printed_stall printed_find_stall(const GPtrArray *printed, struct printing_time time)
{
    for (guint i = 0; i < printed->len; i++) {
        const struct printed_figure *figure = printed->pdata[i];
        char *stall = printed_is_speed(figure) ? own_stall(figure, time) : NULL;
        if (stall)
            return (struct printed_stall){.stall = stall};
    }
    return after_last_word(printed, time);
}
