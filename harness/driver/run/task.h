/* One case in one phase of a repeat, and the rows that it owes whatever becomes of it. */
#pragma once

#include "plan/plan.h"
#include "protocol/protocol.h"
#include "store/row.h"

struct task {
    /* Its subject measures it, so only the sensors know its clocks, and `planned` has only its times. */
    bool has_no_worker;
    struct planned_case planned; /* with the timing of this phase */
    enum phase phase;
    GArray *rows;       /* struct row; a worker's device rows get their timer once the repeat is over */
    GPtrArray *samples; /* for each row, its raw samples as text, or NULL */
    bool finished;
    /* Of a host task that is put off, the device task that may measure it too; and the other way. Else NULL.
     */
    struct task *shares_with;
    /* When it sampled, and how many operations; 0 unless it ended well. */
    int64_t start_ns;
    int64_t end_ns;
    uint64_t operation_count;
    double operation_ns; /* 0 if the operations fill that time */
};

/* With no rows yet. */
struct task *task_new(const struct planned_case *planned, enum phase phase);
/* An empty array that owns its tasks. */
GPtrArray *tasks_new(void);
/* Adds a row with no figure yet, and returns it until the next is added. */
struct row *task_add_row(struct task *task, struct row_key key, const char *unit, int repeat);
/* NULL if it has none of that metric. */
struct row *task_row(const struct task *task, const char *metric);
/* Sensors and governors lag, so the first third of a load is not looked at. */
void task_set_load_time(struct task *task, int64_t load_ns);

/*
 * For a clock that a governor moves: within each phase, first what needs it at rest, then what needs it at
 * the top, so that it is raised once, and last what needs no GPU.
 */
void tasks_group_by_clock(GPtrArray *tasks);

/* The task as the worker's command line has it. */
char *task_argument(const struct task *task);

/* The time it is meant to take, and a rough guess at what it will take with its set-up. */
int64_t task_planned_ns(const struct task *task);
double task_estimate_ns(const struct task *task);

/* Take in the worker's figure and samples lines, without their first field. */
double task_number(const char *text);
void task_take_figure(struct task *task, char **fields);
void task_take_samples(struct task *task, const char *metric, const char *values);
void task_take_window(struct task *task, const char *window);
/* For the rows that have none yet. */
void task_take_clocks(struct task *task, double gpu_hz, double emc_hz);
/* Each flags all of its rows. */
void task_flag(struct task *task, enum flag flag);
void task_take_flags(struct task *task, struct flags flags);

/* Rows of a task that is not ok lose their figures; rows of one that is, but that got none, fail. */
void task_finish(struct task *task, enum status status, const char *note);

/* Adds its rows to an array of struct row, and its lines for samples.csv. */
void task_deliver(const struct task *task, GArray *rows, GString *samples);
