#include "benchmarks/program/view_models.h"

#include "program/llm_facts.h"
#include "report/advice.h"
#include "report/generation_report.h"
#include "util/text.h"

#include <math.h>

static bool has_several_setups(const GArray *rows)
{
    return rows->len &&
           !llm_is_same_setup(&llm_row_at(rows, 0)->setup, &llm_row_at(rows, rows->len - 1)->setup);
}

static void say_setup(struct document *document, const struct llm_setup *setup, const char *metrics)
{
    g_autofree char *text = llm_setup_text(setup);
    document_item(document, "%s: %s.", metrics, text);
}

/* The rows of one setup are next to each other. */
static void say_setups(struct document *document, const GArray *rows)
{
    g_autoptr(GString) metrics = g_string_new(NULL);
    for (guint i = 0; i < rows->len; i++) {
        const struct llm_row *row = llm_row_at(rows, i);
        text_append_item(metrics, ", ", "%s", row->metric);
        if (i + 1 < rows->len && llm_is_same_setup(&row->setup, &llm_row_at(rows, i + 1)->setup))
            continue;
        say_setup(document, &row->setup, metrics->str);
        g_string_truncate(metrics, 0);
    }
}

void models_summarise(struct document *document, const struct result *result)
{
    g_autoptr(GArray) rows = llm_rows_of(result->run->facts);
    g_autoptr(GArray) signs = generation_signs(result);
    if (rows->len && (signs->len != 1 || has_several_setups(rows)))
        say_setups(document, rows);
    /* A page has these among its advice. */
    bool says_verdicts = rows->len && document->format != FORMAT_HTML;
    for (guint i = 0; says_verdicts && i < signs->len; i++) {
        g_autofree char *sentence = generation_report_sentence(generation_sign_at(signs, i));
        if (signs->len == 1 || generation_sign_at(signs, i)->health == HEALTH_LOW)
            document_text(document, "%s", sentence);
    }
}

void models_advise(struct advice *advice, const struct result *result)
{
    g_autoptr(GArray) signs = generation_signs(result);
    advice->topic = "generation";
    for (guint i = 0; i < signs->len; i++) {
        const struct generation_sign *sign = generation_sign_at(signs, i);
        g_autofree char *sentence = generation_report_sentence(sign);
        g_autofree char *cause = generation_report_cause(sign);
        advice_say(advice, health_word(sign->health), sign->measured, "%s, %s%s%s",
                   sign->measured->key.metric, sentence, cause ? " " : "", cause ? cause : "");
    }
}

char *models_remark(const struct series *series)
{
    struct llm_setup setup;
    if (!llm_setup_of(series, &setup))
        return NULL;
    g_autoptr(GArray) rows = llm_rows_of(series->result->run->facts);
    return has_several_setups(rows) ? g_strdup(setup.model) : NULL;
}
