/* The rows of a program that works in stages: its latency from end to end, its drops, and a case for each
 * stage. */
#pragma once

#include "program/frames.h"
#include "program/program.h"
#include "run/task.h"
#include "store/run.h"
#include "util/bounds.h"

#define PIPELINE_MOST_ROWS (4 * (LIMIT_STAGES + 1))

/* Adds to the program's own rows. A latency that earlier repeats had is owed in this one too. */
void pipeline_rows_fill(struct task *task, const struct program *program, const struct pipeline *pipeline,
                        const struct run *run);

/* Must come after all of the program's own rows, since those are found by their metric alone. */
void pipeline_rows_add_stages(struct task *task, const struct pipeline *pipeline);
