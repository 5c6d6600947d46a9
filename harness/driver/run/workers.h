/* Runs one repeat's tasks in a fresh worker, and in further ones if a worker dies. */
#pragma once

#include "monitor/monitor.h"
#include "run/progress.h"
#include "run/shared_pass.h"
#include "run/task.h"
#include "util/facts.h"

/* What carries over from one repeat to the next. */
struct measurer {
    const struct config *config;
    const char *no_gpu;    /* why GPU cases are skipped; NULL if they are not */
    const char *sudo_line; /* the command that would get CUPTI */
    uint64_t budget_bytes;
    bool gpu_shares_ram;
    bool is_expendable; /* each worker is the kernel's first choice to kill */
    /*
     * The run's facts. Its "timer" is auto until a device timer has worked, and fixed from then on, because
     * repeats from different timers must not be mixed.
     */
    struct facts *facts;
    bool root_may_help; /* with getting CUPTI */
    bool has_had_cupti; /* since this jetmark started */
    struct progress progress;
    const char *title;               /* of the repeat in hand */
    const struct sensors *sensors;   /* for the files that the worker watches; NULL for none */
    struct shared_pass *shared_pass; /* of the setting in hand; NULL if every case takes both passes */
    struct monitor *monitor;         /* NULL if no sensors are being read */
};

/* False only if no worker can be started, a signal came, or a resumed run is refused its timer; a case that
 * fails is a row, not an error. */
bool workers_run(struct measurer *measurer, GPtrArray *tasks, GError **error);

/* Ends a task, or overrules how it ended. */
void measurer_finish_task(struct measurer *measurer, struct task *task, enum status status, const char *note);

/* Gives the tasks' device rows the run's timer. */
void measurer_name_timer(const struct measurer *measurer, GPtrArray *tasks);
