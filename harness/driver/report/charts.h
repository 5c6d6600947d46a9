/* The plots. Each function adds what there are figures for, or nothing. */
#pragma once

#include "analysis/ranking.h"
#include "render/gallery.h"
#include "view/view.h"

/* What a view declares. */
void chart_draw(struct gallery *gallery, const struct result *result, const struct chart *chart);

/* A bar for each struct series of an array, where NULL stands for one with no figure. Each has its label. */
struct plot *chart_bars(const char *name, const char *title, const char *quantity, const GPtrArray *figures,
                        const GPtrArray *labels);

/* That row in each of an array of struct result. Those of several runs are sorted, each run in its colour. */
struct plot *chart_across(const char *name, const char *title, const GPtrArray *results,
                          const struct series *model);

/* The colour of that one among an array of struct result: its run's, or 0 if all are of one run. */
int chart_colour(const GPtrArray *results, const struct result *result);

/* Says in the plot which rails the results' watts are read from. */
void chart_name_rails(struct plot *plot, const GPtrArray *results);

/*
 * Curves against size. Each curve is an array of struct series, the smallest size first. `results` holds the
 * struct result of each curve, or is NULL if they are all of one.
 */
struct plot *chart_curves(const struct chart *chart, const GPtrArray *curves, const GPtrArray *labels,
                          const GPtrArray *results);

/* A curve for each struct series, of the samples that its run has kept. `results` is as above. */
struct plot *chart_distribution(const struct chart *chart, const GPtrArray *figures, const GPtrArray *labels,
                                const GPtrArray *results);

/* These take an array of struct result. */
void charts_across(struct gallery *gallery, const GPtrArray *results);
void charts_overlaid(struct gallery *gallery, const GPtrArray *results);
/* `comparisons` holds the struct comparison of each later result with the first, or is NULL. */
void charts_pareto(struct gallery *gallery, const GPtrArray *results, const GPtrArray *comparisons,
                   double threshold);
/* Each one's speed as a share of the fastest's. */
void charts_ranking(struct gallery *gallery, const struct ranking *ranking);

void charts_telemetry(struct gallery *gallery, const struct run *run);
