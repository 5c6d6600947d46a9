/* What a document is made of, as the file of each format sees it. */
#pragma once

#include "render/table.h"

enum format {
    FORMAT_TEXT,
    FORMAT_CSV,
    FORMAT_MARKDOWN,
    FORMAT_JSON,
    FORMAT_HTML
};

enum block_kind {
    BLOCK_HEADING,
    BLOCK_VERDICT,
    BLOCK_TEXT,
    BLOCK_ITEM,
    BLOCK_CODE,
    BLOCK_TABLE,
    BLOCK_RECORDS,
    /* Only a page has these. */
    BLOCK_TILES,
    BLOCK_PICTURE,
    BLOCK_CONTENTS,
    BLOCK_FOLD,
    BLOCK_UNFOLD
};

struct block {
    enum block_kind kind;
    char *text;
    int level; /* a heading's */
    enum tone tone;
    struct table *table;
    char *svg;
    char *narrow_svg; /* the same laid out for a phone; or NULL */
    char *caption;
};

typedef struct document {
    enum format format;
    GPtrArray *blocks;
    bool colour;      /* a terminal that wants it */
    int wrap_columns; /* 0: lines are left whole */
} Document;
