/*
 * Headings, sentences, tables and pictures, written once and rendered in any format. Callers pass plain text;
 * each format's file does its own escaping.
 */
#pragma once

#include "render/block.h"
#include "render/table.h"

struct document *document_new(enum format format);
/* For standard output: coloured and wrapped if that is a terminal. */
struct document *document_for_stdout(enum format format);
void document_free(struct document *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Document, document_free)

/* A heading with nothing under it is left out, as are an empty table and an empty fold. Level 1 is the title.
 */
void document_heading(struct document *document, int level, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* The answer, in a sentence that stands out and is never wrapped unless it must be. */
void document_verdict(struct document *document, enum tone tone, const char *format, ...) G_GNUC_PRINTF(3, 4);
void document_text(struct document *document, const char *format, ...) G_GNUC_PRINTF(2, 3);
void document_item(struct document *document, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* A line to be copied whole. */
void document_code(struct document *document, const char *line);

/*
 * Each adds a table that the document owns, for the caller to fill. The headings are separated by commas, and
 * one that starts with '>' is aligned to the right. CSV and JSON print the records, or the tables if there
 * are none; the other formats print only tables.
 */
struct table *document_table(struct document *document, const char *headings);
struct table *document_records(struct document *document, const char *headings);
bool document_is_for_programs(const struct document *document);

/* A table of three columns: a label, a figure and a remark. A picture that follows stands beside it. */
struct table *document_tiles(struct document *document);
/* A phone shows `narrow_svg`, unless that is NULL. */
void document_picture(struct document *document, const char *svg, const char *narrow_svg, const char *title,
                      const char *caption);
/* Moves the first picture from that index on to the index itself. */
void document_hoist_picture(struct document *document, guint to);
/* Links to the headings of level 2. */
void document_contents(struct document *document);
/* What lies between is folded away on a page, and left out elsewhere. */
void document_fold(struct document *document, const char *summary);
void document_unfold(struct document *document);

/* Whether a block from that index on is more than a heading or an empty table. */
bool document_says_something(const struct document *document, guint from);

GString *document_render(const struct document *document);
/* Writes it to standard output. */
bool document_print(const struct document *document, GError **error);
