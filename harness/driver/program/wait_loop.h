/*
 * Finds a program's frame loop in its waits for the GPU. The kind of wait that owns the most time belongs to
 * the loop, and a kind that keeps the same pace from start to end marks the frames. That stands only if
 * nothing suggests another frame, since a wrong one is worse than none. docs/programs.md has the rules.
 */
#pragma once

#include "program/wait_kinds.h"

enum {
    FEWEST_LOOP_TURNS = 10,
    MOST_LOOP_CANDIDATES = 4
};

enum loop_finding {
    LOOP_NONE,
    LOOP_IS_MINOR,  /* something repeats, but it is not where the GPU's work is */
    LOOP_IS_UNEVEN, /* one kind of wait repeats, but may come several times in a frame, or miss some */
    LOOP_IS_ONE_OF_SEVERAL,
    LOOP_FOUND
};

struct loop_candidate {
    double period_ns;
    guint count;
};

struct wait_loop {
    enum loop_finding finding;
    /* Unless there is none, the rest is of the likeliest loop. */
    uint64_t signature; /* with the process, the kind of wait that marks its turns */
    uint32_t process_id;
    bool has_several_threads;
    double launches_a_turn;
    int64_t first_ns;
    struct loop_candidate candidates[MOST_LOOP_CANDIDATES]; /* that loop first */
    guint candidate_count;
};

struct wait_loop wait_loop_find(const struct gpu_wait *waits, guint count);
