/* The figures that a program has printed in one repeat, which may be several executions. */
#pragma once

#include "plan/metric_rule.h"
#include "program/cadence.h"
#include "program/llm_setup.h"
#include "program/outages.h"
#include "program/speed_course.h"
#include "protocol/flags.h"
#include "stats/moments.h"

/* Where a line falls. */
enum moment {
    BEFORE_WINDOW,
    IN_WINDOW,
    AFTER_WINDOW
};

struct printed_line {
    const char *text;
    int64_t at_ns;
    enum moment moment;
    bool may_be_start_up; /* neither --ready nor --skip has said where start-up ends */
};

/* What the execution in hand has printed of one figure. */
struct printing {
    uint64_t count;
    double held_first; /* until it is known whether many follow */
    bool holds_first;
    double aggregate; /* the highest, the sum or the last so far */
    bool is_late;     /* they all came after the window, as a summary does */
    bool had_start_up_zero;
    struct outages outages; /* of a rate */
    struct histogram times; /* of a time */

    double last_rate;
    struct cadence early; /* before the window */
    struct cadence cadence;
};

struct printed_figure {
    const char *name; /* interned, like the unit */
    const char *unit;
    struct flags flags;
    enum aggregate aggregate;
    /* double: for a median all the figures, or of very many a fair sample; otherwise one for each execution
     */
    GArray *values;
    uint64_t value_count; /* that were offered to that array */
    uint64_t count;
    uint64_t execution_count;
    double printing_s; /* the time over which they were printed */
    struct moments
        inner_rates;        /* all but an execution's first and last, which may be of a part of a period */
    bool is_called_average; /* by the line that it is in */
    char *refusal;          /* why a match could not be read, or NULL */
    struct llm_setup *llm;  /* for a test of llama-bench; else NULL */
    struct speed_course *course; /* of a time or a rate that was printed within the window; else NULL */
    struct printing printing;
};

/* An empty array that owns its struct printed_figure. */
GPtrArray *printed_new(void);
struct printed_figure *printed_find(const GPtrArray *printed, const char *name);

/* One figure of a known tool, as printed. */
void printed_add(GPtrArray *printed, const char *name, struct scale stored, struct flags flags,
                 const char *text);

/* llama.cpp says so on one output, and gives its figures on the other. */
void printed_note_cuda_failed(GPtrArray *printed);
bool printed_says_cuda_failed(const GPtrArray *printed);

/* Takes each of the rule's matches in the line: the first as NAME, the second as NAME.2, and so on. */
void printed_match(GPtrArray *printed, const struct metric_rule *rule, struct printed_line line);

/* Call it after each execution, which printed for this long. */
void printed_end_execution(GPtrArray *printed, int64_t from_ns, int64_t until_ns);

/* Whether the figure is a time or a rate, and so tells how the program is getting on. */
bool printed_is_speed(const struct printed_figure *figure);
