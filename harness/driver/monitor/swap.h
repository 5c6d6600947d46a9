/* Whether the board has swapped. */
#pragma once

#include <stdbool.h>

/* The bytes that have gone to and from swap since the boot; NaN if that is unknown. */
double swap_moved_bytes(void);

/* Whether more has moved since that reading than a board at ease moves. */
bool swap_is_heavy_since(double moved_bytes);
