/*
 * Turns the verdicts that boards got alone into a rack's, so that more boards do not mean more false alarms.
 * docs/statistics.md has the method.
 */
#pragma once

#include <glib.h>

/* `boards` are those that were checked, and `rows` is what rack_rows_of() made of them. */
void rack_significance_apply(const GPtrArray *boards, const GPtrArray *rows);
