/* What a setting turned out to be under load: its row of settings.csv. */
#pragma once

#include "board/setting.h"
#include "protocol/flags.h"
#include "store/side_file.h"

/* Each figure is NaN where unknown. */
struct conditions {
    double hz[DOMAIN_COUNT];
    double idle_w;
    double temperature_c; /* the highest */
    double cpu_cores;
    double gpu_multiprocessors;
    double peak_gb_per_s;
    double dla_hz;
    double over_current_per_s; /* in its worst repeat */
    bool failed;               /* the setting did not hold */
    struct flags flags;        /* of the setting as a whole; result_disturbances() adds those of its rows */
    const char *note;          /* why it failed, or what it does without on this board; interned */
    const char *limits;        /* as board/limits.h has them; interned */
    /* What was asked for; known only of a stored run. */
    double mode_id;
    double requested_hz[DOMAIN_COUNT];
};

#define SETTINGS_HEADER                                                                                   \
    "setting,mode,gpu_hz,emc_hz,cpu_hz,idle_w,requested_mode_id,requested_clocks,requested_gpu_hz,"       \
    "requested_emc_hz,requested_cpu_hz,status,temperature_c,cpu_cores,gpu_multiprocessors,peak_gb_per_s," \
    "dla_hz,over_current_per_s,limits,flags,note\n"

struct conditions conditions_unknown(void);

/* A run's settings.csv, as side_file_load() gives it, and one of its rows. */
struct side_file *conditions_file(const char *run);
struct conditions conditions_read(const struct side_file *file, guint row);

void conditions_put(GString *out, const struct setting *setting, const struct conditions *conditions);
