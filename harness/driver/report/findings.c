#include "report/findings.h"

#include "util/text.h"

enum {
    MOST_NAMES = 4
};

/* A setting that did not hold, or a program that crashed, has no figure for that very reason. */
static struct flags without_consequences(struct flags flags)
{
    if (flags_has(flags, FLAG_NOT_HELD) || flags_has(flags, FLAG_CRASHED))
        flags_remove(&flags, FLAG_NO_FIGURE);
    if (flags_has(flags, FLAG_HOT) || flags_has(flags, FLAG_OVER_CURRENT) || flags_has(flags, FLAG_SLOW_CPU))
        flags_remove(&flags, FLAG_THROTTLED);
    return flags;
}

char *findings_brief(struct flags flags)
{
    GString *text = g_string_new(NULL);
    for (enum flag flag = 0; flag < FLAG_COUNT; flag++)
        if (flags_has(without_consequences(flags), flag))
            text_append_item(text, ", ", "%s", flag_meaning(flag)->brief);
    return g_string_free(text, FALSE);
}

void findings_explain(struct document *document, const GArray *findings)
{
    for (enum flag flag = 0; flag < FLAG_COUNT; flag++) {
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        for (guint i = 0; i < findings->len; i++) {
            const struct finding_of *finding = &g_array_index(findings, struct finding_of, i);
            if (flags_has(without_consequences(finding->flags), flag))
                g_ptr_array_add(names, (gpointer)finding->name);
        }
        g_autofree char *list = text_join(names, ", ", MOST_NAMES);
        if (names->len)
            document_item(document, "%s: it %s; %s.", list, flag_meaning(flag)->finding,
                          flag_meaning(flag)->remedy);
    }
}

/* What went wrong with it, or else what makes its times no evidence. */
static struct flags program_findings(const struct result *result)
{
    struct flags flags = workload_faults(result, NULL);
    const struct series *first = workload_row(result);
    if (flags_any(flags) || !first)
        return flags;
    return flags_has(first->flags, FLAG_UNREAD) ? (struct flags){FLAG_BIT(FLAG_UNREAD)}
                                                : flags_weighing(first->flags, FOR_GOAL, WEIGHT_TOO_LOW);
}

bool findings_say_program_faults(struct document *document, const struct run *run)
{
    g_autoptr(GPtrArray) settings = g_ptr_array_new();
    const struct series *program = NULL;
    enum flag worst = FLAG_COUNT;
    for (guint i = 0; i < run->results->len; i++) {
        const struct result *result = run->results->pdata[i];
        enum flag flag = flags_first(program_findings(result));
        if (flag < worst) {
            g_ptr_array_set_size(settings, 0);
            program = workload_row(result);
            worst = flag;
        }
        if (flag == worst)
            g_ptr_array_add(settings, (gpointer)result->setting);
    }
    if (!program)
        return false;
    text_sort(settings);
    g_autofree char *list = text_join(settings, ", ", MOST_NAMES);
    bool names_settings = run->results->len > 1;
    document_verdict(document, TONE_BAD, "%s %s%s%s: %s.", program->case_name, flag_meaning(worst)->finding,
                     names_settings ? " in " : "", names_settings ? list : "", flag_meaning(worst)->remedy);
    return true;
}
