#include "report/goal_search.h"

#include "report/bound_report.h"
#include "report/goal_words.h"

#include <math.h>

/* A smaller saving would print as 0%. */
#define LEAST_SAVING 0.005

static void say_saving(struct document *document, const struct standings *standings,
                       const struct standing *best, const struct standing *other)
{
    double saving = 1 - standings_cost(standings, best) / standings_cost(standings, other);
    if (other->outcome == GOAL_UNRANKED || isnan(saving) || fabs(saving) < LEAST_SAVING)
        return;
    const char *direction = saving < 0 ? "more" : "less";
    const char *cost = goal_seeks_energy(&standings->goal) ? "energy for a frame" : "time";
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%.0f%% %s %s than %s", fabs(100 * saving), direction, cost,
                    other->result->setting);
    if (other->outcome == GOAL_MISSES) {
        g_autofree char *why = goal_words_why_not(other);
        g_string_append_printf(line, " (%s)", why);
    }
    document_item(document, "%s", line->str);
}

/* Against the mode's own settings, which are what the user would have without a search. */
static void say_savings(struct document *document, const struct standings *standings)
{
    const struct standing *best = standings_recommended(standings);
    if (!best)
        return;
    for (guint i = 1; i < standings->all->len; i++) {
        const struct standing *other = standings_at(standings, i);
        if (other->result->clocking != CLOCKS_FIXED && other->result->mode == best->result->mode)
            say_saving(document, standings, best, other);
    }
}

void goal_report_search(struct document *document, const struct standings *standings)
{
    /* If the speed drifted, figures from the start of the search cannot be compared with those from its end.
     */
    if (standings->drift.figure)
        return;
    say_savings(document, standings);
    const struct standing *best = standings_at(standings, 0);
    /* The records of tune are its settings, so for programs the bound is left to advise. */
    if (best->outcome == GOAL_UNRANKED || document_is_for_programs(document))
        return;
    struct advice advice = advice_begin(document);
    bound_report(&advice, best->result);
}
