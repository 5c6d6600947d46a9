/* Many readings as one, so that a long soak needs no more memory than a short one. */
#pragma once

#include "monitor/sensors.h"

/* Of one or more: their means, and whatever any of them warned of. */
struct reading readings_condense(const struct reading *readings, guint count);
