/*
 * The state of a sweep, and of the setting that it is in. setting_entry.h enters a setting, and
 * setting_step.h measures in it.
 */
#pragma once

#include "monitor/heat_guard.h"
#include "run/request.h"
#include "run/route.h"
#include "util/clock.h"

/* The GPU's load file goes on showing our own last worker for a moment. */
#define GPU_LOAD_LAG_NS (300 * NS_PER_MS)

/* What carries over from one setting to the next. */
struct sweep {
    const struct request *request;
    const struct route *route;
    struct measurer measurer;
    struct heat_guard heat_guard;
    bool setting_failed;
    const char *last_gaps; /* interned: the last notice of what a setting does without on this board */
    double start_c;        /* the hottest zone before the first setting; NaN until then */
};

/* One setting, from applying it to its last repeat. */
typedef struct setting_run {
    struct sweep *sweep;
    struct setting setting;
    struct record *record; /* of the step in hand */
    struct sensors *sensors;
    struct shared_pass *shared_pass;
    struct conditions conditions;
    int64_t locked_hz[DOMAIN_COUNT]; /* 0 for a clock that is not locked */
    bool keeps_losing_watts;         /* a second try was in vain, so later repeats get none */
    GError *refusal;                 /* why the setting does not hold; NULL while it does */
} SettingRun;

/* For the step's setting, with no sensors and no conditions yet. Does not touch the board. */
struct setting_run *setting_run_new(struct sweep *sweep, const struct step *step);
/* Reports a setting that did not hold, and frees the run. Does not restore the board. */
void setting_run_leave(struct setting_run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SettingRun, setting_run_leave)

bool setting_run_is_on_jetson(const struct setting_run *run);

/* Whether the sensors give the machine's total watts. */
bool setting_run_has_watts(const struct setting_run *run);
