#include "report/check_verdict.h"

#include "report/check_finding.h"
#include "util/text.h"

static struct verdict_line line_of_failure(const struct comparison *gated)
{
    g_autoptr(GPtrArray) failures = g_ptr_array_new();
    for (guint i = 0; i < gated->changes->len; i++) {
        struct change *change = gated->changes->pdata[i];
        if (change->difference.verdict <= VERDICT_WORSE)
            g_ptr_array_add(failures, change);
    }
    return (struct verdict_line){finding_of_changes("FAIL:", failures, ""), TONE_BAD};
}

static struct verdict_line line_of_no_verdict(const struct check *check)
{
    const struct baseline_fault *fault = check_baseline_fault(check, true);
    if (!fault)
        return (struct verdict_line){
            g_strdup("NO VERDICT: the run is unfinished; 'jetmark run --resume' goes on with it."), TONE_BAD};
    g_autofree char *predicate =
        g_strdup_printf("went wrong on both sides (%s)", flag_meaning(fault->flag)->brief);
    return (struct verdict_line){finding_line("NO VERDICT:", fault->series, fault->flag, predicate),
                                 TONE_BAD};
}

static struct verdict_line line_of_doubt(const struct check *check, bool strict)
{
    if (check->is_copy)
        return (struct verdict_line){g_strdup("INCONCLUSIVE: " CHECK_COPY_REMARK "."), TONE_DOUBT};
    const GPtrArray *changes = check->gated->changes;
    /* Thresholds differ by row, so this need not be the largest slowdown. */
    for (guint i = 0; i < changes->len; i++) {
        const struct change *change = changes->pdata[i];
        if (!check_looks_far_worse(change))
            continue;
        g_autofree char *predicate = g_strdup_printf("LOOKS %.0f%% %s, but is too noisy",
                                                     check_percent(change->difference.log_slowdown),
                                                     check_is_energy(change->before) ? "HIGHER" : "SLOWER");
        return (struct verdict_line){finding_line("INCONCLUSIVE:", change->before, FLAG_COUNT, predicate),
                                     TONE_BAD};
    }
    char *text =
        g_strdup_printf("INCONCLUSIVE: nothing is proved slower, but %u of %u row%s could not be settled.",
                        check_count_unsettled(check, strict), changes->len, text_plural(changes->len));
    return (struct verdict_line){text, TONE_DOUBT};
}

/* What makes a pass less than it seems; NULL if nothing does. */
static char *qualified_pass(const struct check *check)
{
    guint count = check->gated->changes->len;
    const struct baseline_fault *fault = check_baseline_fault(check, false);
    if (check->tails->counts[VERDICT_WORSE])
        return g_strdup("PASS: no gated row is slower by more than its threshold, BUT A TAIL GOT WORSE.");
    if (fault)
        return g_strdup_printf("PASS: no gated row is slower, but the baseline went wrong (%s).",
                               flag_meaning(fault->flag)->brief);
    if (check->uncompared->len)
        return g_strdup_printf("PASS: no slowdown in %u gated row%s, but %u more could not be compared.",
                               count, text_plural(count), check->uncompared->len);
    return NULL;
}

static struct verdict_line line_of_pass(const struct check *check)
{
    char *text = qualified_pass(check);
    if (text)
        return (struct verdict_line){text, TONE_DOUBT};
    guint count = check->gated->changes->len;
    if (count == 1)
        text = g_strdup("PASS: the only gated row is not slower by more than its threshold.");
    else
        text =
            g_strdup_printf("PASS: none of the %u gated rows is slower by more than its threshold.", count);
    return (struct verdict_line){text, TONE_GOOD};
}

struct verdict_line check_verdict_line(const struct check *check, bool strict)
{
    switch (check_outcome(check, strict)) {
    case CHECK_FAILS:
        return line_of_failure(check->gated);
    case CHECK_HAS_NO_VERDICT:
        return line_of_no_verdict(check);
    case CHECK_IS_INCONCLUSIVE:
        return line_of_doubt(check, strict);
    case CHECK_PASSES:
        break;
    }
    return line_of_pass(check);
}

void check_verdict(struct document *document, const struct check *check, bool strict)
{
    struct verdict_line line = check_verdict_line(check, strict);
    document_verdict(document, line.tone, "%s", line.text);
    g_free(line.text);
}
