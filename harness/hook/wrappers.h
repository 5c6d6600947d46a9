/* Stand-ins for those functions of the CUDA driver that launch, copy or wait. Each passes its call on. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/*
 * Every such function takes at most this many integers or pointers, and returns a status. On x86-64 and on
 * Arm a function ignores arguments beyond its own, so this one type does for all of them.
 */
#define DRIVER_PARAMETERS                                                                                   \
    uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d, uintptr_t e, uintptr_t f, uintptr_t g, uintptr_t h, \
        uintptr_t i, uintptr_t j, uintptr_t k
#define DRIVER_ARGUMENTS a, b, c, d, e, f, g, h, i, j, k

typedef int driver_function(DRIVER_PARAMETERS);

/* Takes a name with or without endings such as _v2 and _ptsz. */
bool wrappers_cover(const char *name);

/* The stand-in for the driver's function of that name; or the function itself if it needs or can get none. */
void *wrappers_wrap(const char *name, void *function);
