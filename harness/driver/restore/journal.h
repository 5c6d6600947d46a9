/* What was found on the board, on disk before anything changes, so that any later process can put it back. */
#pragma once

#include "util/dictionary.h"
#include "util/folder.h"

#include <stdint.h>

#define STATE_FOLDER "/var/lib/jetmark"
#define JOURNAL_FILE "journal"
/* The journal of a run that is paused with the board as found; it matters only if that run goes on. */
#define PARKED_FILE "parked"
/* The values that would not go back; it matters until they do, or the board boots. */
#define STUCK_FILE "stuck"
#define CHANGE_LOG_FILE "changes.log"

typedef struct journal {
    char *run;         /* the run's folder; compared and printed, never opened */
    char *program;     /* jetmark's path; printed, never run */
    char *user;        /* "uid gid" of whoever asked, or "" */
    char *boot_id;     /* when this was last written */
    int64_t home_mode; /* -1 if the mode is unknown, and so never changed */
    int64_t boots;     /* counted so far */
    int64_t most_boots;
    int64_t reboot_announced;
    struct dictionary *found; /* a snapshot from before the first change */
    struct dictionary
        *step; /* one from before the clocks were set in this mode and boot; NULL if there is none */
} Journal;

struct journal *journal_new(void);
void journal_free(struct journal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Journal, journal_free)

/* NULL with no error if there is none. One that others could have written is refused. */
struct journal *journal_load(const char *file, GError **error);
bool journal_save(struct journal *journal, const char *file, GError **error);
bool journal_remove(const char *file, GError **error);

/* Whether the board has booted since the journal was written. */
bool journal_is_from_earlier_boot(const struct journal *journal);

/* The state folder, made if it is missing. */
struct folder *journal_folder(GError **error);
