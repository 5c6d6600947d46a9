/* The traced execution of a repeat: its kernels' rows, and what it shows of the timed ones. */
#pragma once

#include "run/program_job.h"

/* Follows the timed executions. Returns whether the rows of the job's trace are to be stored. */
bool program_trace(struct program_job *job, const struct step *step);

/* For a repeat with no trace of its own: if other repeats' frames left work pending, so did these. */
void program_trace_inherit_work_pending(struct program_job *job);

/* Flags the wall time if any trace of the run showed that most of it passes before the program's loop begins.
 */
void program_trace_flag_start_up(struct program_job *job);
