#include "program/printed_stall.h"

#include "util/clock.h"

#include <math.h>

enum {
    /* It takes this many moments of printing to know a figure's usual gap. */
    FEWEST_MOMENTS = 3,
    /* Buffering makes a few by itself, each of many lines. */
    FEWEST_BUFFERED_MOMENTS = 10,
    FEWEST_LINES_OF_A_BATCH = 20
};

/* Many programs print once a second, so after a single line a shorter silence says nothing. */
#define LONE_SILENCE_NS (1500 * NS_PER_MS)
#define SUMMARY_NS (100 * NS_PER_MS)

static char *silence_text(const struct printed_figure *figure, int64_t silence_ns)
{
    return g_strdup_printf("%s was 0 or not printed for %s", figure->name,
                           figure_text((double)silence_ns, "ns").text);
}

static bool is_buffered(const struct printing *printing)
{
    uint64_t moments = MAX(printing->cadence.count, 1);
    return moments < FEWEST_BUFFERED_MOMENTS && printing->count >= FEWEST_LINES_OF_A_BATCH * moments;
}

static int64_t first_heard_ns(const struct printing *printing)
{
    return printing->early.count ? printing->early.first_ns : printing->cadence.first_ns;
}

/* As the time to load a model is: all of it came before the frames, or another figure, began. */
static bool is_of_start_up(const GPtrArray *printed, const struct printing *printing, int64_t first_frame_ns)
{
    int64_t last_ns = MAX(printing->early.last_ns, printing->cadence.last_ns);
    for (guint i = 0; i < printed->len; i++) {
        const struct printed_figure *other = printed->pdata[i];
        bool goes_on = printed_is_speed(other) && other->printing.cadence.count > 1;
        if (goes_on && first_heard_ns(&other->printing) >= last_ns)
            return true;
    }
    return first_frame_ns >= last_ns;
}

/* When the first rate of those in its unit came that was not 0. */
static int64_t siblings_first_ns(const GPtrArray *printed, const struct printed_figure *figure)
{
    int64_t first_ns = figure->printing.cadence.first_ns;
    for (guint i = 0; i < printed->len; i++) {
        const struct printed_figure *sibling = printed->pdata[i];
        if (sibling->unit == figure->unit && sibling->printing.cadence.count)
            first_ns = MIN(first_ns, sibling->printing.cadence.first_ns);
    }
    return first_ns;
}

static struct due_time due_time_of(const GPtrArray *printed, const struct printed_figure *figure,
                                   struct printing_time time)
{
    const struct printing *printing = &figure->printing;
    struct due_time due = time.due;
    due.may_end_with_summary = true;
    /* Lines that all come at once are a summary, which is not due before the work is done. */
    if (printing->cadence.last_ns - printing->cadence.first_ns < SUMMARY_NS && !printing->early.count)
        due.from_ns = 0;
    if (is_of_start_up(printed, printing, time.first_frame_ns))
        due.until_ns = 0;
    if (!due.until_ns)
        due.until_ns = outages_lasting_until_ns(&printing->outages);
    return due;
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

static char *outage_text(const GPtrArray *printed, const struct printed_figure *figure, struct due_time due)
{
    const struct printing *printing = &figure->printing;
    if (due.max_pause_ns || !printing->cadence.count)
        return NULL;
    if (outages_show_a_dead_line(&printing->outages))
        return g_strdup_printf("one of the lines that give %s stayed at 0", figure->name);
    if (printing->had_start_up_zero &&
        cadence_starts_late(&printing->cadence, siblings_first_ns(printed, figure)))
        return silence_text(figure, printing->cadence.first_ns - siblings_first_ns(printed, figure));
    /* Work in bursts prints a rate of 0 again and again. */
    if (outages_count(&printing->outages, !due.until_ns) && !cadence_comes_in_bursts(&printing->cadence, due))
        return g_strdup_printf("%s fell to 0", figure->name);
    return NULL;
}

static char *own_stall(const GPtrArray *printed, const struct printed_figure *figure,
                       struct printing_time time)
{
    const struct printing *printing = &figure->printing;
    struct due_time due = due_time_of(printed, figure, time);
    int64_t freeze_ns = figure->aggregate == AGGREGATE_MEDIAN ? cadence_freeze_ns(&printing->times, due) : 0;
    if (freeze_ns)
        return g_strdup_printf("%s was once %s", figure->name, figure_text((double)freeze_ns, "ns").text);
    char *outage = outage_text(printed, figure, due);
    if (outage || is_buffered(printing))
        return outage;
    int64_t stall_ns = printing->cadence.count >= FEWEST_MOMENTS ? cadence_stall_ns(&printing->cadence, due)
                                                                 : dried_up_ns(printing, due);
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
    if (!figure || !time.due.until_ns || figure->printing.cadence.count >= FEWEST_MOMENTS ||
        is_buffered(&figure->printing))
        return (struct printed_stall){0};
    const struct cadence *cadence = &figure->printing.cadence;
    int64_t from_ns = time.due.from_ns ? time.due.from_ns : time.start_ns;
    double period_ns = (double)MAX(cadence->first_ns - from_ns, cadence->last_ns - cadence->first_ns);
    int64_t silence_ns = time.due.until_ns - cadence->last_ns;
    if (!cadence_is_too_long(silence_ns, cadence_gap_of_a_timer_ns(period_ns), time.due.until_ns - from_ns,
                             time.due))
        return (struct printed_stall){0};
    if (silence_ns < LONE_SILENCE_NS && !time.due.max_pause_ns)
        return (struct printed_stall){.is_lone = true};
    return (struct printed_stall){.stall = silence_text(figure, silence_ns)};
}

struct printed_stall printed_find_stall(const GPtrArray *printed, struct printing_time time)
{
    bool has_buffered = false;
    for (guint i = 0; i < printed->len; i++) {
        const struct printed_figure *figure = printed->pdata[i];
        char *stall = printed_is_speed(figure) ? own_stall(printed, figure, time) : NULL;
        if (stall)
            return (struct printed_stall){.stall = stall};
        has_buffered |= printed_is_speed(figure) && is_buffered(&figure->printing);
    }
    struct printed_stall found = after_last_word(printed, time);
    found.is_buffered = has_buffered;
    return found;
}
