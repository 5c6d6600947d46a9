/* A schedule looks at the rows so far, and names the next setting, subject and repeat. */
#pragma once

#include "run/request.h"
#include "run/route.h"

struct schedule {
    /* False once there is no more to do. It names no finished step, so that a run can be resumed. */
    bool (*next)(struct schedule *schedule, struct step *step);
    const struct request *request;
    const struct route *route;
    guint position;    /* among the route's settings */
    GHashTable *cases; /* for a step to point to */
    void *state;       /* of the schedule's own type */
};

/* Setting by setting: every repeat of every subject, and with a precision, more of the cases that lack it. */
bool schedule_next_of_sweep(struct schedule *schedule, struct step *step);

bool step_is_finished(const struct step *step);
