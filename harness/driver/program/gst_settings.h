/* Turns GStreamer's stats tracer on beside the user's own GST_* settings, and knows what those ask for. */
#pragma once

#include "program/gst_line.h"

struct gst_settings {
    int tracer_level; /* that GST_DEBUG gives the tracers' category */
    int performance_level;
    bool names_tracers;
    bool names_stats;
};

struct gst_settings gst_settings_of_user(void);

/* Takes over the environment. Each process of the program then writes a log of its own in the folder. */
char **gst_settings_extend(const struct gst_settings *settings, char **environment, const char *folder);

/* Whether GStreamer writes such a line with the user's settings alone. */
bool gst_settings_ask_for(const struct gst_settings *settings, const struct gst_line *line);
