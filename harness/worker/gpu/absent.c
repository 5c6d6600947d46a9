/* The GPU of a worker that was built with no CUDA toolkit. */
#include "gpu/device.h"

#include "util/error.h"

#include <math.h>

#define NO_TOOLKIT "jetmark was built without a CUDA toolkit"

bool device_query(struct facts *facts, GError **error)
{
    facts_set(facts, FACT_GPU_RUNTIME, "none");
    return fail(error, EXIT_INCOMPLETE, NO_TOOLKIT);
}

bool device_open(struct trial *trial)
{
    return trial_fail(trial, NO_TOOLKIT);
}

void device_end_case(struct trial *trial)
{
    device_open(trial);
}

void device_check_finished(struct trial *trial)
{
    device_open(trial);
}

void device_load(struct trial *trial)
{
    device_open(trial);
}

double device_count_hz(struct trial *trial)
{
    device_open(trial);
    return NAN;
}

bool device_needs_cupti_first(void)
{
    return false;
}

bool device_attach_cupti(struct trial *trial)
{
    return device_open(trial);
}

bool device_usable(void)
{
    return true;
}

const struct device_timer *device_start_cupti(struct trial *trial)
{
    device_open(trial);
    return NULL;
}

const struct device_timer *device_start_events(struct trial *trial)
{
    return device_start_cupti(trial);
}

struct call_cost device_time_calls(struct trial *trial)
{
    device_open(trial);
    return (struct call_cost){0};
}
