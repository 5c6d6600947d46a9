/* Whether a program died for lack of memory. The kernel sends a plain SIGKILL, and only counts its reason. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum memory_death {
    MEMORY_DEATH_NONE,
    MEMORY_DEATH_UNKNOWN, /* Linux counts them from 4.13 on */
    MEMORY_DEATH_SEEN     /* of some process, which need not be the program's */
};

/* How many there have been since the boot, at a container's limit too; -1 if unknown. */
int64_t memory_death_count(void);
enum memory_death memory_death_since(int64_t count);

/* Takes the words for how a program failed, and returns them with what memory has to do with it. */
char *memory_death_explain(const char *ending, int wait_status, enum memory_death death);

/* What to do about it. */
char *memory_death_remedy(void);
