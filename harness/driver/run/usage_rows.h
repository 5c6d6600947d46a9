/* The rows peak_memory and cpu of the case program/NAME. */
#pragma once

#include "run/program_job.h"

/* Adds them to the program's own task, once that is finished. */
void usage_rows_add(const struct program_job *job);
