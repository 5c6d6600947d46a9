/* Reads a text file however an editor or a spreadsheet saved it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The content as UTF-8 with \n line ends and no byte-order mark. Takes UTF-8, UTF-16 and Windows-1252. */
char *textfile_read(const char *path, size_t limit_bytes, GError **error);

/* The same for bytes already in memory. Takes over `raw`, which has a NUL after its last byte. */
char *textfile_decode(const char *path, char *raw, size_t size_bytes, GError **error);

/* For a file that is too large to hold: hands over its bytes as they are. */
typedef void textfile_take(const char *bytes, size_t size_bytes, void *context);
bool textfile_read_in_pieces(const char *path, size_t limit_bytes, textfile_take *take, void *context,
                             GError **error);
