/* Two programs take turns in random order, until every gated row has a verdict or the rounds are used up. */
#pragma once

#include "analysis/gate.h"
#include "run/schedule.h"

/* The index of each program among the request's subjects and records. */
enum turn {
    TURN_OLD,
    TURN_NEW
};

/* The schedule's state. The request's repeats are the rounds, and in each round both programs run once. */
struct turns {
    const struct gate *gate;
    int round;            /* the one in hand; 0 before the first */
    enum turn first;      /* the side that begins it */
    bool kernels_settled; /* every gated kernel has its verdict, so no more traces are needed */
};

bool schedule_next_turn(struct schedule *schedule, struct step *step);
