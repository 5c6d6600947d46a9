#include "report/rack_report.h"

#include "report/check_finding.h"
#include "report/check_records.h"
#include "report/check_row.h"
#include "report/check_verdict.h"
#include "report/overview.h"
#include "util/text.h"

enum {
    MOST_SHOWN_ROWS = 20,
    MOST_ROWS_OF_A_BOARD = 4,
    MOST_NAMES = 12
};

/* For CSV and JSON. */
static const char *board_word(const struct rack_board *board, bool strict)
{
    static const char *const states[] = {[BOARD_MISSING] = "missing",
                                         [BOARD_UNFINISHED] = "unfinished",
                                         [BOARD_UNCOMPARED] = "uncompared",
                                         [BOARD_NEW] = "skipped"};
    static const char *const outcomes[] = {[CHECK_FAILS] = "fail",
                                           [CHECK_HAS_NO_VERDICT] = "invalid",
                                           [CHECK_IS_INCONCLUSIVE] = "inconclusive",
                                           [CHECK_PASSES] = "pass"};
    return board->state == BOARD_CHECKED ? outcomes[rack_board_outcome(board, strict)] : states[board->state];
}

bool rack_board_is_not_real(const struct rack_board *board)
{
    return check_is_not_real(board->baselines, board->run);
}

static bool has_unfinished_baseline(const struct rack_board *board)
{
    for (guint i = 0; i < board->baselines->len; i++)
        if (run_is_unfinished(board->baselines->pdata[i]))
            return true;
    return false;
}

static void name_boards(struct document *document, const struct rack *rack,
                        bool (*test)(const struct rack_board *board), const char *opening)
{
    g_autoptr(GPtrArray) names = rack_names_where(rack, test);
    g_autofree char *list = text_join(names, ", ", MOST_NAMES);
    if (names->len)
        document_text(document, "%s: %s.", opening, list);
}

void rack_report_caveats(struct document *document, const struct rack *rack)
{
    name_boards(document, rack, rack_board_is_not_real,
                "Some figures are a test double's or a fixture board's, and not real");
    name_boards(document, rack, has_unfinished_baseline, "A baseline is unfinished");
}

/* The boards share the row's cell, which a phone can wrap where it could not show a fourth column. */
static void add_change(struct table *table, const struct change *change, const char *boards)
{
    g_autofree char *name = check_row_full_name(change->before);
    table_printf(table, "%s on %s", name, boards);
    check_row_change_cells(table, change);
}

static void add_usual_change(struct table *table, const struct rack *rack, const struct rack_row *row)
{
    guint proved_count = rack_row_count(row, row->verdict);
    g_autoptr(GString) boards = g_string_new(NULL);
    g_string_printf(boards, "%u of %u boards", row->moved_count, rack->checked->len);
    if (proved_count < row->moved_count)
        g_string_append_printf(boards, " (proved on %u)", proved_count);
    add_change(table, row->usual, boards->str);
}

void rack_report_changes(struct document *document, const struct rack *rack, struct check_style style)
{
    guint most_rows = style.all ? G_MAXUINT : MOST_SHOWN_ROWS;
    guint left_out = 0;
    struct table *table = document_table(document, "what changed,>worse by,95% interval");
    for (guint r = 0; r < rack->rows->len; r++) {
        const struct rack_row *row = rack->rows->pdata[r];
        if (!row->usual)
            continue;
        if (table_row_count(table) < most_rows)
            add_usual_change(table, rack, row);
        else
            left_out++;
    }
    for (guint b = 0; b < rack->odd->len; b++) {
        const struct rack_board *board = rack->odd->pdata[b];
        for (guint i = 0; i < board->own_changes->len; i++) {
            if (style.all || i < MOST_ROWS_OF_A_BOARD)
                add_change(table, board->own_changes->pdata[i], board->name);
            else
                left_out++;
        }
    }
    if (left_out && document->format == FORMAT_HTML)
        document_text(document, "Each board's check, below, has the other %u.", left_out);
    else if (left_out)
        document_text(document, "--all lists the other %u.", left_out);
}

static void add_board(struct table *table, const struct rack_board *board, bool strict)
{
    table_text(table, board->name);
    if (board->state == BOARD_CHECKED) {
        struct verdict_line line = check_verdict_line(board->check, strict);
        table_text(table, line.text)->tone = line.tone;
        g_free(line.text);
    } else if (board->state == BOARD_NEW) {
        table_printf(table, "SKIPPED: %s.", board->problem)->tone = TONE_DOUBT;
    } else {
        table_printf(table, "NO VERDICT: %s.", board->problem)->tone = TONE_BAD;
    }
}

void rack_report_boards(struct document *document, const struct rack *rack, bool strict)
{
    struct table *table = document_table(document, "board,verdict");
    for (guint b = 0; b < rack->boards->len; b++)
        add_board(table, rack->boards->pdata[b], strict);
}

void rack_report_method(struct document *document, const struct rack *rack)
{
    if (rack->checked->len < 2)
        return;
    if (rack->rows->len && ((const struct rack_row *)rack->rows->pdata[0])->usual)
        document_text(document, "A change on several boards has the figures of the median one.");
    document_text(
        document,
        "Among %u boards a slowdown needs more proof than on one, so that false alarms stay as rare.",
        rack->checked->len);
}

static void add_records(struct document *document, const struct rack *rack, bool strict)
{
    struct table *table = document_records(document, "board,board_verdict," CHECK_RECORD_HEADINGS);
    for (guint b = 0; b < rack->boards->len; b++) {
        const struct rack_board *board = rack->boards->pdata[b];
        const char *word = board_word(board, strict);
        const char *const first_cells[] = {board->name, word, NULL};
        if (board->state == BOARD_CHECKED)
            check_records_add(table, first_cells, board->check);
        else
            check_records_add_remark(table, first_cells, word, board->problem);
    }
}

static void add_each_check(struct document *document, const struct rack *rack, struct check_style style)
{
    for (guint b = 0; b < rack->checked->len; b++) {
        const struct rack_board *board = rack->checked->pdata[b];
        document_heading(document, 2, "%s", board->name);
        check_report(document, board->check, board->gate, style);
    }
}

void rack_report(struct document *document, const struct rack *rack, struct check_style style)
{
    check_report_narrow(document);
    rack_report_caveats(document, rack);
    if (document_is_for_programs(document)) {
        add_records(document, rack, style.strict);
        return;
    }
    rack_report_changes(document, rack, style);
    rack_report_boards(document, rack, style.strict);
    rack_report_method(document, rack);
    if (style.all)
        add_each_check(document, rack, style);
    else if (rack->checked->len)
        document_text(document, "--all adds each board's own check, with its conditions and threshold.");
}
