/* All of a machine's sensors, read together. */
#pragma once

#include "board/clocks.h"
#include "board/over_current.h"

struct channel {
    const char *kind; /* as store/course.h has them */
    const char *name;
    const char *unit;
    double value;
};

/* Which zones with a critical trip point answer, from the least to the most. */
enum heat_sight {
    HEAT_UNSEEN,
    HEAT_SEEN_ELSEWHERE, /* on a board that has no such zone for its CPU */
    HEAT_SEEN_AT_CPU
};

/* Each figure is NaN where unknown. */
struct reading {
    int64_t time_ns;
    double total_w;
    double hz[DOMAIN_COUNT];
    double dla_hz; /* of the fastest DLA that is at work */
    double hottest_c;
    enum heat_sight heat_sight;
    struct over_current over_current;
    bool held_back;       /* the kernel or NVML says that it lowers a clock */
    bool at_power_limit;  /* NVML says so; it is how such a GPU always runs a heavy load */
    bool card_is_resting; /* NVML says so of a discrete GPU */
    const char *too_hot;  /* a zone within the margin of its critical trip point, or NULL */
    bool blocked;         /* a read did not return, and so nothing is known */
    GArray *channels;     /* struct channel: everything that answered */
};

typedef struct sensors {
    struct clocks *clocks;
    GPtrArray *rails;
    GPtrArray *zones;
    GPtrArray *over_current_counters;
    GPtrArray *brake_files;
    GPtrArray *dla_folders;
    char *fan_file; /* NULL if there is no fan */
    bool blocked;   /* a thread is stuck reading them, so they are neither read nor freed any more */
    bool has_nvml;
    bool nvml_is_total; /* on a Jetson it sees the GPU's rail alone */
} Sensors;

/* `gpu_pci` is the GPU's address, or "". The sensors are valid until cores go on or off line. */
struct sensors *sensors_probe(bool is_jetson, const char *gpu_pci);
void sensors_free(struct sensors *sensors);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sensors, sensors_free)

/* What total_w is the power of; "" if there is no total. */
char *sensors_total_name(const struct sensors *sensors);

/* For how long total_w can show what went before; 0 if that is not known. */
int64_t sensors_total_lag_ns(const struct sensors *sensors);

/* The lowest temperature at which a zone slows the board down; NaN if unknown. */
double sensors_slowdown_c(const struct sensors *sensors);

/* The same for each zone that has one: "cpu-thermal:99 gpu-thermal:99". */
char *sensors_trips_text(const struct sensors *sensors);

typedef struct reading Reading;
/* Returns within seconds even if a driver does not. */
struct reading sensors_read(struct sensors *sensors);
void reading_clear(struct reading *reading);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reading, reading_clear)
