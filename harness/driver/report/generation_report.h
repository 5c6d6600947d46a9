/* Is this language model's speed normal? */
#pragma once

#include "analysis/generation.h"
#include "render/document.h"

/* "14.6 to 30.2 tokens/s"; "" if it is unknown. */
char *generation_range_text(struct token_speed speed);

/* The verdict on one test, in a sentence or two. */
char *generation_report_sentence(const struct generation_sign *sign);
/* What slows it and what to do, in sentences; NULL if nothing but the board is known to. */
char *generation_report_cause(const struct generation_sign *sign);

/* One sentence for all of the run's tests and settings. Returns the worst of their verdicts. */
enum health generation_report_verdict(struct document *document, const struct run *run);
/* What holds it back, each test beside what is expected, and what that rests on. */
void generation_report_signs(struct document *document, const struct run *run, bool with_boards_limiters);
/* The same for programs, in health's table of records. */
void generation_report_records(struct table *table, const struct run *run);
