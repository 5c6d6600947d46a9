/*
 * What a benchmark is made of. A benchmark describes work; the harness does the warm-up, the timing, the
 * statistics and the files. For each case it calls
 *
 *     setup, then many times (prepare, operate), then verify, then teardown
 *
 * and only `operate` is timed.
 */
#pragma once

#include "protocol/flags.h"
#include "util/clock.h"
#include "util/units.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The harness sets the first and last mark; an operation may set those between with trial_mark(). */
enum {
    MARK_START = 0,
    MARK_END = 7,
    MARK_COUNT
};

/* With fewer than three samples beyond it, a percentile is only the maximum under another name. */
enum {
    SAMPLES_FOR_P99 = 300,
    SAMPLES_FOR_P999 = 3000
};

enum span {
    SPAN_HOST,    /* the host's clock from one mark to another */
    SPAN_KERNELS, /* time on the device of the kernels launched between the marks */
    SPAN_COPIES,  /* on the device, from the first byte to the last of the copies started between the marks */
};

enum statistic {
    STAT_MEDIAN,
    STAT_P99,
    STAT_P999,
    STAT_MAX,
    STAT_MISSES,   /* samples longer than trial.deadline_ns */
    STAT_MISS_RUN, /* the most of those in a row */
    STAT_GIVEN,    /* trial.given, which verify sets */
    STAT_FOUND,    /* one of trial.found, for what is no time */
};

/* A variant's device metrics must all have the same span and marks. */
struct metric {
    const char *name;
    const char *unit; /* "ns", "count", or a rate such as "GB/s", which is trial.work per second */
    enum span span;
    int from_mark;
    int to_mark;
    enum statistic statistic;
    bool per_item;     /* divide the time by trial.items */
    bool keep_samples; /* store raw samples, for a plot of their distribution */
    int found_index;   /* for STAT_FOUND */
};

/* A figure that a case works out itself, and the flags of its row alone. */
struct found {
    double value;
    struct flags flags;
};

struct trial;

struct variant {
    const char *name;
    const char *summary;
    void (*operate)(struct trial *trial);
    const struct metric *metrics; /* ends with an entry that has no name */
    const void *params;           /* whatever tells this variant from its siblings */
    bool once;                    /* happens once in a process: one sample and no warm-up */
    bool sizeless;                /* has no size although its benchmark has sizes */
    bool cpu_only;                /* needs no GPU although its benchmark does */
    bool sparse; /* asks what an occasional caller gets, so an unlocked clock starts from rest and not from
                    the top */
    bool leaves_work;       /* means to return before the GPU has finished */
    int64_t pause_ns;       /* of idleness before each sampled operation */
    const char *needs_fact; /* it is left out of a run on a GPU whose fact of that name is 0, unless asked for
                               by name */
    uint64_t least_samples; /* sampling outlasts sample_time, unless that is 0, until it has this many */
    uint64_t long_from_bytes; /* from this size an operation takes milliseconds on any GPU; or 0 */
};

struct benchmark {
    const struct variant *variants;       /* ends with an entry that has no name */
    const char *default_sizes;            /* as a config would give them; NULL if its cases have no size */
    size_t state_bytes;                   /* zeroed for each case, at trial.state */
    bool (*setup)(struct trial *trial);   /* optional */
    void (*prepare)(struct trial *trial); /* optional */
    bool (*verify)(struct trial *trial);
    void (*teardown)(struct trial *trial); /* optional; runs even after a failed setup */
    /* Optional: what a second worker does, which the case starts with companion_start(). */
    void (*accompany)(struct trial *trial, void *shared);
    /* It runs kernels on further streams, which can slow a process's later graphs by 20%, so it follows the
     * other cases. */
    bool goes_last;
    /* It takes memory beyond the budget, so it runs only if it is asked for by name, and not on a busy board.
     */
    bool fills_memory;
};

enum outcome {
    OUTCOME_OK,
    OUTCOME_SKIPPED,
    OUTCOME_FAILED
};

/* One case in progress. */
struct trial {
    const struct variant *variant;
    uint64_t bytes;
    void *state;
    uint64_t operation_count; /* finished so far, warm-up included */
    uint64_t sample_count;
    bool sampling;           /* the warm-up is over */
    bool is_timed_on_device; /* this pass is for the device's metrics */

    /* For setup to fill in where the default of 1 is wrong. */
    double work;      /* per operation, in the unit above the line of its rates */
    double items;     /* launches or loads per operation */
    int kernel_count; /* per operation, checked against CUPTI's records; 0 means "at least one" */
    /* For setup to fill in where they apply. */
    uint64_t copied_bytes;  /* per operation, checked likewise */
    uint64_t touched_bytes; /* on the GPU and in memory that it caches, to say whether the case fits in L2 */
    int64_t deadline_ns;
    bool uses_side_stream;
    bool is_abridged; /* in such a pass, its operation leaves out what has no bearing on those metrics */
    double given;
    struct found found[4];
    char library[2][32]; /* the name and version of one that the case opened, for run.csv */

    /* The harness's own. */
    bool needs_gpu;
    uint64_t largest_bytes; /* of the sizes at which this process measures the variant */
    double gpu_hz;          /* while it was sampled; NaN if unknown */
    double emc_hz;
    int64_t mark_ns[MARK_COUNT];
    void (*on_mark)(struct trial *trial, int mark);
    void (*on_loading)(bool is_loading);
    enum outcome outcome;
    char note[400];
    bool allocation_failed;
    bool root_may_help; /* with what made it fail */
    struct flags flags;
};

/* Call it round the loading of a library and its kernels, which can take minutes from a memory card. */
static inline void trial_loading(struct trial *trial, bool is_loading)
{
    if (trial->on_loading)
        trial->on_loading(is_loading);
}

/* For an operation that may outlast the case limit: tells jetmark that it is getting on. */
static inline void trial_heartbeat(struct trial *trial)
{
    trial_loading(trial, false);
}

static inline void trial_mark(struct trial *trial, int mark)
{
    trial->mark_ns[mark] = clock_now_ns();
    if (trial->on_mark)
        trial->on_mark(trial, mark);
}

static inline bool trial_ok(const struct trial *trial)
{
    return trial->outcome == OUTCOME_OK;
}

/* Ends the case as failed or skipped; the first cause is kept. */
void trial_stop(struct trial *trial, enum outcome outcome, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Both are false, for `return trial_fail(...)`. Skipped means that this board cannot do it. */
#define trial_fail(trial, ...) (trial_stop(trial, OUTCOME_FAILED, __VA_ARGS__), false)
#define trial_skip(trial, ...) (trial_stop(trial, OUTCOME_SKIPPED, __VA_ARGS__), false)

/* For a setup that cannot take any size: skips the case, and says why, unless its size is such a multiple. */
bool trial_needs_multiple(struct trial *trial, uint64_t unit_bytes);

/* A remark or a flag to store beside the figures. */
void trial_note(struct trial *trial, const char *format, ...) __attribute__((format(printf, 2, 3)));
void trial_flag(struct trial *trial, enum flag flag);
