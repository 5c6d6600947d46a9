#include "util/facts.h"

#include "util/text.h"
#include "util/units.h"

const char *fact_key(enum fact fact)
{
    static const char *const keys[] = {
#define FACT(name, key) key,
#include "util/fact_table.h"
#undef FACT
    };
    return keys[fact];
}

struct facts *facts_new(void)
{
    struct facts *facts = g_new(struct facts, 1);
    facts->by_key = dictionary_new();
    return facts;
}

void facts_free(struct facts *facts)
{
    if (!facts)
        return;
    dictionary_free(facts->by_key);
    g_free(facts);
}

void facts_set(struct facts *facts, enum fact fact, const char *value)
{
    dictionary_set(facts->by_key, fact_key(fact), value);
}

void facts_set_number(struct facts *facts, enum fact fact, double value)
{
    facts_set(facts, fact, number_text(value).text);
}

void facts_printf(struct facts *facts, enum fact fact, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *value = g_strdup_vprintf(format, args);
    va_end(args);
    facts_set(facts, fact, value);
}

void facts_merge(struct facts *facts, const struct facts *more)
{
    dictionary_merge(facts->by_key, more->by_key);
}

const char *facts_get(const struct facts *facts, enum fact fact)
{
    return dictionary_get(facts->by_key, fact_key(fact));
}

double facts_number(const struct facts *facts, enum fact fact)
{
    return dictionary_number(facts->by_key, fact_key(fact));
}

bool facts_has(const struct facts *facts, enum fact fact)
{
    return !text_empty(facts_get(facts, fact));
}

bool facts_is_yes(const struct facts *facts, enum fact fact)
{
    return text_equal(facts_get(facts, fact), "yes");
}

bool facts_has_key(const struct facts *facts, enum fact fact)
{
    return dictionary_contains(facts->by_key, fact_key(fact));
}
