/*
 * Follows some processes and all that they start, and adds up their CPU time. A look reads only the members
 * and what is new, so that it costs little beside a program that is being timed.
 */
#pragma once

#include "monitor/processes.h"

typedef struct family Family;

struct family_spec {
    const char *proc;
    /* Whether a process belongs whatever its parent. */
    bool (*is_founder)(const struct process_stat *stat, void *context);
    void *context;
    bool leaves_out_jetmark; /* and its descendants, whose CPU time is already counted as its own */
};

/* It has no members until the first look. */
struct family *family_new(struct family_spec spec);
void family_free(struct family *family);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Family, family_free)

void family_look(struct family *family);

/* These are as of the last look. The members are struct process_stat, the oldest first. */
const GArray *family_members(const struct family *family);
bool family_has(const struct family *family, pid_t pid);
/* It never falls, and keeps the time of members that have ended. */
double family_cpu_s(const struct family *family);
const char *family_proc(const struct family *family);
