#include "report/junit.h"

#include "render/formats.h"
#include "report/check_row.h"
#include "report/check_verdict.h"

#include <math.h>

#define FILE_START "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
#define FILE_END "</testsuites>\n"

enum outcome {
    OUTCOME_PASS,
    OUTCOME_FAILURE,
    OUTCOME_ERROR,
    OUTCOME_SKIPPED,
    OUTCOME_COUNT
};

struct suite {
    const char *name;
    const char *group; /* what its cases' class names begin with */
    GString *cases;
    guint counts[OUTCOME_COUNT];
};

static void append_attribute(GString *out, const char *name, const char *value)
{
    g_string_append_printf(out, " %s=\"", name);
    html_put_text(out, value);
    g_string_append_c(out, '"');
}

static struct suite suite_begin(const char *name, const char *group)
{
    return (struct suite){name, group, g_string_new(NULL)};
}

/* Appends the suite, and frees its cases. */
static void suite_end(struct suite *suite, GString *out)
{
    const guint *counts = suite->counts;
    guint tests =
        counts[OUTCOME_PASS] + counts[OUTCOME_FAILURE] + counts[OUTCOME_ERROR] + counts[OUTCOME_SKIPPED];
    g_string_append(out, "<testsuite");
    append_attribute(out, "name", suite->name);
    g_string_append_printf(
        out, " tests=\"%u\" failures=\"%u\" errors=\"%u\" skipped=\"%u\">\n%s</testsuite>\n", tests,
        counts[OUTCOME_FAILURE], counts[OUTCOME_ERROR], counts[OUTCOME_SKIPPED], suite->cases->str);
    g_string_free(suite->cases, TRUE);
}

static void add_case(struct suite *suite, const char *group, const char *name, enum outcome outcome,
                     const char *message)
{
    static const char *const elements[] = {
        [OUTCOME_FAILURE] = "failure", [OUTCOME_ERROR] = "error", [OUTCOME_SKIPPED] = "skipped"};
    GString *out = suite->cases;
    suite->counts[outcome]++;
    g_string_append(out, "<testcase");
    append_attribute(out, "classname", group);
    append_attribute(out, "name", name);
    if (outcome == OUTCOME_PASS) {
        g_string_append(out, "/>\n");
        return;
    }
    g_string_append_printf(out, "><%s", elements[outcome]);
    append_attribute(out, "message", message);
    g_string_append(out, "/></testcase>\n");
}

static void add_whole_check(struct suite *suite, enum outcome outcome, const char *message)
{
    add_case(suite, suite->group, "check", outcome, message);
}

static void add_row(struct suite *suite, const struct series *series, enum outcome outcome,
                    const char *message)
{
    g_autofree char *group = g_strjoin(".", suite->group, series->key.setting, NULL);
    g_autofree char *name = check_row_name(series, false);
    add_case(suite, group, name, outcome, message);
}

static void add_change(struct suite *suite, const struct check *check, const struct change *change,
                       bool strict)
{
    enum verdict verdict = change->difference.verdict;
    g_autofree char *remark = check_row_remark(check, change);
    g_autofree char *slowdown =
        change->judged ? g_strdup_printf(" %+.1f%%", 100 * expm1(change->difference.log_slowdown))
                       : g_strdup("");
    g_autofree char *message = g_strdup_printf("%s%s %s", check_row_word(change), slowdown, remark);
    enum outcome outcome = verdict <= VERDICT_WORSE ? OUTCOME_FAILURE : OUTCOME_PASS;
    if (verdict == VERDICT_UNCLEAR)
        outcome = strict ? OUTCOME_FAILURE : OUTCOME_SKIPPED;
    add_row(suite, change->before, outcome, message);
}

static void add_check(struct suite *suite, const struct check *check, bool strict)
{
    for (guint i = 0; i < check->gated->changes->len; i++)
        add_change(suite, check, check->gated->changes->pdata[i], strict);
    for (guint i = 0; i < check->uncompared->len; i++) {
        const struct uncompared *row = &g_array_index(check->uncompared, struct uncompared, i);
        add_row(suite, row->series, OUTCOME_SKIPPED, mismatch_words(row->mismatch)->cause);
    }
    if (check->is_copy)
        add_whole_check(suite, strict ? OUTCOME_FAILURE : OUTCOME_SKIPPED, CHECK_COPY_REMARK);
    if (check->is_unfinished)
        add_whole_check(suite, OUTCOME_ERROR, "the run is unfinished");
    for (guint i = 0; i < check->baseline_faults->len; i++) {
        const struct baseline_fault *fault = &g_array_index(check->baseline_faults, struct baseline_fault, i);
        g_autofree char *remark = check_shared_fault_remark(fault);
        if (fault->run_has_one)
            add_row(suite, fault->series, OUTCOME_ERROR, remark);
    }
}

GString *junit_of_check(const struct check *check, const char *board, bool strict)
{
    GString *out = g_string_new(FILE_START);
    struct suite suite = suite_begin(board, "jetmark");
    add_check(&suite, check, strict);
    suite_end(&suite, out);
    return g_string_append(out, FILE_END);
}

static void append_error(GString *out, const char *message)
{
    struct suite suite = suite_begin("jetmark", "jetmark");
    add_whole_check(&suite, OUTCOME_ERROR, message);
    suite_end(&suite, out);
}

GString *junit_of_rack(const struct rack *rack, bool strict)
{
    GString *out = g_string_new(FILE_START);
    for (guint b = 0; b < rack->boards->len; b++) {
        const struct rack_board *board = rack->boards->pdata[b];
        g_autofree char *group = g_strconcat(board->name, ".jetmark", NULL);
        struct suite suite = suite_begin(board->name, group);
        if (board->state == BOARD_CHECKED)
            add_check(&suite, board->check, strict);
        else
            add_whole_check(&suite, board->state == BOARD_NEW ? OUTCOME_SKIPPED : OUTCOME_ERROR,
                            board->problem);
        suite_end(&suite, out);
    }
    /* A file of nothing but skipped cases would read as a pass. */
    if (rack_count(rack, BOARD_NEW) == rack->boards->len)
        append_error(out, "no board has a baseline yet");
    return g_string_append(out, FILE_END);
}

GString *junit_of_error(const char *message)
{
    GString *out = g_string_new(FILE_START);
    append_error(out, message);
    return g_string_append(out, FILE_END);
}
