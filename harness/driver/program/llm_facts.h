/*
 * The models of a run of llama-bench. Each setup has the facts llm1_model, llm1_bytes and so on, and
 * llm1_metrics names its rows.
 */
#pragma once

#include "program/llm_setup.h"
#include "store/run.h"

/* Far above what a run can have, so that pairing the rows of an edited file stays quick. */
#define LLM_MOST_ROWS 1000

struct llm_row {
    const char *metric; /* interned */
    struct llm_setup setup;
};

/* An array of struct llm_row, setup by setup. It is empty for a run of an earlier release. */
GArray *llm_rows_of(const struct facts *facts);

static inline const struct llm_row *llm_row_at(const GArray *rows, guint index)
{
    return &g_array_index(rows, struct llm_row, index);
}

/* NULL if there is none. */
const struct llm_row *llm_row_named(const GArray *rows, const char *metric);

/* The first name for that metric's test that none of the rows has. Interned. */
const char *llm_unused_name(const GArray *rows, const char *metric);

void llm_facts_add(struct facts *facts, const struct llm_row *row);
void llm_facts_replace(struct facts *facts, const GArray *rows);

/* False if the series is no test of llama-bench. It needs no facts. */
bool llm_test_of(const struct series *series, struct llm_test *test);
/* Whether it is such a test, and only generates. */
bool llm_is_generation(const struct series *series);
/* False if the run does not say. */
bool llm_setup_of(const struct series *series, struct llm_setup *setup);
