/* What would make a frame shorter, and by how much, going by its account and this board's prices. */
#pragma once

#include "program/account.h"

enum cure_kind {
    CURE_GRAPH,
    CURE_PINNED,
    CURE_FEWER_WAITS,
    CURE_KEEP_MEMORY,
    CURE_LESS_CPU,
    CURE_COUNT
};

struct cure {
    enum cure_kind kind;
    double frame_ns; /* predicted, with this cure alone */
};

/* Why a frame that spends much of its time launching is offered no graph. */
enum graph_obstacle {
    OBSTACLE_NONE,
    OBSTACLE_HAS_A_GRAPH,
    OBSTACLE_CHANGES,
    OBSTACLE_ALLOCATES,
    OBSTACLE_WAITS,
    OBSTACLE_NO_PRICE
};

enum bottleneck {
    BOTTLENECK_UNNAMED, /* the largest part says enough, or none stands out */
    BOTTLENECK_GPU,
    BOTTLENECK_COPIES,
    BOTTLENECK_CPU
};

struct cure_context {
    bool is_period;          /* so its sleep is no part of the frame */
    bool pinned_is_uncached; /* for the CPU */
    double noise_share;      /* how far the frame's time is known */
};

struct diagnosis {
    double frame_ns;
    enum account_entry largest_part;
    enum bottleneck bottleneck;
    bool has_several_threads; /* whose work overlaps, so that no cure can be predicted */
    enum graph_obstacle graph_obstacle;
    struct cure cures[CURE_COUNT]; /* the largest saving first */
    guint cure_count;
};

struct diagnosis diagnose(const struct account *account, struct cure_context context);

/* `frame` is the setting's median frame, in each. It is not valid if the program went wrong, or if the range
 * ends before its work. */
bool frames_can_be_accounted(const struct series *frame);
struct cure_context cure_context_of(const struct series *frame);

/* Whether a price could change the diagnosis of this account, and so is worth measuring. */
bool cures_need_price(const struct account *account, enum account_entry price);

/* The furthest that such predictions have been from a cured frame, as a share of it; NaN if none was tried.
 */
double cure_worst_error(enum cure_kind kind);
