/* The sentence that names the fastest, the same in every command and on every page. */
#pragma once

#include "analysis/ranking.h"
#include "render/document.h"

/*
 * "A is the fastest, at 1.50× the speed of B.", and who does the most per watt. `reference` is the one to
 * give its speed against, or NULL for the slowest. Says nothing if there are no figures to rank by.
 */
void ranking_report_verdict(struct document *document, const struct ranking *ranking,
                            const struct result *reference, double threshold);

/* Those that are not ranked, why, and what to do. */
void ranking_report_unranked(struct document *document, const struct ranking *ranking);

/* "Speed is the geometric mean of: ..." */
char *ranking_report_basis(const struct ranking *ranking, bool per_watt);
