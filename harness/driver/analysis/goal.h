/* What a setting is asked for: a deadline, a rate and a power budget. */
#pragma once

#include "store/run.h"

#include <math.h>

/* The figures are NaN where not given. */
struct goal {
    double deadline_ns;
    double max_watts;
    double min_rate;     /* frames a second */
    const char *by;      /* a metric, or CASE:METRIC; NULL to have it chosen */
    bool only_confirmed; /* of a tuning run, take only what was measured afresh */
};

#define GOAL_NONE ((struct goal){NAN, NAN, NAN, NULL, false})

bool goal_is_given(const struct goal *goal);

/* Whether the least energy for a frame is sought. With a budget alone it is the most speed. */
bool goal_seeks_energy(const struct goal *goal);

/* The goal that a run of `tune` had; false for any other run. */
bool goal_of_run(const struct run *run, struct goal *goal);

/* Keeps all of it but the deadline, which is the program's. */
void goal_store(const struct goal *goal, struct facts *facts);

#define PERIOD_IS_NO_LATENCY                                                                          \
    "the frames' times are periods, from one frame's end to the next, which neither meet nor miss a " \
    "deadline"
