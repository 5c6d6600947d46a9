/* Is this board healthy? */
#pragma once

#include "analysis/health.h"
#include "render/gallery.h"

/* One sentence for all of the run's settings. Returns the worst of their verdicts. */
enum health health_report_verdict(struct document *document, const struct run *run);
/* What holds the board back. */
void health_report_limiters(struct document *document, const struct run *run);
/* Each figure beside what is expected; with `sources`, where that comes from too. For programs, it is
 * records. */
void health_report_signs(struct document *document, const struct run *run, bool sources);
/* All of these, and the same for the models of a run of llama-bench. Returns HEALTH_LOW if anything is. */
enum health health_report_all(struct document *document, const struct run *run);
void health_report_chart(struct gallery *gallery, const struct result *result);
