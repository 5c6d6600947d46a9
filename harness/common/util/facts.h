/* What is known about a machine or a run: the content of run.csv and of `jetmark info`. */
#pragma once

#include "util/dictionary.h"

enum fact {
#define FACT(name, key) FACT_##name,
#include "util/fact_table.h"
#undef FACT
};

typedef struct facts {
    /* For reading and writing them all. It also holds keys that are not in the table, such as another tool's.
     */
    struct dictionary *by_key;
} Facts;

const char *fact_key(enum fact fact);

struct facts *facts_new(void);
void facts_free(struct facts *facts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Facts, facts_free)

/* NULL is stored as "", which means unknown. */
void facts_set(struct facts *facts, enum fact fact, const char *value);
/* NaN is stored as unknown. */
void facts_set_number(struct facts *facts, enum fact fact, double value);
void facts_printf(struct facts *facts, enum fact fact, const char *format, ...) G_GNUC_PRINTF(3, 4);
void facts_merge(struct facts *facts, const struct facts *more);

/* "" for a fact that is unknown. */
const char *facts_get(const struct facts *facts, enum fact fact);
/* NaN for a fact that is unknown or no number. */
double facts_number(const struct facts *facts, enum fact fact);
/* Whether it is known. */
bool facts_has(const struct facts *facts, enum fact fact);
bool facts_is_yes(const struct facts *facts, enum fact fact);
/* Whether its key is there, even with an empty value. A release that did not know the fact left the key out.
 */
bool facts_has_key(const struct facts *facts, enum fact fact);
