/* One repeat of a user's program, in progress. */
#pragma once

#include "program/execution.h"
#include "program/usage.h"
#include "run/subject.h"

struct program_job {
    struct subject *subject;
    struct measurer *measurer;
    struct task *own;   /* the program's own figures, from the timed executions */
    struct task *load;  /* the watts during them */
    struct task *trace; /* what the traced execution gives */

    GPtrArray *printed;    /* struct printed_figure */
    struct execution last; /* of those that were not traced */
    struct flags flags;    /* of any timed execution */
    char *stall;           /* the words for that flag, or NULL */
    char *failure;         /* the note for the rows that it fails; NULL so far as all is well */
    struct usage usage;
    bool saw_memory_death; /* of any process, during a timed execution */
    bool has_checked_waits;
    char *heading;
};

/* Shows `what` as the progress, and gives the spec for such an execution, valid until the next call. */
struct execution_spec program_job_spec(struct program_job *job, const char *what);

void program_job_clear(struct program_job *job);
