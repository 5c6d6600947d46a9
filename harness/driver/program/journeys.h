/* Follows frames by their numbers from a pipeline's first stage to its last, in bounded memory. */
#pragma once

#include "program/frames.h"

/* Its window is shut until the caller sets it. `deadline_ns` is 0 if there is none. */
struct journeys *journeys_new(guint stage_count, int64_t deadline_ns);
void journeys_free(struct journeys *journeys);

void journeys_set_window(struct journeys *journeys, int64_t start_ns, int64_t end_ns);

/* Takes every range of the stage at that place, in the window or not. */
void journeys_add(struct journeys *journeys, guint place, const struct frame_event *event);

/* After the last range: sets the pipeline's numbering and, if that allows, its latency and its drops. */
void journeys_conclude(struct journeys *journeys, struct pipeline *pipeline);
