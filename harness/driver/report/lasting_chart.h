/* A soak or a log on one axis of time. */
#pragma once

#include "analysis/lasting.h"
#include "render/gallery.h"

void lasting_chart(struct gallery *gallery, const struct lasting_setting *setting);
