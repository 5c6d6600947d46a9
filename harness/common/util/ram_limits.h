/* The bounds on this process's RAM, and the reserve under each. `root` is a sysroot, or "" for none. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Each is NaN if it is unknown. */
struct system_memory {
    double total_bytes;
    double available_bytes;
    double free_bytes;
    double swap_free_bytes;
};

struct system_memory system_memory_in(const char *root);
double system_reserve_bytes(struct system_memory memory);

/* A cgroup with a limit. */
struct container {
    const struct cgroup_files *files;
    char *folder;
    double limit_bytes;
    double used_at_first_bytes;
};

/* An array of struct container: this process's cgroup and those above it. */
GArray *containers_find(const char *root);
double container_used_bytes(const struct container *container);
/* What is left above its reserve with so much in use. */
double container_room_bytes(const struct container *container, double used_bytes);

struct ram_bound {
    double room_bytes; /* above the reserve */
    double reserve_bytes;
    bool is_container;
};

/* As things were when the containers were found. */
struct ram_bound ram_nearest_bound(struct system_memory memory, const GArray *containers);

/* Makes this process the first that the kernel kills for lack of memory. Sets errno if it cannot. */
bool ram_volunteer(void);
