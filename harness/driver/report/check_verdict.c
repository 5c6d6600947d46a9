#include "report/check_verdict.h"

#include "util/text.h"

#include <math.h>
#include <string.h>

enum {
    FEWEST_NAME_BYTES = 20
};

double check_percent(double d)
{
    /* Adding zero turns -0.0 into 0.0. */
    return round(1000 * expm1(d)) / 10 + 0.0;
}

/* A fault of the whole program is named by its case, and any other finding by its row. */
static bool is_of_whole_program(enum flag fault)
{
    return fault != FLAG_COUNT && fault != FLAG_NO_FIGURE && fault != FLAG_ZERO_RATE;
}

/* The name gives way, so that the verdict stays on one line. */
static void say_about(struct document *document, const char *word, const struct series *series,
                      enum flag fault, const char *finding)
{
    g_autofree char *whole =
        g_strjoin(" ", series->case_name, is_of_whole_program(fault) ? NULL : series->key.metric, NULL);
    size_t taken = strlen(word) + strlen(finding) + strlen(": ... .");
    g_autofree char *name =
        text_shorten(whole, CHECK_COLUMNS - MIN(taken, CHECK_COLUMNS - FEWEST_NAME_BYTES));
    document_verdict(document, TONE_BAD, "%s: %s %s.", word, name, finding);
}

/* The rows that a program's fault fails are one finding. */
static guint count_other_failures(const struct comparison *gated)
{
    const struct change *worst = gated->changes->pdata[0];
    guint count = 0;
    for (guint i = 1; i < gated->changes->len; i++) {
        const struct change *change = gated->changes->pdata[i];
        bool is_same_finding = is_of_whole_program(worst->fault) && change->fault == worst->fault &&
                               change->before->key.setting == worst->before->key.setting;
        count += change->difference.verdict <= VERDICT_WORSE && !is_same_finding;
    }
    return count;
}

static void say_failure(struct document *document, const struct comparison *gated)
{
    const struct change *worst = gated->changes->pdata[0];
    g_autoptr(GString) finding = g_string_new(NULL);
    if (worst->fault == FLAG_COUNT)
        g_string_printf(finding, "is %.1f%% slower", check_percent(worst->difference.log_slowdown));
    else
        g_string_assign(finding, flag_meaning(worst->fault)->finding);
    guint others = count_other_failures(gated);
    if (others)
        g_string_append_printf(finding, ", and %u more did not pass", others);
    say_about(document, "FAIL", worst->before, worst->fault, finding->str);
}

static void say_no_verdict(struct document *document, const struct check *check)
{
    const struct baseline_fault *fault = check_baseline_fault(check, true);
    if (!fault) {
        document_verdict(document, TONE_BAD,
                         "NO VERDICT: the run is unfinished; 'jetmark run --resume' goes on with it.");
        return;
    }
    g_autofree char *finding =
        g_strdup_printf("went wrong on both sides (%s)", flag_meaning(fault->flag)->brief);
    say_about(document, "NO VERDICT", fault->series, fault->flag, finding);
}

static void say_inconclusive(struct document *document, const struct check *check, bool strict)
{
    const GPtrArray *changes = check->gated->changes;
    /* Thresholds differ by row, so this need not be the largest slowdown. */
    for (guint i = 0; i < changes->len; i++) {
        const struct change *change = changes->pdata[i];
        if (!check_looks_far_worse(change))
            continue;
        g_autofree char *finding = g_strdup_printf("LOOKS %.0f%% SLOWER, but is too noisy",
                                                   check_percent(change->difference.log_slowdown));
        say_about(document, "INCONCLUSIVE", change->before, FLAG_COUNT, finding);
        return;
    }
    document_verdict(document, TONE_DOUBT,
                     "INCONCLUSIVE: nothing is proved slower, but %u of %u row%s could not be settled.",
                     check_count_unsettled(check, strict), changes->len, text_plural(changes->len));
}

static void say_pass(struct document *document, const struct check *check)
{
    guint count = check->gated->changes->len;
    guint uncompared_count = check->uncompared->len;
    const struct baseline_fault *fault = check_baseline_fault(check, false);
    if (check->tails->counts[VERDICT_WORSE])
        document_verdict(document, TONE_DOUBT,
                         "PASS: no gated row is slower by more than its threshold, BUT A TAIL GOT WORSE.");
    else if (fault)
        document_verdict(document, TONE_DOUBT,
                         "PASS: no gated row is slower, but the baseline went wrong (%s).",
                         flag_meaning(fault->flag)->brief);
    else if (uncompared_count)
        document_verdict(document, TONE_DOUBT,
                         "PASS: no slowdown in %u gated row%s, but %u more could not be compared.", count,
                         text_plural(count), uncompared_count);
    else if (count == 1)
        document_verdict(document, TONE_GOOD,
                         "PASS: the only gated row is not slower by more than its threshold.");
    else
        document_verdict(document, TONE_GOOD,
                         "PASS: none of the %u gated rows is slower by more than its threshold.", count);
}

void check_verdict(struct document *document, const struct check *check, bool strict)
{
    switch (check_outcome(check, strict)) {
    case CHECK_FAILS:
        say_failure(document, check->gated);
        break;
    case CHECK_HAS_NO_VERDICT:
        say_no_verdict(document, check);
        break;
    case CHECK_IS_INCONCLUSIVE:
        say_inconclusive(document, check, strict);
        break;
    case CHECK_PASSES:
        say_pass(document, check);
        break;
    }
}
