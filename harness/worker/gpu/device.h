/* What the worker needs of the GPU, in terms free of CUDA. absent.c stands in when there is no toolkit. */
#pragma once

#include "measure/timer.h"
#include "util/facts.h"

#include <stdbool.h>

/* Adds the device query to the facts. False, with the cause and a remedy, if there is no usable GPU. */
bool device_query(struct facts *facts, GError **error);

/* Creates the context and proves that kernels compute. On failure the trial says why. */
bool device_open(struct trial *trial);

/* Objects to an operation that has returned while the GPU is still at its work. */
void device_check_finished(struct trial *trial);

/* For measure/gpu_clock.h. */
void device_load(struct trial *trial);
double device_count_hz(struct trial *trial);

struct call_cost {
    double launch_ns;
    double copy_ns;
};

/* The median time of an empty kernel, and of a copy of one word, each with its wait. */
struct call_cost device_time_calls(struct trial *trial);
/* One of each, untimed. */
void device_make_shortest_calls(struct trial *trial);

/* Checks for errors that the case left behind, and adds the flags that the device implies. */
void device_end_case(struct trial *trial);

/* False after a sticky error, when only a new process can use the GPU again. */
bool device_usable(void);

/* Before 11.7, CUPTI loses records or crashes if it attaches to a context that has been used. */
bool device_needs_cupti_first(void);
/* May come before device_open(); device_start_cupti() does it otherwise. */
bool device_attach_cupti(struct trial *trial);

/* Each starts a timer and tries it on one kernel; NULL, with the reason in the trial, if it does not work. */
const struct device_timer *device_start_cupti(struct trial *trial);
const struct device_timer *device_start_events(struct trial *trial);
