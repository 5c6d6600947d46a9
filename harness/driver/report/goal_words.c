#include "report/goal_words.h"

#include "report/findings.h"
#include "util/text.h"
#include "util/units.h"
#include "view/view.h"

char *goal_words_limits(const struct goal *goal)
{
    GString *text = g_string_new(NULL);
    if (!isnan(goal->deadline_ns))
        text_append_item(text, " and ", "%s", figure_text(goal->deadline_ns, "ns").text);
    if (!isnan(goal->max_watts))
        text_append_item(text, " and ", "%s", figure_text(goal->max_watts, "W").text);
    if (!isnan(goal->min_rate))
        text_append_item(text, " and ", "a floor of %g a second", goal->min_rate);
    return g_string_free(text, FALSE);
}

const char *goal_words_figure(const struct standing *standing)
{
    g_autofree char *label =
        g_strconcat(standing->goes_by_tail ? "p99 of " : "", view_metric_label(standing->figure), NULL);
    return g_intern_string(label);
}

static const char *rate_unit(const struct standing *standing)
{
    bool is_other_rate =
        series_direction(standing->figure) > 0 && !unit_counts_frames(standing->figure->unit);
    return is_other_rate ? standing->figure->unit : "frames/s";
}

static char *doubt_text(const struct standing *standing)
{
    switch (standing->doubt) {
    case DOUBT_NOT_CONFIRMED:
        return g_strdup("not confirmed");
    case DOUBT_ONE_REPEAT:
        return g_strdup("one repeat");
    case DOUBT_LATE_REPEAT:
        return g_strdup_printf("a repeat had %s", figure_text(standing->late_repeat_ns, "ns").text);
    case DOUBT_SLOW_REPEAT:
        return g_strdup_printf("a repeat had %s",
                               figure_text(standing->lowest_rate, rate_unit(standing)).text);
    case DOUBT_TOO_NEAR:
        return g_strdup("too near to be sure");
    case DOUBT_NONE:
        break;
    }
    return g_strdup("");
}

char *goal_words_why_not(const struct standing *standing)
{
    if (standing->outcome == GOAL_UNRANKED)
        return findings_brief(standing->assessment.faults);
    if (standing->outcome != GOAL_MISSES)
        return doubt_text(standing);
    GString *text = g_string_new(standing->is_late ? "late" : "");
    if (standing->drops_frames)
        text_append_item(text, ", ", "does not keep up");
    if (standing->overdraws)
        text_append_item(text, ", ", "over budget");
    return g_string_free(text, FALSE);
}
