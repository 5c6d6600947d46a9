/* Runs of a program with seeded figures, which are stored and then read as any run is. */
#pragma once

#include "store/run.h"

#include <glib/gstdio.h>
#include <math.h>

enum {
    MOST_SETTINGS = 5,
    REPEAT_COUNT = 6
};

enum metric {
    P50,
    P99,
    RATE,
    POWER,
    CALL,
    METRIC_COUNT
};

static const char *const METRIC_KEYS[] = {"program,node,,p50,host,ns", "program,node,,p99,host,ns",
                                          "program,node,,rate,host,frames/s", "program,node,,power,sensor,W",
                                          "launch,null-kernel,,call,host,ns"};

struct generated_row {
    double values[REPEAT_COUNT];
    struct flags flags;
    bool is_lost;
};

struct generated_run {
    int setting_count;
    struct generated_row rows[MOST_SETTINGS][METRIC_COUNT];
    bool is_side; /* of an `ab` */
};

static inline double normal(GRand *random)
{
    return sqrt(-2 * log(1 - g_rand_double(random))) * cos(2 * G_PI * g_rand_double(random));
}

static inline void generate_row(GRand *random, struct generated_row *row, double level, double noise)
{
    for (int repeat = 0; repeat < REPEAT_COUNT; repeat++)
        row->values[repeat] = level * exp(noise * normal(random));
}

/* Each figure of a setting is drawn alone, within a factor of `spread` of the usual one. */
static inline struct generated_run generate_run(GRand *random, int setting_count, double spread)
{
    static const double usual[] = {12e6, 20e6, 30, 10, 5000};
    struct generated_run run = {.setting_count = setting_count};
    double noise = g_rand_double_range(random, 0.001, 0.04);
    for (int setting = 0; setting < setting_count; setting++) {
        for (int metric = 0; metric < METRIC_COUNT; metric++) {
            double level = usual[metric] * pow(spread, g_rand_double_range(random, -1, 1));
            generate_row(random, &run.rows[setting][metric], level, noise);
        }
        flags_add(&run.rows[setting][P99].flags, FLAG_TAIL);
    }
    return run;
}

static inline const char *setting_name(int setting)
{
    static const char *const names[] = {"A/max", "B/max", "C/max", "D/max", "E/max"};
    return g_intern_static_string(names[setting]);
}

static inline void add_lines(GPtrArray *lines, const struct generated_row *row, int setting, int metric)
{
    for (int repeat = 0; repeat < REPEAT_COUNT; repeat++) {
        g_autofree char *figure =
            row->is_lost ? g_strdup("failed,,") : g_strdup_printf("ok,500,%.9g", row->values[repeat]);
        g_ptr_array_add(lines, g_strdup_printf("%s,%s,%d,%s,%s\n", setting_name(setting), METRIC_KEYS[metric],
                                               repeat + 1, figure, flags_text(row->flags)));
    }
}

static inline void store_file(const char *folder, const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (!g_file_set_contents(path, text, -1, NULL))
        g_error("cannot write %s", path);
}

static inline void remove_file(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_remove(path);
}

/* With a `shuffler`, the lines are stored in a random order. */
static inline struct run *generated_load(const struct generated_run *generated, GRand *shuffler)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    for (int setting = 0; setting < generated->setting_count; setting++)
        for (int metric = 0; metric < METRIC_COUNT; metric++)
            add_lines(lines, &generated->rows[setting][metric], setting, metric);
    g_autoptr(GString) text = g_string_new(
        "setting,benchmark,variant,bytes,metric,timer,unit,repeat,status,samples,median,flags\n");
    while (lines->len) {
        guint next = shuffler ? (guint)g_rand_int_range(shuffler, 0, (gint32)lines->len) : 0;
        g_string_append(text, lines->pdata[next]);
        g_ptr_array_remove_index(lines, next);
    }
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    store_file(folder, "repeats.csv", text->str);
    store_file(folder, "run.csv",
               generated->is_side ? "key,value\nformat,1\nboard,b\npair,1\nrounds,6\n"
                                  : "key,value\nformat,1\nboard,b\n");
    struct run *run = run_load(folder, NULL);
    remove_file(folder, "repeats.csv");
    remove_file(folder, "run.csv");
    g_rmdir(folder);
    return run;
}
