#include "render/document.h"

#include "render/formats.h"
#include "util/error.h"
#include "util/text.h"

#include <errno.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

static void block_free(gpointer data)
{
    struct block *block = data;
    g_clear_pointer(&block->table, table_free);
    g_free(block->text);
    g_free(block->svg);
    g_free(block->narrow_svg);
    g_free(block->caption);
    g_free(block);
}

struct document *document_new(enum format format)
{
    struct document *document = g_new(struct document, 1);
    *document = (struct document){format, g_ptr_array_new_with_free_func(block_free)};
    return document;
}

struct document *document_for_stdout(enum format format)
{
    struct document *document = document_new(format);
    struct winsize window;
    if (format == FORMAT_TEXT && ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0) {
        document->colour = text_empty(g_getenv("NO_COLOR")) && !text_equal(g_getenv("TERM"), "dumb");
        document->wrap_columns = MIN(window.ws_col, 110);
    }
    return document;
}

void document_free(struct document *document)
{
    g_ptr_array_unref(document->blocks);
    g_free(document);
}

static struct block *add_block(struct document *document, enum block_kind kind, const char *text)
{
    struct block *block = g_new(struct block, 1);
    *block = (struct block){kind, text_for_display(text)};
    g_ptr_array_add(document->blocks, block);
    return block;
}

/* The body of a function that takes `format, ...` and leaves the new block in `name`. */
#define ADD_FORMATTED(name, kind)                           \
    va_list args;                                           \
    va_start(args, format);                                 \
    g_autofree char *text = g_strdup_vprintf(format, args); \
    va_end(args);                                           \
    G_GNUC_UNUSED struct block *(name) = add_block(document, kind, text)

void document_heading(struct document *document, int level, const char *format, ...)
{
    ADD_FORMATTED(heading, BLOCK_HEADING);
    heading->level = level;
}

void document_verdict(struct document *document, enum tone tone, const char *format, ...)
{
    ADD_FORMATTED(verdict, BLOCK_VERDICT);
    verdict->tone = tone;
}

void document_text(struct document *document, const char *format, ...)
{
    ADD_FORMATTED(sentence, BLOCK_TEXT);
}

void document_item(struct document *document, const char *format, ...)
{
    ADD_FORMATTED(item, BLOCK_ITEM);
}

void document_code(struct document *document, const char *line)
{
    add_block(document, BLOCK_CODE, line);
}

static struct table *add_table(struct document *document, enum block_kind kind, const char *headings)
{
    struct table *table = add_block(document, kind, "")->table = table_new();
    g_auto(GStrv) each = text_split(headings, ",");
    for (char **heading = each; *heading; heading++)
        table_column(table, *heading + (**heading == '>'), **heading == '>');
    return table;
}

struct table *document_table(struct document *document, const char *headings)
{
    return add_table(document, BLOCK_TABLE, headings);
}

struct table *document_records(struct document *document, const char *headings)
{
    return add_table(document, BLOCK_RECORDS, headings);
}

bool document_is_for_programs(const struct document *document)
{
    return document->format == FORMAT_CSV || document->format == FORMAT_JSON;
}

struct table *document_tiles(struct document *document)
{
    return add_table(document, BLOCK_TILES, "label,figure,remark");
}

void document_picture(struct document *document, const char *svg, const char *narrow_svg, const char *title,
                      const char *caption)
{
    struct block *block = add_block(document, BLOCK_PICTURE, title);
    block->svg = g_strdup(svg);
    block->narrow_svg = g_strdup(narrow_svg);
    block->caption = text_for_display(caption);
}

void document_hoist_picture(struct document *document, guint to)
{
    gpointer *blocks = document->blocks->pdata;
    guint from = to;
    while (from < document->blocks->len && ((struct block *)blocks[from])->kind != BLOCK_PICTURE)
        from++;
    for (; from < document->blocks->len && from > to; from--) {
        gpointer picture = blocks[from];
        blocks[from] = blocks[from - 1];
        blocks[from - 1] = picture;
    }
}

void document_contents(struct document *document)
{
    add_block(document, BLOCK_CONTENTS, "");
}

void document_fold(struct document *document, const char *summary)
{
    add_block(document, BLOCK_FOLD, summary);
}

void document_unfold(struct document *document)
{
    add_block(document, BLOCK_UNFOLD, "");
}

bool document_says_something(const struct document *document, guint from)
{
    for (guint i = from; i < document->blocks->len; i++) {
        const struct block *block = document->blocks->pdata[i];
        if (block->table ? table_row_count(block->table) > 0 : block->kind != BLOCK_HEADING)
            return true;
    }
    return false;
}

static bool belongs(const struct document *document, const struct block *block, bool has_records, int depth)
{
    if (document->format != FORMAT_HTML && (depth || block->kind >= BLOCK_TILES))
        return false;
    if (block->table && document_is_for_programs(document))
        return (block->kind == BLOCK_RECORDS) == has_records;
    return !block->table || (block->kind != BLOCK_RECORDS && table_row_count(block->table));
}

/* Drops from the end what the next block, or NULL at the very end, leaves empty. Returns whether to keep that
 * block. */
static bool drop_empty(GPtrArray *kept, const struct block *next)
{
    bool ends_fold = next && next->kind == BLOCK_UNFOLD;
    while (kept->len) {
        const struct block *last = kept->pdata[kept->len - 1];
        bool ends_section = !next || ends_fold || (next->kind == BLOCK_HEADING && next->level <= last->level);
        bool is_empty_fold = ends_fold && last->kind == BLOCK_FOLD;
        if (!is_empty_fold && !(last->kind == BLOCK_HEADING && last->level > 1 && ends_section))
            break;
        g_ptr_array_remove_index(kept, kept->len - 1);
        if (is_empty_fold)
            return false;
    }
    return true;
}

GString *document_render(const struct document *document)
{
    static void (*const renderers[])(const struct document *, const GPtrArray *, GString *) = {
        render_text, render_csv, render_markdown, render_json, render_html};
    bool has_records = false;
    for (guint i = 0; i < document->blocks->len; i++)
        has_records |= ((struct block *)document->blocks->pdata[i])->kind == BLOCK_RECORDS;
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    int depth = 0;
    for (guint i = 0; i < document->blocks->len; i++) {
        struct block *block = document->blocks->pdata[i];
        depth += (block->kind == BLOCK_FOLD) - (block->kind == BLOCK_UNFOLD);
        if (belongs(document, block, has_records, depth) && drop_empty(kept, block))
            g_ptr_array_add(kept, block);
    }
    drop_empty(kept, NULL);
    GString *out = g_string_new(NULL);
    renderers[document->format](document, kept, out);
    return out;
}

bool document_print(const struct document *document, GError **error)
{
    status_line("");
    g_autoptr(GString) out = document_render(document);
    if (fputs(out->str, stdout) >= 0 && fflush(stdout) == 0)
        return true;
    return fail(error, EXIT_INCOMPLETE, "cannot write to standard output: %s", g_strerror(errno));
}
