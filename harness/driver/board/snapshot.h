/* Every board file that jetmark, nvpmodel or jetson_clocks may write, with its value: path to text. */
#pragma once

#include "board/modes.h"
#include "util/dictionary.h"

/*
 * What cannot be read could not be put back. That is an error for a file that every setting may change, and
 * is added to `bars_max` for one that only jetson_clocks would.
 */
struct dictionary *snapshot_take(const GPtrArray *modes, GError **bars_max, GError **error);

/* Orin's cap file shows the locked rate while the memory is locked. This adds the cap once it can be read. */
void snapshot_add_hidden_cap(struct dictionary *snapshot, const GPtrArray *modes);
bool snapshot_is_hidden(const char *path);

/* What a path of a snapshot reads now, or NULL. */
char *snapshot_read(const char *path);

/* Mends what earlier versions of jetmark stored wrongly. */
void snapshot_upgrade(struct dictionary *snapshot);

/* Whether a path and value are such as a snapshot holds. */
bool snapshot_may_hold(const char *path, const char *value);
