/* A rack on disk: a folder with an entry for each board. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* What lies under a board's name. */
enum rack_entry {
    ENTRY_NONE,
    ENTRY_RUN,
    ENTRY_RUNS,   /* a folder of runs */
    ENTRY_BROKEN, /* meant for a run: an empty folder, a dead link, a part of a run, or runs further down */
    ENTRY_OTHER   /* a folder that has nothing to do with runs */
};

enum rack_entry rack_entry_at(const char *folder, const char *name);

/* Whether it is no run, nor a part of one, and has an entry that is a board's. */
bool rack_folder_exists(const char *path);

/* The names that are a board's in either folder, in natural order. */
GPtrArray *rack_board_names(const char *before, const char *after, GError **error);

/* The path of each board's run, by name. Refuses a board that has none, which would go unseen. */
GPtrArray *rack_run_paths(const char *folder, GError **error);
