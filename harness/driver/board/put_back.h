/* Makes the board read as a snapshot did. */
#pragma once

#include "util/dictionary.h"

/*
 * Writes whatever differs and reads it back. Returns the part of the snapshot that would not go back, and
 * adds a line for each such value to the error.
 */
struct dictionary *put_back(const struct dictionary *snapshot, GError **error);

/* A line for each value that the board does not read, without writing any; NULL if there is none. */
char *put_back_describe_differences(const struct dictionary *snapshot);
