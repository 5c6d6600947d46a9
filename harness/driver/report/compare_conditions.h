/* "What differs": each side's conditions beside the first's, the changes that they explain, and the rows that
 * only one has. */
#pragma once

#include "render/document.h"
#include "report/compared.h"

void compare_conditions(struct document *document, const struct compared *compared);
