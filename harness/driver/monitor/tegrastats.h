/* One line of NVIDIA's tegrastats, from JetPack 3 to 7, with or without root and a time stamp. */
#pragma once

#include "monitor/sensors.h"

enum {
    TEGRASTATS_MOST_CHANNELS = 48
};

struct tegrastats_line {
    double stamp_s;     /* by the board's clock, which may jump; NaN if the line has none */
    bool starts_afresh; /* each rail's average is its reading, as in the first line that tegrastats prints */
    guint channel_count;
    struct channel
        channels[TEGRASTATS_MOST_CHANNELS]; /* without sensors that are off; the names point into the text */
};

/* Cuts the text up in place. False unless it is such a line, as far as its first temperature. */
bool tegrastats_parse(char *text, struct tegrastats_line *line);
