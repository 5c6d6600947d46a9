#include "program/line_reader.h"

#include "util/bounds.h"

#include <string.h>

void line_reader_init(struct line_reader *reader)
{
    reader->unfinished = g_string_new(NULL);
}

void line_reader_clear(struct line_reader *reader)
{
    g_string_free(reader->unfinished, TRUE);
}

static char *without_colours(const GString *raw)
{
    static GRegex *escapes;
    if (!escapes)
        escapes = g_regex_new("\\e\\[[0-9;?]*[A-Za-z]", 0, 0, NULL);
    g_autofree char *valid = g_utf8_make_valid(raw->str, (gssize)raw->len);
    return strchr(valid, '\033') ? g_regex_replace_literal(escapes, valid, -1, 0, "", 0, NULL)
                                 : g_steal_pointer(&valid);
}

char *line_reader_add(struct line_reader *reader, char byte)
{
    /* A progress bar ends its lines with a carriage return. */
    if (byte != '\n' && byte != '\r') {
        if (reader->unfinished->len < LIMIT_LINE_BYTES)
            g_string_append_c(reader->unfinished, byte);
        return NULL;
    }
    if (!reader->unfinished->len)
        return NULL;
    char *line = without_colours(reader->unfinished);
    g_string_truncate(reader->unfinished, 0);
    return line;
}
