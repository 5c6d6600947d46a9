/* Says if a recommended setting was measured on a board that was still warming, and how to check it. */
#pragma once

#include "render/document.h"
#include "store/run.h"

void still_warming_report(struct document *document, const struct result *result);
