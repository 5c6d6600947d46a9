/* Verdicts for many rows at once. Holm's correction keeps more rows from meaning more false alarms. */
#pragma once

#include "analysis/difference.h"

/* Sets each one's verdict. */
void differences_judge(struct difference *const *differences, guint count, double significance);

/* Of differences that have their verdicts, makes unclear each worse or better that fails at this level. */
void differences_confirm(struct difference *const *differences, guint count, double significance);

/* For two series alone, at the default threshold. */
enum verdict verdict_of(const struct series *before, const struct series *after);
