/* A program's rows from the figures that it printed. */
#pragma once

#include "program/program.h"
#include "run/task.h"
#include "store/run.h"

/*
 * `printed` is an array of struct printed_figure. What the program printed in the run's earlier repeats is
 * owed in this one too. The run's facts learn which times are printed for each frame, and
 * which models llama-bench ran; its figures may be renamed to match.
 */
void printed_rows_fill(struct task *task, const struct program *program, const GPtrArray *printed,
                       struct run *run);
