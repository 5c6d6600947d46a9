/* The files that put a board in a setting after each boot. jetmark writes them, and never runs them. */
#pragma once

#include "board/setting.h"
#include "render/document.h"
#include "store/run.h"
#include "util/folder.h"

/* Writes the script and its unit to deploy/ in that folder, and says how to use them; or says why there are
 * none. */
bool deploy_write(struct document *document, const struct result *result, const struct folder *output,
                  GError **error);

/* Removes what jetmark wrote there for an earlier answer, and nothing else. The document may be NULL. */
bool deploy_withdraw(struct document *document, const struct folder *output, GError **error);

/* Adds the setting as a mode for nvpmodel.conf. `modes` is an array of struct mode. */
bool deploy_write_mode(struct document *document, const struct result *result, const GPtrArray *modes,
                       const struct folder *output, GError **error);
