/* Threads pinned one to a core, which start each round of a job together. */
#pragma once

#include "measure/bench.h"

struct team;
typedef void team_job(int member, void *context);

/* Member 0 is the calling thread. NULL, with the trial failed, if a thread cannot be made. */
struct team *team_start(struct trial *trial, int member_count, team_job *job, void *context);

/* Runs the job once on every member and returns when all have finished. */
void team_run(struct team *team);

/* Has every member but the caller repeat the job until team_stop(). Returns once each has done it once. */
void team_run_behind(struct team *team);

/* Takes NULL. */
void team_stop(struct team *team);
