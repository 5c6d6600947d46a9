/* A program's rows from its frames: the worst figures of all names, and those of each name. */
#pragma once

#include "program/frames.h"
#include "program/program.h"
#include "run/task.h"
#include "store/run.h"

/* Adds the rows that any program with frames owes. */
void frame_rows_add(struct task *task, const struct program *program, struct row template_row);

/* A name that had frames in the run's earlier repeats is owed in this one too. */
void frame_rows_fill(struct task *task, const struct frames *frames, const struct run *run);

/* Flags the frames' times, and leaves their rate. */
void frame_rows_flag_times(struct task *task, enum flag flag);
