/* Whether a language model generates as fast as it should, and if not, why. */
#pragma once

#include "analysis/limiter.h"
#include "analysis/token_speed.h"
#include "program/llm_setup.h"

/* Why there is no verdict. */
enum generation_doubt {
    GENERATION_IS_JUDGED,
    GENERATION_FAILED,
    GENERATION_OF_UNKNOWN_MODEL,
    GENERATION_OFF_THE_GPU,
    GENERATION_PERHAPS_OFF_THE_GPU,
    GENERATION_ON_OTHER_BACKEND,
    GENERATION_ON_UNKNOWN_CHIP,
    GENERATION_OF_EXPERTS,
    GENERATION_OF_LOOKUP_TABLES,
    GENERATION_OF_MORE_THAN_NAMED,
    GENERATION_OF_FEW_BITS,
    GENERATION_WITH_OTHER_CACHE,
    GENERATION_OF_FEW_TOKENS,
    GENERATION_IN_LONG_CONTEXT,
    GENERATION_WITH_SLOW_CPU,
    GENERATION_AT_UNKNOWN_CLOCKS,
    GENERATION_TOO_FAST,
    GENERATION_UNDER_THE_RANGE
};

/* What slows it. */
enum slowed_by {
    SLOWED_BY_NOTHING_KNOWN,
    SLOWED_BY_CPU_BUILD,
    SLOWED_BY_FAILED_CUDA,
    SLOWED_BY_LAYERS_ON_CPU,
    SLOWED_BY_OPTION,
    SLOWED_BY_SWAPPING,
    SLOWED_BY_UNUSED_GPU,
    SLOWED_BY_THE_BOARD
};

struct generation_sign {
    const struct series *measured; /* whatever its status */
    struct llm_setup setup;
    struct token_speed speed; /* NaN where the rule does not apply */
    enum health health;
    enum generation_doubt doubt;
    enum slowed_by slowed_by;
    enum limiter_cause board_cause; /* if it is slowed by the board */
    bool has_lost_speed;            /* against what its clocks should give */
    bool may_leave_layers;          /* fewer were asked for than some models have */
};

/* An array of struct generation_sign, one for each of the result's tests that only generate. */
GArray *generation_signs(const struct result *result);
/* Those of all its settings. */
GArray *generation_signs_of_run(const struct run *run);

/* The one that a verdict on all of them is about; NULL if there are none. */
const struct generation_sign *generation_worst(const GArray *signs);

static inline const struct generation_sign *generation_sign_at(const GArray *signs, guint index)
{
    return &g_array_index(signs, struct generation_sign, index);
}

/* Whether the run has any test of llama-bench, even if only of a prompt. */
bool generation_is_asked_of(const struct run *run);

/* The limiters of the board in that setting, as an array of struct limiter, the gravest first. */
GArray *generation_limiters(const struct generation_sign *sign);

/* Whether the board's fastest mode is worth a switch. It sets what that should give. */
bool generation_gains_by_mode(const struct generation_sign *sign, struct token_speed *fastest);
