/* The rows of the case program/NAME that its untraced executions give. */
#pragma once

#include "program/execution.h"
#include "run/task.h"
#include "store/run.h"

/* The tasks of one repeat, at the indices PHASE_HOST, PHASE_LOAD and PHASE_DEVICE. The program's own figures
 * come first. */
GPtrArray *program_rows_tasks(const struct program *program, const struct config *config, const char *setting,
                              int repeat);

/* These fill the host task. What the program gave in the run's earlier repeats is owed in this one too. */
void program_rows_take_frames(struct task *task, const struct frames *frames, const struct run *run);
void program_rows_take_printed(struct task *task, const struct program *program, const GPtrArray *printed,
                               struct run *run);

/* Takes an array of double. */
void program_rows_take_walls(struct task *task, GArray *walls_ns);

/* Flags the frames' times, and leaves their rate. */
void program_rows_flag_frame_times(struct task *task, enum flag flag);
