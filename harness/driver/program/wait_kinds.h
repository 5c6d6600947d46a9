/* A program's waits for the GPU, sorted into kinds. A kind is one place in its code, as far as can be told.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct gpu_wait {
    int64_t start_ns;
    int64_t end_ns;
    uint64_t signature; /* see protocol/wait_file.h */
    uint32_t process_id;
    uint32_t thread_id;
    uint32_t launch_count; /* of its process so far */
};

/*
 * A wait counts only if a kernel was launched since the last one of its kind. That leaves out the loading of
 * weights, and makes one wait of several copies in a row.
 */
struct wait_kind {
    uint64_t signature;
    uint32_t process_id;
    GArray *ends_ns;       /* double, in order */
    GArray *launch_counts; /* double: its process's at each of those */
    /* The time up to each from its thread's wait before, without the longest few, which may be start-up. */
    double owned_ns;
    bool has_several_threads;
    uint32_t first_launch_count;
    uint32_t last_launch_count;
};

/* An array that owns its struct wait_kind, of those that have a wait that counts. */
GPtrArray *wait_kinds_of(const struct gpu_wait *waits, guint count);

double wait_kind_first_ns(const struct wait_kind *kind);
double wait_kind_last_ns(const struct wait_kind *kind);

/* How many of its waits ended from the other's first to the other's last. */
guint wait_kind_count_during(const struct wait_kind *kind, const struct wait_kind *other);
