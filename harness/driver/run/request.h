/* Everything that decides what a run does. */
#pragma once

#include "plan/plan.h"
#include "program/program.h"
#include "restore/control.h"
#include "run/machine.h"
#include "run/subject.h"

struct request {
    const struct config *config;
    const GString *config_text; /* as config.ini has it */
    const struct plan *plan;
    const struct machine *machine;
    struct control *control;
    const struct program *program; /* NULL if none was given */
    GPtrArray *subjects;           /* struct subject */
    GPtrArray *records;            /* struct record: the run, or for ab both */
    const char *output;            /* the folder of them all */
    const char *verb;              /* the command that resumes it */
    const char *label;
    double ambient_c;            /* NaN if it was not given */
    const char *command;         /* as typed, for the record */
    const char *sudo_line;       /* for another run, into a new folder */
    const char *sudo_retry_line; /* for this one, which has not begun */
    bool is_dry;
    bool allow_reboot;
    bool allow_busy;
};

static inline struct record *request_record(const struct request *request)
{
    return request->records->pdata[0];
}
