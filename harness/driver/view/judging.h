/*
 * What a view may say about the validity of its rows, where their flags are not enough: for figures that come
 * from one running thing, and so go wrong together. Every field may be left out.
 */
#pragma once

#include "store/run.h"

/* Why a row of one run says nothing beside the same row of another. */
enum mismatch {
    MISMATCH_NONE,
    MISMATCH_LOST_CUPTI,
    MISMATCH_GAINED_CUPTI,
    MISMATCH_RAIL,
    MISMATCH_UNIT,
    MISMATCH_PERIOD,
    MISMATCH_SINGLE_REPEAT,
    MISMATCH_UNTRACED,
    MISMATCH_OFF_THE_GPU,
    MISMATCH_NO_LATENCY,
    MISMATCH_INCOMPLETE_TRACE,
    MISMATCH_POOLED,
    MISMATCH_NO_BASELINE,
    MISMATCH_COUNT
};

/* Where the high percentile of a row's operations is found. */
enum tail_source {
    TAIL_NOT_KEPT,
    TAIL_IS_THE_FIGURE, /* the row is a p99, and its samples are kept */
    TAIL_BESIDE_MEDIAN  /* each repeat has a p99 beside its median, and its samples are kept */
};

struct judging {
    /* What went wrong in a setting, and makes all of the view's rows there invalid. `before` is a baseline's,
     * or NULL. */
    struct flags (*faults)(const struct result *result, const struct result *before);
    /* Whether a row is missing from repeats that should have it. */
    bool (*lacks_repeats)(const struct series *series);
    /* Whether that result should have a row like this one. */
    bool (*is_owed)(const struct series *model, const struct result *result);

    /* `now` is the run's row of the same key, whatever its status, or NULL. */
    enum mismatch (*mismatch)(const struct series *old, const struct series *now, const struct run *run);
    /*
     * A new series that stands in for `now`, or NULL: counted as an earlier release counted `old`, or the row
     * that has what `old` measured under another name.
     */
    struct series *(*count_like)(const struct series *old, const struct series *now);
    /* Whether an earlier release counted `old` in a way that cannot be made again. */
    bool (*cannot_count_like)(const struct series *old, const struct series *now);
    /* Whether `now` has the name of `old`, but what `old` measured is elsewhere in its run, or nowhere. */
    bool (*is_crossed)(const struct series *old, const struct series *now);

    /* Whether the row ranks no setting unless it is named, because another of its result does so better. */
    bool (*is_secondary)(const struct series *series);
    /* Such a row to show beside this one, or NULL. */
    const struct series *(*shown_beside)(const struct series *series);

    /* For a row that is flagged as start-up: the command that measures what matters. */
    char *(*command_instead)(const struct series *series);

    enum tail_source (*tail_source)(const struct series *series);
    /* What stands in the way of holding the row to a deadline. */
    struct flags (*deadline_doubts)(const struct series *series);
};
