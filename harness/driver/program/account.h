/*
 * The account of a frame: where its time goes, and what it does. Each moment belongs to one part, so the
 * parts add up. While the GPU works, the time is the GPU's, whatever the CPU does meanwhile.
 */
#pragma once

#include "store/run.h"

enum account_entry {
    /* The parts, in ns. Where two fall together, the earlier one has the time. */
    PART_KERNELS,
    PART_COPIES,
    PART_ALLOCATING,
    PART_WAITING,
    PART_LAUNCHING,
    PART_CPU,
    PART_ASLEEP,
    PART_COUNT,

    /* What a frame does. */
    ACCOUNT_LAUNCHES = PART_COUNT, /* of kernels, fills and copies, outside any graph */
    ACCOUNT_GRAPH_LAUNCHES,
    ACCOUNT_ALLOCATIONS,   /* and frees */
    ACCOUNT_INNER_WAITS,   /* with kernels before and after them */
    ACCOUNT_INNER_WAIT_NS, /* that the frame would be shorter without them */
    ACCOUNT_BLOCKED_NS,    /* for which its thread waits or sleeps while the GPU works */
    /* Copies from and to pageable memory. Their times are among PART_COPIES. */
    ACCOUNT_UPLOADS,
    ACCOUNT_UPLOAD_BYTES,
    ACCOUNT_UPLOAD_NS,
    ACCOUNT_DOWNLOADS,
    ACCOUNT_DOWNLOAD_BYTES,
    ACCOUNT_DOWNLOAD_NS,
    ACCOUNT_CHANGING_PERCENT,      /* of the frames: their kernels or sizes are not those of the one before */
    ACCOUNT_OTHER_THREADS_PERCENT, /* of the launches: they come from another thread than the frame's */
    ACCOUNT_TOP_KERNELS_PERCENT,   /* of the kernels' time, for the three that take the most */

    /* What things cost on this board. Each is NaN unless it was measured. */
    PRICE_ROUND_TRIP_NS,
    PRICE_GRAPH_NODE_NS,
    PRICE_PINNED_UPLOAD_NS, /* for a copy of the frame's mean size */
    PRICE_PINNED_DOWNLOAD_NS,
    ACCOUNT_ENTRY_COUNT,
    FIRST_PRICE = PRICE_ROUND_TRIP_NS
};

struct account {
    double of[ACCOUNT_ENTRY_COUNT];
    const char *top_kernels; /* their names in a list; interned */
};

/* With every figure 0, and no price. */
struct account account_empty(void);

double account_frame_ns(const struct account *account);
double account_gpu_ns(const struct account *account);

/*
 * Turns a traced frame's account into that of the untraced frame, which takes `frame_ns`. `extra_cpu_ns` is
 * how much more CPU time a traced frame took, or NaN if that is not known.
 */
void account_remove_tracing(struct account *account, double frame_ns, double extra_cpu_ns);

const char *account_metric(enum account_entry entry);
struct row_key account_key(const char *setting, enum account_entry entry);

/* Appends the case frame/account to an array of struct row. */
void account_rows(const struct account *account, const char *setting, int repeat, GArray *rows);

/* A setting's account from the medians of its repeats, fitted to its median frame. False if it has none. */
bool account_of_result(const struct result *result, struct account *account);
