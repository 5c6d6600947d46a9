/* llama-bench's output, in each of its formats: md, csv, json, jsonl and sql. */
#pragma once

#include "program/llm_setup.h"
#include "util/dictionary.h"

/* For one output of one execution. It starts zeroed. */
struct llama_reader {
    enum {
        LLAMA_NO_HEADER,
        LLAMA_TABLE,
        LLAMA_CSV,
        LLAMA_JSON
    } within;
    bool is_recognised; /* whether or not it has given a figure */
    char **columns;
    struct dictionary *fields; /* of the test in hand, by the names that its format has for them */
    GArray *results;           /* of the line in hand; NULL before its first */
};

struct llama_result {
    struct llm_test test;
    struct llm_setup setup;
    char tokens_per_s[40]; /* as printed */
};

/* A new array of struct llama_result, with the tests that the line completes; NULL if there are none. */
GArray *llama_reader_take(struct llama_reader *reader, const char *line);
void llama_reader_clear(struct llama_reader *reader);

bool llama_says_cuda_failed(const char *line);
