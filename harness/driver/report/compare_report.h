/* Runs or settings side by side: what changed, why, and a page with overlaid plots. */
#pragma once

#include "render/gallery.h"
#include "report/compared.h"

/* `only` holds patterns as for series_matches(), or is NULL. Fails if nothing can be compared. */
bool compare_report(struct document *document, const struct compared *compared, char *const *only,
                    GError **error);

bool compare_page(const struct compared *compared, const struct page_options *options, GError **error);
