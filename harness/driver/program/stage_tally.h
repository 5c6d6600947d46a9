/* The ranges of one stage that end in the time measured, added up as they come, in bounded memory. */
#pragma once

#include "program/frames.h"

struct stage_tally {
    struct cadence cadence;
    struct histogram times; /* but for the first in the window and the first of each process */
    /* Both are counted from the end of its first range. */
    struct busy_time *own_work;
    struct busy_time *all_work; /* of its threads, on any stage */
};

void stage_tally_init(struct stage_tally *stage);
void stage_tally_clear(struct stage_tally *stage);

void stage_tally_add(struct stage_tally *stage, const struct frame_event *event);
/* Takes a range of any other stage, since that may keep one of this stage's threads. */
void stage_tally_note_other(struct stage_tally *stage, const struct frame_event *event);

bool stage_tally_has_figures(const struct stage_tally *stage);

/* The rest take all stages of a pipeline in order, each of which must have figures. */

/* The figures of one, but for its name. */
struct stage_figures stage_tally_figures(const struct stage_tally *stages, guint count, guint place,
                                         struct due_time due);
/* Its longest silence if that is a stall, or else 0. */
int64_t stage_tally_stall_ns(const struct stage_tally *stages, guint count, guint place, struct due_time due);
