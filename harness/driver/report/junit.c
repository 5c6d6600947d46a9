#include "report/junit.h"

#include "render/formats.h"
#include "report/check_row.h"

#include <math.h>

static void append_attribute(GString *out, const char *name, const char *value)
{
    g_string_append_printf(out, " %s=\"", name);
    html_put_text(out, value);
    g_string_append_c(out, '"');
}

static GString *junit_begin(const char *name, guint tests, guint failures, guint errors, guint skipped)
{
    GString *out = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite");
    append_attribute(out, "name", name);
    g_string_append_printf(out, " tests=\"%u\" failures=\"%u\" errors=\"%u\" skipped=\"%u\">\n", tests,
                           failures, errors, skipped);
    return out;
}

/* `outcome` is failure, error or skipped, or NULL for a pass. */
static void junit_case(GString *out, const char *group, const char *name, const char *outcome,
                       const char *message)
{
    g_string_append(out, "<testcase");
    append_attribute(out, "classname", group);
    append_attribute(out, "name", name);
    if (outcome) {
        g_string_append_printf(out, "><%s", outcome);
        append_attribute(out, "message", message);
    }
    g_string_append(out, outcome ? "/></testcase>\n" : "/>\n");
}

static GString *junit_end(GString *out)
{
    return g_string_append(out, "</testsuite>\n</testsuites>\n");
}

static void add_row(GString *out, const struct series *series, const char *outcome, const char *message)
{
    g_autofree char *group = g_strconcat("jetmark.", series->key.setting, NULL);
    g_autofree char *name = check_row_name(series, false);
    junit_case(out, group, name, outcome, message);
}

static void add_change(GString *out, const struct check *check, const struct change *change, bool strict)
{
    enum verdict verdict = change->difference.verdict;
    g_autofree char *remark = check_row_remark(check, change);
    g_autofree char *slowdown =
        change->judged ? g_strdup_printf(" %+.1f%%", 100 * expm1(change->difference.log_slowdown))
                       : g_strdup("");
    g_autofree char *message = g_strdup_printf("%s%s %s", check_row_word(change), slowdown, remark);
    const char *outcome = verdict <= VERDICT_WORSE ? "failure" : NULL;
    if (verdict == VERDICT_UNCLEAR)
        outcome = strict ? "failure" : "skipped";
    add_row(out, change->before, outcome, message);
}

/* Returns how many it added. */
static guint add_errors(GString *out, const struct check *check)
{
    guint count = check->is_unfinished;
    if (check->is_unfinished)
        junit_case(out, "jetmark", "check", "error", "the run is unfinished");
    for (guint i = 0; i < check->baseline_faults->len; i++) {
        const struct baseline_fault *fault = &g_array_index(check->baseline_faults, struct baseline_fault, i);
        if (!fault->run_has_one)
            continue;
        g_autofree char *remark = check_shared_fault_remark(fault);
        add_row(out, fault->series, "error", remark);
        count++;
    }
    return count;
}

GString *junit_of_check(const struct check *check, const char *board, bool strict)
{
    g_autoptr(GString) cases = g_string_new(NULL);
    for (guint i = 0; i < check->gated->changes->len; i++)
        add_change(cases, check, check->gated->changes->pdata[i], strict);
    for (guint i = 0; i < check->uncompared->len; i++) {
        const struct uncompared *row = &g_array_index(check->uncompared, struct uncompared, i);
        add_row(cases, row->series, "skipped", mismatch_words(row->mismatch)->cause);
    }
    guint errors = add_errors(cases, check);
    const guint *counts = check->gated->counts;
    guint failures = counts[VERDICT_FAILED] + counts[VERDICT_WORSE] + (strict ? counts[VERDICT_UNCLEAR] : 0);
    guint skipped = check->uncompared->len + (strict ? 0 : counts[VERDICT_UNCLEAR]);
    guint tests = check->gated->changes->len + check->uncompared->len + errors;
    return junit_end(g_string_append(junit_begin(board, tests, failures, errors, skipped), cases->str));
}

GString *junit_of_error(const char *message)
{
    GString *out = junit_begin("jetmark", 1, 0, 1, 0);
    junit_case(out, "jetmark", "check", "error", message);
    return junit_end(out);
}
