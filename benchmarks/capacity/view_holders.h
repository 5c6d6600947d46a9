#pragma once

#include "render/document.h"
#include "view/view.h"

/* What holds the rest of a Jetson's RAM, and what would free it. Adds nothing for a GPU with memory of its
 * own. */
void holders_summarise(struct document *document, const struct series *total, const struct series *block,
                       const struct series *reserve);
