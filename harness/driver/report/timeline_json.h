/* timeline.json: a setting's stored frames in the Trace Event format, which Perfetto opens. */
#pragma once

#include "store/run.h"
#include "util/folder.h"

/* Writes nothing if the setting has no timeline. */
bool timeline_json_write(const struct result *result, const struct folder *output, GError **error);
