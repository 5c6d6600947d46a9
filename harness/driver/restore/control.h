/*
 * jetmark's charge of the board: the lock, the journal and the way back. Every change to a board goes through
 * here.
 */
#pragma once

#include "board/board.h"
#include "board/setting.h"
#include "restore/journal.h"

typedef struct control {
    struct board *board;
    int lock_fd;
    struct journal *journal; /* NULL while the board is as it was found */
    char *jetmark_path;      /* for the commands that are printed */
    bool tried_home;         /* control_restore() has had its try since the last change */
    bool fan_stayed;         /* at the speed that a step of the sweep gave it */
    bool just_booted;        /* this is the boot that the journal announced */
} Control;

/*
 * Takes a Jetson's lock, waiting this long for it, and reads the journal. After an announced reboot, counts
 * it and removes the unit.
 */
struct control *control_take(int64_t patience_ns, GError **error);
/* For a command that only looks: no lock and no journal. */
struct control *control_look(void);
void control_release(struct control *control);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Control, control_release)

/* The lock alone, for a machine that is no Jetson. */
bool control_lock(struct control *control, int64_t patience_ns, GError **error);

/* A script that looks whether the lock is free holds it for a moment. */
#define CONTROL_BRIEF_WAIT_NS INT64_C(1000000000)

/* Readies the log of changes, and the way back from a crash. */
void control_expect_changes(bool new_log);

/* Journals the board as it is, unless there is a journal already. */
bool control_begin(struct control *control, const char *run, const struct mode *home, GError **error);

/* The mode to go back to. */
const struct mode *control_home(const struct control *control);

enum entry {
    ENTRY_DONE,
    ENTRY_REFUSED, /* the setting did not take hold, and the sweep can go on */
    ENTRY_BROKEN   /* the journal or the way back failed, and it cannot */
};

/* Applies a setting that needs no reboot. Sets the error unless it is done, and lists what it does without.
 */
enum entry control_enter(struct control *control, const struct setting *setting, GString *gaps,
                         GError **error);

/* Whether the setting still holds. */
bool control_check(const struct control *control, const struct setting *setting, GError **error);

enum restore_result {
    RESTORED,
    RESTORE_NEEDS_REBOOT, /* all else is put back, and the journal is kept */
    RESTORE_FAILED        /* the journal is kept only if the mode is wrong, since a boot resets all else */
};

/* Never reboots. Sets the error only for RESTORE_FAILED. With `park`, a paused run can still use the journal.
 */
enum restore_result control_restore(struct control *control, bool park, GError **error);

/*
 * Announces a reboot, installs the unit that will run jetmark with these arguments, and has nvpmodel reboot.
 * `reboots_left` includes this one, and sets the cap unless a boot started this jetmark. On failure no unit
 * is left.
 */
bool control_reboot(struct control *control, const struct mode *mode, int reboots_left,
                    const char *const *arguments, const GString *plan, GError **error);

#define STUCK_REMEDY \
    "The board is NOT as it was found. It can still be measured, and a boot resets these values:\n  "

/* What an earlier run in this boot could not put back, or NULL; and those of them that still read wrong, with
 * the remedy. */
struct journal *control_load_stuck(const struct control *control);
char *control_describe_stuck(const struct control *control);
/* Tries those again. */
bool control_retry_stuck(const struct control *control, GError **error);

/* If the board is not as it was found, adds to the error the command that finishes the job. */
void control_add_advice(const struct control *control, GError **error);

/* Before a run: puts back what an earlier one left. `resumed` is the run that is about to go on, or NULL. */
bool control_notice_leftovers(struct control *control, const char *resumed, GError **error);

/* After an error: restores what can be restored without a reboot, and adds the advice. */
void control_give_up(struct control *control, GError **error);
