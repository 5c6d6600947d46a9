/* What a traced execution says of a program's frames: their account, its prices, and a timeline. */
#pragma once

#include "program/profile.h"
#include "run/program_job.h"

/*
 * Adds the account's rows to the job's trace. If there can be none, the note of gpu_time says why.
 * `traced_usage` is that of the traced execution.
 */
void program_account(struct program_job *job, const struct step *step, const struct profile *profile,
                     struct usage traced_usage);
