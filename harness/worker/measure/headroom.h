/*
 * How much more of the system's RAM a case may take without harming anything else. It reads the board's
 * files, which lie under --sysroot if that is given.
 */
#pragma once

#include "measure/bench.h"

/* NULL for the machine itself. */
void headroom_set_sysroot(const char *folder);

typedef struct headroom Headroom;

/* What a look found. */
struct room {
    double bytes;        /* that may still be taken; below 0 if the reserve is broken into */
    struct flags cause;  /* FLAG_CONTAINER_LIMIT if that is the nearest bound */
    struct flags alarm;  /* FLAG_SWAPPED, FLAG_MEMORY_PRESSURE, or FLAG_MEMORY_TAKEN */
    double unused_bytes; /* of those that may be taken, the part for which no cache must go */
};

/* Starts from the memory as it is now. NULL, with the trial skipped, if that cannot be read. */
struct headroom *headroom_begin(struct trial *trial);
void headroom_free(struct headroom *headroom);

/* What is left to others, of the RAM or of a container's limit, whichever bound is nearer. */
double headroom_reserve_bytes(const struct headroom *headroom);
double headroom_total_bytes(const struct headroom *headroom);

/* `held_bytes` is what the case has taken since it began. */
struct room headroom_look(const struct headroom *headroom, double held_bytes);

/* Makes this process the first that the kernel kills for lack of memory. Skips the trial if it cannot. */
bool headroom_volunteer(struct trial *trial);
