/* Sensor readings, thinned so that telemetry.csv stays readable however long the run. */
#pragma once

#include "monitor/sensors.h"
#include "util/facts.h"
#include "util/folder.h"

#include <stdint.h>

struct telemetry {
    int64_t origin_ns; /* time 0; a resumed run goes on where it stopped, since a Jetson's date can jump */
    int64_t spacing_ns;
    int64_t next_ns;
};

struct telemetry telemetry_begin(const struct facts *run_facts, double expected_ns);

/* Appends a row of telemetry.csv, unless the value is NaN. */
void telemetry_put(GString *out, const char *setting, int repeat, int64_t elapsed_ns,
                   const struct channel *channel);

/* Takes an array of struct reading. Repeat 0 is what comes before a setting's repeats. */
bool telemetry_store(struct telemetry *telemetry, const struct folder *folder, const char *setting,
                     int repeat, const GArray *readings, GError **error);

/* Records in the facts how long the run has been going. */
void telemetry_note_time(const struct telemetry *telemetry, struct facts *run_facts);
