/* The three tasks of one repeat of a program, with the rows that are known before it runs. */
#pragma once

#include "program/program.h"
#include "run/task.h"

/* At the indices PHASE_HOST (its own figures), PHASE_LOAD (watts) and PHASE_DEVICE (the trace). */
GPtrArray *program_tasks(const struct program *program, const struct config *config, const char *setting,
                         int repeat);
