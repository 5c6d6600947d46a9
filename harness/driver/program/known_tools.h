/* What trtexec and llama-bench print, told by its shape so that it does not matter what started them. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* For one output of one execution. It starts zeroed, but for the rules. */
struct tool_reader {
    const GPtrArray *rules; /* the user's struct metric_rule, whose names are left to them; or NULL */
    enum {
        TOOL_NONE,
        TRT_SUMMARY,
        TRT7_LATENCY,
        TRT7_COMPUTE,
        LLAMA_TABLE,
        LLAMA_COLUMNS
    } within;
    bool knows_the_tool; /* whether or not it has given a figure */
    bool has_depth;
    gint64 tokens[3];  /* of the test in hand: prompt, generated, and already in the context */
    GHashTable *times; /* how often each name has come */
};

/* Adds to an array of struct printed_figure. A name that comes again, for another model or engine, gets .2
 * and so on. */
void tool_reader_take(struct tool_reader *reader, const char *line, GPtrArray *printed);
void tool_reader_clear(struct tool_reader *reader);
