/* How one setting stands against a goal. */
#pragma once

#include "analysis/assessment.h"

/* The best first. */
enum standing_kind {
    GOAL_MEETS,
    GOAL_UNSURE,
    GOAL_MISSES,
    GOAL_UNRANKED /* its assessment has a fault */
};

/* Why one that seems to meet the goal is not sure to. */
enum doubt {
    DOUBT_NONE,
    DOUBT_NOT_CONFIRMED,
    DOUBT_ONE_REPEAT,
    DOUBT_LATE_REPEAT,
    DOUBT_SLOW_REPEAT,
    DOUBT_TOO_NEAR
};

/* Each figure is NaN where unknown. */
struct standing {
    const struct result *result;
    struct assessment assessment;
    const struct series *figure; /* what it goes by; NULL if this setting lacks it */
    bool goes_by_tail;           /* of a figure that is printed for each frame */
    double value;                /* of that figure */
    double time_ns;              /* the same, or for a rate its inverse */
    double late_repeat_ns;       /* that time in its worst repeat */
    double time_high_ns;         /* the most that it may be, by its interval */
    double usual_ns;             /* a frame's median time, where the figure is a tail */
    double rate;                 /* frames a second, over all repeats */
    double lowest_rate;          /* of a repeat */
    double watts;
    double watts_high;
    double peak_w;
    double joules;   /* for a frame */
    double slowness; /* by the one ranking, or by the figure that --by names */
    guint repeat_count;
    bool is_confirmed;
    /* What comes of them. */
    double
        headroom;  /* the least share of the deadline or the budget that is left; below 0 if one is overrun */
    double spread; /* the share by which the intervals reach beyond those figures */
    bool is_late;
    bool drops_frames;
    bool overdraws;
    enum doubt doubt;
    enum standing_kind outcome;
};

/* Whether its figures say how the program runs at those clocks, even if it is not to be recommended. */
static inline bool standing_has_figures(const struct standing *standing)
{
    return standing->figure && !flags_weigh(standing->assessment.faults, FOR_GATE, WEIGHT_DISQUALIFIES);
}
