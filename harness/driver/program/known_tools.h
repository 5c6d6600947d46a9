/* What trtexec and llama-bench print, told by its shape so that it does not matter what started them. */
#pragma once

#include "program/llama_bench.h"

/* For one output of one execution. It starts zeroed, but for the rules. */
struct tool_reader {
    const GPtrArray *rules; /* the user's struct metric_rule, whose names are left to them; or NULL */
    enum {
        TOOL_NONE,
        TRT_SUMMARY,
        TRT7_LATENCY,
        TRT7_COMPUTE
    } within;
    bool knows_the_tool; /* whether or not it has given a figure */
    struct llama_reader llama;
    GPtrArray *llm_figures; /* struct printed_figure: those that llama-bench has given here */
    GHashTable *times;      /* how often each name has come */
};

/* Adds to an array of struct printed_figure. A name that comes again, for another model or engine, gets .2
 * and so on. */
void tool_reader_take(struct tool_reader *reader, const char *line, GPtrArray *printed);
void tool_reader_clear(struct tool_reader *reader);
