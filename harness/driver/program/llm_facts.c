#include "program/llm_facts.h"

#include "protocol/names.h"
#include "util/text.h"

#include <math.h>
#include <string.h>

static struct short_text key_of(guint number, const char *field)
{
    struct short_text key;
    g_snprintf(key.text, sizeof key.text, "llm%u_%s", number, field);
    return key;
}

static const char *get(const struct facts *facts, guint number, const char *field)
{
    return dictionary_get(facts->by_key, key_of(number, field).text);
}

static double get_number(const struct facts *facts, guint number, const char *field)
{
    return dictionary_number(facts->by_key, key_of(number, field).text);
}

static void set(struct facts *facts, guint number, const char *field, const char *value)
{
    dictionary_set(facts->by_key, key_of(number, field).text, value);
}

static bool has_setup(const struct facts *facts, guint number)
{
    return *get(facts, number, "metrics");
}

static struct llm_setup read_setup(const struct facts *facts, guint number)
{
    struct llm_setup setup = {.bytes = get_number(facts, number, "bytes"),
                              .parameters = get_number(facts, number, "parameters"),
                              .gpu_layers = get_number(facts, number, "gpu_layers")};
    llm_setup_put(setup.model, sizeof setup.model, get(facts, number, "model"));
    llm_setup_put(setup.backend, sizeof setup.backend, get(facts, number, "backend"));
    llm_setup_set_options(&setup, get(facts, number, "options"));
    setup.cuda_failed = text_equal(get(facts, number, "cuda_failed"), "yes");
    return setup;
}

static void write_setup(struct facts *facts, guint number, const struct llm_setup *setup)
{
    set(facts, number, "model", setup->model);
    set(facts, number, "bytes", number_text(round(setup->bytes)).text);
    set(facts, number, "parameters", number_text(round(setup->parameters)).text);
    set(facts, number, "backend", setup->backend);
    set(facts, number, "gpu_layers", number_text(setup->gpu_layers).text);
    set(facts, number, "options", setup->options);
    if (setup->cuda_failed)
        set(facts, number, "cuda_failed", "yes");
}

GArray *llm_rows_of(const struct facts *facts)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(struct llm_row));
    for (guint number = 1; has_setup(facts, number) && rows->len < LLM_MOST_ROWS; number++) {
        struct llm_row row = {.setup = read_setup(facts, number)};
        g_auto(GStrv) metrics = text_split(get(facts, number, "metrics"), " ");
        for (char **metric = metrics; *metric && rows->len < LLM_MOST_ROWS; metric++) {
            row.metric = g_intern_string(*metric);
            g_array_append_val(rows, row);
        }
    }
    return rows;
}

const struct llm_row *llm_row_named(const GArray *rows, const char *metric)
{
    for (guint i = 0; i < rows->len; i++)
        if (text_equal(llm_row_at(rows, i)->metric, metric))
            return llm_row_at(rows, i);
    return NULL;
}

const char *llm_unused_name(const GArray *rows, const char *metric)
{
    int length = (int)strcspn(metric, ".");
    g_autoptr(GString) name = g_string_new_len(metric, length);
    for (guint number = 2; llm_row_named(rows, name->str); number++)
        g_string_printf(name, "%.*s.%u", length, metric, number);
    return g_intern_string(name->str);
}

void llm_facts_replace(struct facts *facts, const GArray *rows)
{
    for (guint number = 1; has_setup(facts, number); number++) {
        set(facts, number, "metrics", "");
        set(facts, number, "cuda_failed", "");
    }
    for (guint i = 0; i < rows->len; i++)
        llm_facts_add(facts, llm_row_at(rows, i));
}

void llm_facts_add(struct facts *facts, const struct llm_row *row)
{
    guint number = 1;
    for (; has_setup(facts, number); number++) {
        struct llm_setup known = read_setup(facts, number);
        if (llm_is_same_setup(&known, &row->setup))
            break;
    }
    if (!has_setup(facts, number))
        write_setup(facts, number, &row->setup);
    g_autoptr(GString) metrics = g_string_new(get(facts, number, "metrics"));
    text_append_item(metrics, " ", "%s", row->metric);
    set(facts, number, "metrics", metrics->str);
}

bool llm_test_of(const struct series *series, struct llm_test *test)
{
    return text_equal(series->unit, LLM_UNIT) && text_equal(series->key.benchmark, PROGRAM_BENCHMARK) &&
           llm_test_parse(series->key.metric, test);
}

bool llm_is_generation(const struct series *series)
{
    struct llm_test test;
    return llm_test_of(series, &test) && !test.prompt_tokens;
}

bool llm_setup_of(const struct series *series, struct llm_setup *setup)
{
    if (!llm_test_of(series, &(struct llm_test){0}))
        return false;
    const struct facts *facts = series->result->run->facts;
    for (guint number = 1; has_setup(facts, number); number++) {
        if (text_has_word(get(facts, number, "metrics"), series->key.metric)) {
            *setup = read_setup(facts, number);
            return true;
        }
    }
    return false;
}
