#include "report/rack_verdict.h"

#include "analysis/rack_causes.h"
#include "report/check_finding.h"
#include "report/check_verdict.h"
#include "util/text.h"

#include <string.h>

enum {
    MOST_ODD_LINES = 3,
    MOST_LISTED_NAMES = 12
};

static void add_name(GPtrArray *names, const struct rack_board *board)
{
    g_ptr_array_add(names, board->name);
}

/* "OPENING a, b and 2 more." with as many names as keep it on one line, and one at the least. */
static char *line_of_names(const char *opening, const GPtrArray *names)
{
    g_autofree char *list = NULL;
    for (guint most = MOST_LISTED_NAMES; most > 0; most--) {
        g_free(list);
        list = text_join(names, ", ", most);
        if (strlen(opening) + strlen(list) + strlen(" .") <= CHECK_COLUMNS)
            break;
    }
    return g_strdup_printf("%s %s.", opening, list);
}

static void say_names(struct document *document, enum tone tone, const char *opening, const GPtrArray *names)
{
    g_autofree char *line = line_of_names(opening, names);
    document_verdict(document, tone, "%s", line);
}

static char *boards_of_row(const struct rack *rack, const struct rack_row *row)
{
    const char *which = rack->checked->len < rack->boards->len ? "checked " : "";
    if (row->moved_count < rack->checked->len)
        return g_strdup_printf(" on %u of %u %sboards", row->moved_count, rack->checked->len, which);
    if (row->moved_count == 2)
        return g_strdup_printf(" on both %sboards", which);
    return g_strdup_printf(" on all %u %sboards", row->moved_count, which);
}

/* A board that an upgrade missed shows as one that did not change. */
static void say_spared(struct document *document, const struct rack_row *row)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < row->changes->len; i++) {
        const struct board_change *found = rack_row_at(row, i);
        bool has_passed = found->change->difference.verdict > VERDICT_WORSE;
        if (has_passed && !rack_row_is_shared_by(row, found->change))
            add_name(names, found->board);
    }
    g_autofree char *line = line_of_names("That does not show on", names);
    if (names->len)
        document_text(document, "%s", line);
}

/* The rows in which most boards got worse or failed, or else got better. */
static GPtrArray *common_rows(const struct rack *rack, enum direction direction)
{
    GPtrArray *rows = g_ptr_array_new();
    for (guint r = 0; r < rack->rows->len; r++) {
        struct rack_row *row = rack->rows->pdata[r];
        if (row->usual && (row->verdict == VERDICT_BETTER) == (direction == TOWARD_BETTER))
            g_ptr_array_add(rows, row);
    }
    return rows;
}

/* On one line if it can be, so that the next finding stays near the top. */
static void say_causes(struct document *document, const GPtrArray *causes)
{
    g_autoptr(GString) line = g_string_new("Likely cause:");
    for (guint i = 0; i < causes->len; i++) {
        const char *cause = causes->pdata[i];
        if (i > 0 && line->len + strlen(cause) + strlen("; .") > CHECK_COLUMNS)
            break;
        g_string_append_printf(line, "%s %s", i ? ";" : "", cause);
    }
    if (causes->len)
        document_text(document, "%s.", line->str);
}

static void say_common(struct document *document, const struct rack *rack, const GPtrArray *rows,
                       const char *opening, enum tone tone)
{
    const struct rack_row *lead = rows->pdata[0];
    g_autoptr(GPtrArray) changes = g_ptr_array_new();
    for (guint r = 0; r < rows->len; r++)
        g_ptr_array_add(changes, (gpointer)((const struct rack_row *)rows->pdata[r])->usual);
    g_autofree char *where = boards_of_row(rack, lead);
    g_autofree char *line = finding_of_changes(opening, changes, where);
    document_verdict(document, tone, "%s", line);

    g_autoptr(GPtrArray) causes = rack_causes_of_row(lead);
    say_causes(document, causes);
    if (!causes->len)
        document_text(document, "The runs record no cause that most of these boards share.");
}

static void say_odd_board(struct document *document, const struct rack *rack, const struct rack_board *board)
{
    guint rest_count = rack->checked->len - rack->odd->len;
    g_autofree char *opening =
        g_strconcat(board->name, rest_count > rack->odd->len ? " differs:" : ":", NULL);
    g_autofree char *line = finding_of_changes(opening, board->own_changes, "");
    g_autoptr(GPtrArray) causes = rack_causes_of_board(rack, board);
    document_verdict(document, TONE_BAD, "%s", line);
    say_causes(document, causes);
}

static void say_odd_boards(struct document *document, const struct rack *rack)
{
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (guint b = 0; b < rack->odd->len; b++) {
        if (b < MOST_ODD_LINES)
            say_odd_board(document, rack, rack->odd->pdata[b]);
        else
            add_name(others, rack->odd->pdata[b]);
    }
    if (others->len)
        say_names(document, TONE_BAD, "Also worse:", others);
}

/* Of the boards that count, those with that outcome. */
static GPtrArray *names_with(const struct rack *rack, enum check_outcome outcome, bool strict)
{
    GPtrArray *names = g_ptr_array_new();
    for (guint b = 0; b < rack->boards->len; b++) {
        const struct rack_board *board = rack->boards->pdata[b];
        if (board->state != BOARD_NEW && rack_board_outcome(board, strict) == outcome)
            add_name(names, board);
    }
    return names;
}

/* "WORD 2 of 6 boards PREDICATE: a, b." */
static void say_share(struct document *document, const struct rack *rack, enum tone tone, const char *word,
                      const char *predicate, const GPtrArray *names)
{
    g_autofree char *opening = g_strdup_printf("%s %u of %u board%s %s:", word, names->len, rack->boards->len,
                                               text_plural(rack->boards->len), predicate);
    say_names(document, tone, opening, names);
}

static void say_failure(struct document *document, const struct rack *rack, bool strict)
{
    g_autoptr(GPtrArray) rows = common_rows(rack, TOWARD_WORSE);
    g_autoptr(GPtrArray) names = names_with(rack, CHECK_FAILS, strict);
    if (rows->len)
        say_common(document, rack, rows, "FAIL:", TONE_BAD);
    else
        say_share(document, rack, TONE_BAD, "FAIL:", "got worse", names);
    say_odd_boards(document, rack);
    if (rows->len)
        say_spared(document, rows->pdata[0]);
}

static bool has_qualified_pass(const struct rack_board *board, bool strict)
{
    if (rack_board_outcome(board, strict) != CHECK_PASSES)
        return false;
    struct verdict_line line = check_verdict_line(board->check, strict);
    g_free(line.text);
    return line.tone != TONE_GOOD;
}

static void say_pass(struct document *document, const struct rack *rack, bool strict)
{
    g_autoptr(GPtrArray) qualified = g_ptr_array_new();
    for (guint b = 0; b < rack->checked->len; b++)
        if (has_qualified_pass(rack->checked->pdata[b], strict))
            add_name(qualified, rack->checked->pdata[b]);
    guint new_count = rack_count(rack, BOARD_NEW);
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "PASS: nothing is slower by more than its threshold on %u board%s",
                    rack->checked->len, text_plural(rack->checked->len));
    if (new_count)
        g_string_append_printf(line, "; %u more %s no baseline", new_count, new_count == 1 ? "has" : "have");
    document_verdict(document, new_count || qualified->len ? TONE_DOUBT : TONE_GOOD, "%s.", line->str);
    if (qualified->len)
        say_names(document, TONE_DOUBT, "With a reservation, which the table gives:", qualified);
}

/* Of boards that have not failed anyway. The table says it too, but a large rack's table is long. */
static void say_far_worse(struct document *document, const struct rack *rack)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint b = 0; b < rack->checked->len; b++) {
        const struct rack_board *board = rack->checked->pdata[b];
        const GPtrArray *changes = board->check->gated->changes;
        bool looks_far_worse = false;
        for (guint i = 0; i < changes->len; i++)
            looks_far_worse |= check_looks_far_worse(changes->pdata[i]);
        if (looks_far_worse && rack_board_outcome(board, false) != CHECK_FAILS)
            add_name(names, board);
    }
    if (names->len)
        say_names(document, TONE_DOUBT, "A row LOOKS FAR WORSE, but is too noisy to be sure, on", names);
}

static void say_unchecked(struct document *document, const struct rack *rack, enum board_state state,
                          const char *opening)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint b = 0; b < rack->boards->len; b++) {
        const struct rack_board *board = rack->boards->pdata[b];
        if (board->state == state)
            add_name(names, board);
    }
    if (names->len)
        say_names(document, state == BOARD_NEW ? TONE_DOUBT : TONE_BAD, opening, names);
}

static bool is_copy(const struct rack_board *board)
{
    return board->check->is_copy;
}

static bool has_new_rows(const struct rack_board *board)
{
    return board->check->has_new_rows;
}

static bool went_wrong_on_both_sides(const struct rack_board *board)
{
    return check_baseline_fault(board->check, true) != NULL;
}

static void say_boards_where(struct document *document, const struct rack *rack,
                             bool (*test)(const struct rack_board *board), enum tone tone,
                             const char *opening)
{
    g_autoptr(GPtrArray) names = rack_names_where(rack, test);
    if (names->len)
        say_names(document, tone, opening, names);
}

/* Of boards that the rack does not fail. Returns whether there are any. */
static bool say_failing_alone(struct document *document, const struct rack *rack, const char *opening)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint b = 0; b < rack->checked->len; b++) {
        const struct rack_board *board = rack->checked->pdata[b];
        if (board->fails_alone && rack_board_outcome(board, false) != CHECK_FAILS)
            add_name(names, board);
    }
    if (!names->len)
        return false;
    g_autofree char *list = text_join(names, ", ", MOST_LISTED_NAMES);
    bool is_one = names->len == 1;
    document_verdict(document, TONE_DOUBT,
                     "%s%s %s when checked alone, which among %u boards may be chance; measure %s again.",
                     opening, list, is_one ? "fails" : "fail", rack->checked->len, is_one ? "it" : "them");
    return true;
}

static void say_inconclusive(struct document *document, const struct rack *rack, const GPtrArray *names)
{
    if (say_failing_alone(document, rack, "INCONCLUSIVE: "))
        say_names(document, TONE_DOUBT, "Not settled:", names);
    else if (names->len == rack->checked->len)
        document_verdict(
            document, TONE_DOUBT,
            "INCONCLUSIVE: nothing is proved slower, but no board could be settled in every row.");
    else
        say_share(document, rack, TONE_DOUBT, "INCONCLUSIVE: nothing is proved slower, but",
                  "could not be settled", names);
}

static void say_outcome(struct document *document, const struct rack *rack, bool strict)
{
    enum check_outcome outcome = rack_outcome(rack, strict);
    g_autoptr(GPtrArray) names = names_with(rack, outcome, strict);
    if (outcome == CHECK_FAILS)
        say_failure(document, rack, strict);
    else if (outcome == CHECK_PASSES)
        say_pass(document, rack, strict);
    else if (outcome == CHECK_IS_INCONCLUSIVE)
        say_inconclusive(document, rack, names);
    else if (names->len)
        say_share(document, rack, TONE_BAD, "NO VERDICT:", "could not be judged", names);
    else
        document_verdict(document, TONE_BAD,
                         "NO VERDICT: no board has a baseline yet; 'jetmark compare' names one that is odd.");
}

void rack_verdict(struct document *document, const struct rack *rack, bool strict)
{
    say_outcome(document, rack, strict);
    say_unchecked(document, rack, BOARD_MISSING, "No new run:");
    say_unchecked(document, rack, BOARD_UNFINISHED, "Unfinished:");
    say_unchecked(document, rack, BOARD_UNCOMPARED, "Not comparable:");
    say_boards_where(document, rack, went_wrong_on_both_sides, TONE_BAD, "Gone wrong both before and after:");
    say_boards_where(document, rack, is_copy, TONE_DOUBT, "The new run is only a copy of the baseline on");
    if (rack_outcome(rack, strict) != CHECK_IS_INCONCLUSIVE)
        say_failing_alone(document, rack, "");
    say_far_worse(document, rack);
    g_autoptr(GPtrArray) gains = common_rows(rack, TOWARD_BETTER);
    if (gains->len) {
        say_common(document, rack, gains, "Better:", TONE_GOOD);
        say_spared(document, gains->pdata[0]);
    }
    say_boards_where(document, rack, has_new_rows, TONE_DOUBT,
                     "Rows that the baseline lacks are not judged on");
    say_unchecked(document, rack, BOARD_NEW, "Skipped, with no baseline yet:");
}
