/* The settings that were tried, as time against watts, with their Pareto front and the goal. */
#pragma once

#include "analysis/standings.h"
#include "render/gallery.h"

void goal_report_chart(struct gallery *gallery, const struct standings *standings);
