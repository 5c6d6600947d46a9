/* Says why a program that uses the GPU has no account of its frames, and how to get one. */
#pragma once

#include "render/document.h"
#include "store/run.h"

/* Adds nothing if it has one. With `heading_level` 0 there is no heading. */
void no_account_report(struct document *document, int heading_level, const struct result *result);
