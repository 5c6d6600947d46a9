/* For a browser. */
#include "render/formats.h"
#include "util/text.h"

#include <string.h>

static const char STYLE[] =
    "body{font:16px/1.45 system-ui,sans-serif;color:#1b1f24;background:#fff;max-width:74rem;margin:auto;"
    "padding:.8rem 1rem 3rem}\n"
    "h1{font-size:1.7rem;line-height:1.15;margin:.2rem 0}h1+p:not(.verdict){color:#57606a;margin:.2rem 0 "
    ".6rem;max-width:none}\n"
    "h2{font-size:1.35rem;margin:2.2rem 0 .5rem;padding-top:.8rem;border-top:1px solid #d0d7de}\n"
    "h3{font-size:1.05rem;margin:1.2rem 0 .3rem}p,ul{margin:.5rem 0}ul{padding-left:1.3rem}a{color:#0a5fa8}\n"
    "h1,h2,h3,p,li,summary,figcaption,.tiles{overflow-wrap:anywhere}p,li{max-width:54rem}\n"
    "pre{white-space:pre-wrap;overflow-wrap:anywhere;background:#f3f5f7;padding:.5rem .7rem;margin:.3rem 0}\n"
    ".good{background:#e2f4e8}.doubt{background:#fff4d6}.bad{background:#fde5df}\n"
    ".verdict{max-width:none;font-size:1.15rem;font-weight:600;padding:.6rem .9rem;border-radius:.4rem}"
    ".verdict.plain{background:#e7f0f8}\n"
    ".row{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(100%,35rem),1fr));gap:.8rem 2rem;"
    "align-items:start;margin:.8rem 0}\n"
    ".tiles{display:grid;grid-template-columns:1fr 1fr;gap:.6rem}"
    ".tiles div{border:1px solid #d0d7de;border-radius:.4rem;padding:.6rem .8rem;font-size:.9rem}"
    ".tiles strong{display:block;font-size:clamp(1.15rem,4.5vw,1.7rem)}.tiles "
    "i{font-style:normal;color:#57606a}\n"
    ".scroll{overflow-x:auto}.wide,.scroll:only-child{grid-column:1/-1}"
    "table{border-collapse:collapse;font-size:.9rem}\n"
    "th,td{padding:.25rem .6rem;text-align:left;vertical-align:top;border-bottom:1px solid #e3e7eb;"
    "white-space:nowrap}\n"
    "th{background:#f3f5f7;white-space:normal;vertical-align:bottom}"
    ".r{text-align:right;font-variant-numeric:tabular-nums}"
    ".w{white-space:normal;min-width:12rem;overflow-wrap:anywhere}\n"
    "figure{margin:0}img{width:100%;height:auto}figcaption{font-size:.9rem;color:#57606a}\n"
    "nav{display:flex;flex-wrap:wrap;gap:.3rem 1.4rem;margin:1rem 0}"
    "summary{cursor:pointer;color:#0a5fa8;margin:.5rem 0}\n"
    ".row>*{min-width:0}.answer>:first-child{margin-top:0}\n"
    "@media(max-width:40rem){h1{font-size:1.35rem}.verdict{font-size:1rem}"
    "img{width:calc(100% + 1.6rem);margin:0 -.8rem}th,td{padding:.25rem "
    ".4rem}td:first-child{white-space:normal}.w:first-child{min-width:9rem}}\n";

static const char *const TONES[] = {"plain", "good", "doubt", "bad"};

enum {
    LONG_CELL_LETTERS = 36, /* longer cells may wrap */
    WIDE_TABLE_LETTERS = 72 /* a wider table has its row to itself */
};

void html_put_text(GString *out, const char *text)
{
    g_autofree char *line = text_for_display(text);
    g_autofree char *safe = g_markup_escape_text(line, -1);
    g_string_append(out, safe);
}

static void put_between(GString *out, const char *before, const char *text, const char *after)
{
    html_put_text(g_string_append(out, before), text);
    g_string_append(out, after);
}

static bool is_blank(const struct table *table, guint column)
{
    for (guint row = 1; row <= table_row_count(table); row++)
        if (table_at(table, row, column)->text[strspn(table_at(table, row, column)->text, " ")])
            return false;
    return true;
}

static bool is_wide(const struct table *table)
{
    glong letters = 0;
    for (guint column = 0; column < table->column_count; column++) {
        glong widest = 0;
        for (guint row = 0; row <= table_row_count(table); row++)
            widest = MAX(widest, g_utf8_strlen(table_at(table, row, column)->text, -1) / (row ? 1 : 2));
        letters += widest + 2;
    }
    return letters > WIDE_TABLE_LETTERS;
}

static void put_table(GString *out, const struct table *table)
{
    g_string_append_printf(out, "<div class=\"scroll%s\"><table>\n", is_wide(table) ? " wide" : "");
    g_autofree bool *blank = g_new(bool, table->column_count);
    for (guint column = 0; column < table->column_count; column++)
        blank[column] = is_blank(table, column);
    for (guint row = 0; row <= table_row_count(table); row++) {
        g_string_append(out, "<tr>");
        for (guint column = 0; column < table->column_count; column++) {
            if (blank[column])
                continue;
            const struct cell *cell = table_at(table, row, column);
            g_autoptr(GString) style = g_string_new(cell->tone ? TONES[cell->tone] : "");
            if (table_is_right(table, column) || g_utf8_strlen(cell->text, -1) > LONG_CELL_LETTERS)
                text_append_item(style, " ", table_is_right(table, column) ? "r" : "w");
            g_string_append_printf(out, style->len ? "<t%c class=\"%s\">" : "<t%c>%s", row ? 'd' : 'h',
                                   style->str);
            if (cell->link)
                put_between(out, "<a href=\"", cell->link, "\">");
            put_between(out, "", cell->text, cell->link ? "</a>" : "");
            g_string_append(out, row ? "</td>" : "</th>");
        }
        g_string_append(out, "</tr>\n");
    }
    g_string_append(out, "</table></div>\n");
}

static void put_tiles(GString *out, const struct table *table)
{
    g_string_append(out, "<div class=\"tiles\">\n");
    for (guint row = 1; row <= table_row_count(table); row++) {
        g_string_append_printf(out, "<div class=\"%s\">", TONES[table_at(table, row, 2)->tone]);
        put_between(out, "", table_at(table, row, 0)->text, "<strong>");
        put_between(out, "", table_at(table, row, 1)->text, "</strong>");
        put_between(out, "<i>", table_at(table, row, 2)->text, "</i></div>\n");
    }
    g_string_append(out, "</div>\n");
}

static void put_svg_address(GString *out, const char *svg)
{
    g_autofree char *data = g_base64_encode((const guchar *)svg, strlen(svg));
    g_string_append_printf(out, "\"data:image/svg+xml;base64,%s\"", data);
}

/* As an image, where nothing inside it can run or clash with another's ids. */
static void put_picture(GString *out, const struct block *block)
{
    g_string_append(out, "<figure><picture>");
    if (block->narrow_svg) {
        g_string_append(out, "<source media=\"(max-width:36rem)\" srcset=");
        put_svg_address(out, block->narrow_svg);
        g_string_append(out, ">\n");
    }
    put_between(out, "<img alt=\"", block->text, "\" src=");
    put_svg_address(out, block->svg);
    put_between(out, "></picture>\n<figcaption>", block->caption, "</figcaption></figure>\n");
}

static void put_contents(GString *out, const GPtrArray *blocks)
{
    g_string_append(out, "<nav>\n");
    for (guint i = 0; i < blocks->len; i++) {
        const struct block *block = blocks->pdata[i];
        if (block->level != 2)
            continue;
        g_string_append_printf(out, "<a href=\"#s%u\">", i);
        put_between(out, "", block->text, "</a>\n");
    }
    g_string_append(out, "</nav>\n");
}

static void put_block(GString *out, const GPtrArray *blocks, guint index)
{
    static const char *const tags[BLOCK_UNFOLD + 1][2] = {
        [BLOCK_TEXT] = {"<p>", "</p>\n"},
        [BLOCK_ITEM] = {"<li>", "</li>\n"},
        [BLOCK_CODE] = {"<pre>", "</pre>\n"},
        [BLOCK_FOLD] = {"<details><summary>", "</summary>\n"},
        [BLOCK_UNFOLD] = {"</details>", "\n"}};
    const struct block *block = blocks->pdata[index];
    if (block->kind == BLOCK_HEADING) {
        g_string_append_printf(out, "<h%d id=\"s%u\">", block->level, index);
        html_put_text(out, block->text);
        g_string_append_printf(out, "</h%d>\n", block->level);
    } else if (block->kind == BLOCK_VERDICT) {
        g_string_append_printf(out, "<p class=\"verdict %s\">", TONES[block->tone]);
        put_between(out, "", block->text, "</p>\n");
    } else if (block->table) {
        (block->kind == BLOCK_TILES ? put_tiles : put_table)(out, block->table);
    } else if (block->kind == BLOCK_PICTURE) {
        put_picture(out, block);
    } else if (block->kind == BLOCK_CONTENTS) {
        put_contents(out, blocks);
    } else {
        put_between(out, tags[block->kind][0], block->text, tags[block->kind][1]);
    }
}

/* Neighbouring items share a list, and neighbouring tables and pictures a row. */
static int group_of(const GPtrArray *blocks, guint index)
{
    const struct block *block = index < blocks->len ? blocks->pdata[index] : NULL;
    return !block ? 0 : block->kind == BLOCK_ITEM ? 1 : block->table || block->svg ? 2 : 0;
}

static void put_blocks(GString *out, const GPtrArray *blocks, guint from, guint to)
{
    static const char *const groups[][2] = {
        {"", ""}, {"<ul>\n", "</ul>\n"}, {"<div class=\"row\">\n", "</div>\n"}};
    for (guint i = from; i < to; i++) {
        int group = group_of(blocks, i);
        g_string_append(out, i > from && group_of(blocks, i - 1) == group ? "" : groups[group][0]);
        put_block(out, blocks, i);
        g_string_append(out, i + 1 < to && group_of(blocks, i + 1) == group ? "" : groups[group][1]);
    }
}

/* The index of a lone picture that can stand beside all that follows this heading; or 0. */
static guint picture_beside(const GPtrArray *blocks, guint heading)
{
    if (((struct block *)blocks->pdata[heading])->level < 2)
        return 0;
    for (guint i = heading + 1; i < blocks->len; i++) {
        const struct block *block = blocks->pdata[i];
        if (block->svg)
            return i > heading + 1 && group_of(blocks, i + 1) != group_of(blocks, i) ? i : 0;
        if (block->level || block->kind >= BLOCK_TILES || (block->table && is_wide(block->table)))
            break;
    }
    return 0;
}

void render_html(const struct document *document, const GPtrArray *blocks, GString *out)
{
    (void)document;
    put_between(out,
                "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n<title>jetmark: ",
                blocks->len ? ((struct block *)blocks->pdata[0])->text : "", "</title>\n");
    g_string_append_printf(out, "<style>\n%s</style>\n</head>\n<body>\n", STYLE);
    guint done = 0;
    for (guint i = 0; i < blocks->len; i++) {
        guint picture = picture_beside(blocks, i);
        if (!picture)
            continue;
        put_blocks(out, blocks, done, i + 1);
        g_string_append(out, "<div class=\"row\"><div class=\"answer\">\n");
        put_blocks(out, blocks, i + 1, picture);
        put_picture(g_string_append(out, "</div>\n"), blocks->pdata[picture]);
        g_string_append(out, "</div>\n");
        done = picture + 1;
    }
    put_blocks(out, blocks, done, blocks->len);
    g_string_append(out, "</body>\n</html>\n");
}
