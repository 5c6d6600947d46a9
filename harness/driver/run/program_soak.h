/* Stores how a soaked program and the board get on, as it goes, so that a soak that is cut short keeps what
 * it had. */
#pragma once

#include "run/program_job.h"

struct program_soak *program_soak_begin(struct program_job *job, const struct step *step,
                                        struct usage_watch *usage);

/* For the `on_tick` of the execution's spec. */
void program_soak_tick(void *context);

/* Once the execution has ended, however it did: stores its speed over time, and frees the soak. */
void program_soak_end(struct program_soak *soak);
