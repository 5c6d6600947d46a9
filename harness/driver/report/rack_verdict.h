/* A rack's first lines: its verdict, what changed on most boards and why, and which boards differ. */
#pragma once

#include "analysis/rack.h"
#include "render/document.h"

void rack_verdict(struct document *document, const struct rack *rack, bool strict);
