/* The sizes that a config gives a benchmark: an array of uint64_t, in bytes, rising and with none twice. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

GArray *sizes_new(void);
void sizes_add(GArray *sizes, uint64_t bytes);
bool sizes_equal(const GArray *a, const GArray *b);

/* From "1920x1080x3, 777780, 4KiB..1MiB", where a range goes up in steps of four. NULL on an error. */
GArray *sizes_parse(const char *text, GError **error);
bool sizes_parse_one(const char *text, uint64_t *bytes, GError **error);

char *sizes_text(const GArray *sizes);
