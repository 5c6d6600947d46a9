#include "report/advice.h"

#include "analysis/holm.h"
#include "util/text.h"

#include <math.h>

struct advice advice_begin(struct document *document)
{
    return (struct advice){
        document, document_records(document, "topic,choice,setting,case,metric,unit,median,advice"), ""};
}

void advice_say_figure(struct advice *advice, const char *choice, struct advice_figure figure,
                       const char *text)
{
    if (!document_is_for_programs(advice->document))
        document_item(advice->document, "%s", text);
    table_text(advice->records, advice->topic);
    table_text(advice->records, choice);
    table_text(advice->records, figure.setting);
    table_text(advice->records, figure.case_name);
    table_text(advice->records, figure.metric);
    table_text(advice->records, figure.unit);
    table_number(advice->records, figure.value);
    table_text(advice->records, text);
}

void advice_say(struct advice *advice, const char *choice, const struct series *series, const char *format,
                ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    struct advice_figure figure = {.value = NAN};
    if (series)
        figure = (struct advice_figure){series->key.setting, series->case_name, series->key.metric,
                                        series->unit, series->median};
    advice_say_figure(advice, choice, figure, text);
}

void advice_compare(struct advice *advice, const char *what, const struct series *series,
                    const struct series *plain, const char *restriction)
{
    if (!series || !plain)
        return;
    enum verdict verdict = verdict_of(plain, series);
    bool better = verdict == VERDICT_BETTER;
    advice_say(advice, better ? series->key.variant : NULL, series, "%s: %s against %s, %s. %s", what,
               series_text(series).text, series_text(plain).text,
               MIN(series->values->len, plain->values->len) < 2 ? "from one repeat" : verdict_word(verdict),
               better ? restriction : "");
}

char *advice_rank(GPtrArray *figures, const char *(*name_of)(const struct series *))
{
    g_ptr_array_sort(figures, series_best_first);
    return advice_against_first(figures, name_of);
}

char *advice_against_first(const GPtrArray *figures, const char *(*name_of)(const struct series *))
{
    static const struct {
        enum verdict verdict;
        const char *word;
        guint most;
    } groups[] = {{VERDICT_BETTER, "Better in this figure alone", 6},
                  {VERDICT_SAME, "Same", 6},
                  {VERDICT_UNCLEAR, "Unclear", 6},
                  {VERDICT_WORSE, "Worse", 1}};
    GString *text = g_string_new(NULL);
    for (size_t g = 0; g < G_N_ELEMENTS(groups); g++) {
        g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
        for (guint i = 1; i < figures->len; i++)
            if (verdict_of(figures->pdata[0], figures->pdata[i]) == groups[g].verdict)
                g_ptr_array_add(names, g_strdup_printf("%s (%s)", name_of(figures->pdata[i]),
                                                       series_text(figures->pdata[i]).text));
        g_autofree char *list = text_join(names, ", ", groups[g].most);
        if (*list)
            g_string_append_printf(text, " %s: %s.", groups[g].word, list);
    }
    return g_string_free(text, FALSE);
}

void advice_of_benchmark(struct advice *advice, const struct result *result, const char *benchmark)
{
    advice->topic = benchmark;
    if (view_of(benchmark)->advise)
        view_of(benchmark)->advise(advice, result);
}
