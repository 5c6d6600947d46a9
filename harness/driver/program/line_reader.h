/* Cuts one of a program's outputs into lines of valid text, without colour codes. */
#pragma once

#include <glib.h>

struct line_reader {
    GString *unfinished;
};

void line_reader_init(struct line_reader *reader);
void line_reader_clear(struct line_reader *reader);

/* Returns the line that this byte ends; NULL if it ends none, or an empty one. A very long line is cut. */
char *line_reader_add(struct line_reader *reader, char byte);
