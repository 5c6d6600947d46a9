/* What holds the board's RAM. */
#pragma once

#include "util/facts.h"
#include "util/folder.h"

/* The programs that hold the most, with the columns name and bytes. Unlike the facts, it is never published.
 */
#define HOLDERS_FILE "holders.csv"

/* Writes that file and sets the facts FACT_RAM_*, as they are now. Those that cannot be read are left
 * unknown. */
bool memory_use_store(const struct folder *folder, struct facts *facts, GError **error);
