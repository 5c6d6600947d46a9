/* The language models that llama-bench ran. Each adds nothing for any other program. */
#pragma once

#include "view/view.h"

void models_summarise(struct document *document, const struct result *result);
void models_advise(struct advice *advice, const struct result *result);
/* The model of a row, if its run has several; else NULL. */
char *models_remark(const struct series *series);
