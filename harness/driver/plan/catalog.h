/* What the worker can measure, as it describes itself. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct known_metric {
    char *name;
    char *unit;
    bool on_device;
};

struct known_variant {
    const struct known_benchmark *benchmark;
    char *name;
    char *summary;
    bool needs_gpu;
    bool sparse;
    bool once; /* in a process, so it cannot be a steady load */
    bool sizeless;
    const char *needs_fact;   /* interned; "" for none */
    uint64_t long_from_bytes; /* from this size an operation takes milliseconds on any GPU; or 0 */
    GPtrArray *metrics;       /* struct known_metric */
};

struct known_benchmark {
    char *name;
    char *summary;
    char *default_sizes; /* "" if its cases have no size */
    bool is_built;       /* false: it needs a CUDA toolkit, and has no variants here */
    GPtrArray *variants; /* struct known_variant */
    bool goes_last;
    bool fills_memory; /* so it is measured only if it is asked for by name */
};

/* An array of struct known_benchmark. */
GPtrArray *catalog_load(GError **error);

const struct known_variant *catalog_find_variant(const GPtrArray *catalog, const char *benchmark,
                                                 const char *name);
const struct known_benchmark *catalog_find(const GPtrArray *catalog, const char *name);
