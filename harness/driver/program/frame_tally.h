/* The frames of one execution, added up by kind as they come, in bounded memory. */
#pragma once

#include "program/cadence.h"
#include "program/frame_span.h"
#include "program/speed_course.h"
#include "protocol/frame_file.h"

/* The frames of one name. */
struct frame_kind {
    char *name;             /* with a # for a number that counts the frames */
    const char *family;     /* with a # for every number; the tally owns it */
    uint64_t early_count;   /* that ended before the window */
    int64_t first_frame_ns; /* how long the very first took */
    struct cadence cadence; /* of all that ended in the window */
    /* Of those that count. The first in the window and the first of each process may hold start-up. */
    struct histogram times;
    int64_t first_end_ns;
    int64_t last_end_ns;
    uint64_t missed;
    struct speed_course *course;
    GArray *latest; /* struct frame_span: the last few thousand, in no order */
    /* How each lay to the one that ended before it. */
    struct frame_event previous;
    uint64_t enclosing_count;
    uint64_t overlapping_count;
};

struct frame_tally {
    int64_t deadline_ns; /* 0 if there is none */
    bool takes_any_range;
    int64_t window_start_ns;
    int64_t window_end_ns;
    GPtrArray *kinds; /* struct frame_kind */
    bool has_too_many_kinds;
    bool has_periods;
    int64_t latest_end_ns; /* of any frame, in the window or not */
    GHashTable *families;
    GHashTable *kinds_by_name;
    struct frame_kind *last_kind;
};

/* Its window is shut until the caller sets it. */
struct frame_tally *frame_tally_new(const char *pattern, int64_t deadline_ns);
void frame_tally_free(struct frame_tally *tally);

/* No frame counts until this is called. */
void frame_tally_set_window(struct frame_tally *tally, int64_t start_ns, int64_t end_ns);

/* The event's name must end in a NUL. */
void frame_tally_add(struct frame_tally *tally, const struct frame_event *event);

/*
 * For a source that knows only when frames end: adds the period from `*previous_end_ns` to `end_ns` as a
 * frame of that name, and moves the former on. It starts as 0, and the first end only sets it.
 */
void frame_tally_add_end(struct frame_tally *tally, const char *name, int64_t *previous_end_ns,
                         int64_t end_ns);

/* After the last frame: completes `kinds`, and orders them by name. */
void frame_tally_settle(struct frame_tally *tally);
