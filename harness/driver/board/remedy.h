/* Commands and advice for a person, worded for the place where jetmark runs. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum confinement {
    CONFINED_NOT,
    CONFINED_IN_CONTAINER,
    CONFINED_IN_SNAP
};

enum confinement remedy_confinement(void);

/* "sudo ", or "" for a root who has no sudo. */
const char *remedy_sudo(void);

/* "sudo /path/to/jetmark WORD...", with this --sysroot. sudo has a PATH of its own, hence the full path. */
char *remedy_jetmark(const char *program, const char *first_word, ...) G_GNUC_NULL_TERMINATED;

/* The command that installs these Debian packages, or where there is no apt, a sentence. */
char *remedy_install(const char *packages, bool again);

/* How to get nvcc and CUPTI for a release of L4T, which may be "". */
char *remedy_toolkit(const char *l4t);

/* How to get at something of a Jetson's that is missing here and comes in that package. */
char *remedy_missing(const char *package);

const char *remedy_nvpmodel_packages(void);

#define UNDO_SETTING "sudo jetmark-setting undo"
#define NOT_IN_FORCE_HINT                                                                               \
    "If that comes back with a boot, something may use the GPU before nvpmodel: see 'journalctl -b -u " \
    "nvpmodel'"

/* Whether the script that advise and tune write was applied and not undone. */
bool remedy_setting_is_deployed(void);

/* What must come before a switch of mode, ending in ": "; "" if nothing. */
const char *remedy_before_switch(bool is_deployed, bool is_locked);
