/*
 * The memory and the cores that a program and its service use during the timed executions of a repeat. A
 * thread of its own looks at them, so that the program's lines are still read when they come.
 */
#pragma once

#include "monitor/service.h"
#include "program/execution.h"
#include "program/memory_peak.h"

struct usage_watch;

struct usage {
    struct memory_figure memory;
    double cores;
    bool cores_lack_window; /* it was too short, so they are those of the whole execution */
};

/* The service may be NULL, and is the watch's alone until it ends. */
struct usage_watch *usage_watch_begin(struct service *service, bool counts_gpu_memory);

/* Adds what the kernel counted of an execution, which is exact however short that was. */
void usage_watch_add(struct usage_watch *watch, const struct execution *execution);

/* Frees the watch. The cores are of that execution's window, or with NULL of all executions. */
struct usage usage_watch_end(struct usage_watch *watch, const struct execution *windowed);

/* The memory that the program holds now and that no file backs; 0 before it has been seen. */
int64_t usage_watch_own_bytes(const struct usage_watch *watch);
