/* Where pages go, and how a stored run is shown. */
#pragma once

#include "cli/options.h"
#include "render/gallery.h"
#include "store/run.h"

/* Writes the run's derived files, and adds its summary to the document. */
bool present_run(struct document *document, const struct run *run, const struct folder *output,
                 const struct invocation *invocation, GError **error);

struct page_options present_page_options(const struct invocation *invocation, const struct folder *output);

/* Where a page that belongs to no one run goes: -o, or a new folder with this name. Never into a run. */
struct folder *present_page_folder(const struct invocation *invocation, const char *name, GError **error);
bool present_require_no_run(const char *page_path, GError **error);
void present_page_path(struct document *document, const struct folder *output);

/* Sets the error if a row failed, or none has a figure. */
void present_failures(const struct run *run, GError **error);
