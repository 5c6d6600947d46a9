/* What filling in the rows of the case program/NAME takes, whatever their figures come from. */
#pragma once

#include "run/task.h"
#include "store/run.h"

enum {
    FEWEST_TIMES_FOR_A_TAIL = 4
};

/* Adds a row like the template, for another metric. */
void program_rows_add(struct task *task, struct row template_row, const char *metric, const char *unit,
                      uint64_t flag_bits);

/* For a row that could not be known beforehand. It goes before the wall time, which then no longer leads. */
struct row *program_rows_add_unforeseen(struct task *task, const char *metric, const char *unit,
                                        uint64_t flag_bits);

void program_rows_fail(struct row *row, const char *note);

/* Whether a stored series is of the same case as the task. */
bool program_rows_own_series(const struct series *series, const struct task *task);

/* Sets the median, least and most from an array of double, which it sorts. */
void program_rows_take_values(struct row *row, GArray *values);
/* Sets the p99, and keeps times at evenly spaced ranks so that repeats can be pooled. */
void program_rows_take_tail(struct task *task, struct row *row, const GArray *sorted_ns);
void program_rows_keep_samples(struct task *task, const char *metric, const double *values, guint count);
