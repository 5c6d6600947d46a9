/* A run on one screen, and everything that is derived from it: summary.csv, plots/ and report.html. */
#pragma once

#include "render/gallery.h"
#include "store/run.h"

/* For programs it is the rows of summary.csv. */
void run_report_summary(struct document *document, const struct run *run);

/* What every benchmark advises in the chosen setting; with none, which setting is best, and then in the
 * fastest. `room_c` is the room that a soak is to answer for, or NaN for its own. */
void run_report_advice(struct document *document, const struct run *run, const struct result *chosen,
                       double room_c);

bool run_report_page(const struct run *run, const struct page_options *options, GError **error);
