/* What to choose, from one run's own figures: sentences for people, and a record of each for programs. */
#pragma once

#include "analysis/difference.h"
#include "render/document.h"
#include "view/view.h"

struct advice {
    struct document *document;
    struct table *records;
    const char *topic;
};

struct advice advice_begin(struct document *document);

/* One piece of advice: what to choose, and the row that it rests on. Either may be NULL. */
void advice_say(struct advice *advice, const char *choice, const struct series *series, const char *format,
                ...) G_GNUC_PRINTF(4, 5);

/* A figure that no row holds, such as a prediction. */
struct advice_figure {
    const char *setting;
    const char *case_name;
    const char *metric;
    const char *unit;
    double value;
};

void advice_say_figure(struct advice *advice, const char *choice, struct advice_figure figure,
                       const char *text);

/* "QUESTION takes 1.00 µs against 4.00 µs: better. RESTRICTION", the last only if it is better. */
void advice_compare(struct advice *advice, const char *what, const struct series *series,
                    const struct series *plain, const char *restriction);

/*
 * Sorts a non-empty array of struct series, the best first, and returns the others' verdicts against that
 * one: " Same: pinned. Worse: pageable (90.0 µs)." Of the worse ones it names the nearest.
 */
char *advice_rank(GPtrArray *figures, const char *(*name_of)(const struct series *));

/* The same for an array that is in order. */
char *advice_against_first(const GPtrArray *figures, const char *(*name_of)(const struct series *));

/* What one benchmark's view advises. */
void advice_of_benchmark(struct advice *advice, const struct result *result, const char *benchmark);

/* Which setting is best for each kind of work. */
void advice_settings(struct advice *advice, const struct run *run);
