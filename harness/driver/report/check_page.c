#include "report/check_page.h"

#include "report/check_chart.h"
#include "report/check_row.h"
#include "report/check_verdict.h"
#include "report/rack_report.h"
#include "report/rack_verdict.h"
#include "store/board_name.h"
#include "util/text.h"

enum {
    MOST_CAUSES = 4,
    MOST_FIRST_ROWS = 12,
    MOST_RACK_CHARTS = 6
};

static void add_title(struct document *page, const struct check *check, const GPtrArray *baselines,
                      const struct run *run)
{
    const struct run *newest = baselines->pdata[baselines->len - 1];
    if (check->gated->rounds)
        document_heading(page, 1, "The new build against the old");
    else if (baselines->len == 1 && text_equal(run->name, newest->name))
        document_heading(page, 1, "%s, before and after", run->name);
    else if (baselines->len == 1)
        document_heading(page, 1, "%s against %s", run->name, newest->name);
    else
        document_heading(page, 1, "%s against %u baseline runs", run->name, baselines->len);
}

static void say_causes(struct document *page, const struct check *check)
{
    const struct change *worst = check->gated->changes->len ? check->gated->changes->pdata[0] : NULL;
    /* Two builds that took turns had the same board under them, so its state is not why they differ. */
    bool has_cause = worst && worst->difference.verdict == VERDICT_WORSE && !check->gated->rounds;
    const char *cause = has_cause ? worst->cause : NULL;
    if (cause)
        document_text(page, "Likely cause: %s.", cause);
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (guint i = 0; i < check->conditions->len; i++)
        if (!text_equal(check->conditions->pdata[i], cause))
            g_ptr_array_add(others, check->conditions->pdata[i]);
    g_autofree char *list = text_join(others, "; ", MOST_CAUSES);
    if (others->len)
        document_text(page, "%s: %s.", cause ? "Other conditions" : "Conditions", list);
    else if (!cause)
        document_text(page, "The runs record no difference in their conditions.");
}

/* Narrow enough for a phone. The full tables are further down. */
static void add_changes(struct document *page, const struct comparison *gated)
{
    struct table *table = document_table(page, "what changed,>worse by,95% interval");
    for (guint i = 0; i < gated->changes->len && table_row_count(table) < MOST_FIRST_ROWS; i++) {
        const struct change *change = gated->changes->pdata[i];
        if (change->difference.verdict == VERDICT_SAME)
            continue;
        g_autofree char *name = check_row_full_name(change->before);
        table_text(table, name);
        check_row_change_cells(table, change);
    }
}

bool check_page(const struct check *check, const GPtrArray *baselines, const struct run *run,
                const struct gate *gate, struct check_style style, const struct page_options *options,
                GError **error)
{
    g_autoptr(Gallery) gallery = gallery_new(options, error);
    if (!gallery)
        return false;
    gallery->subtitle = g_strdup(board_name(run->facts));
    gallery->is_not_real = check_is_not_real(baselines, run);
    struct document *page = gallery->page;
    add_title(page, check, baselines, run);
    check_verdict(page, check, style.strict);
    say_causes(page, check);
    check_report_caveats(page, check, baselines, run);
    add_changes(page, check->gated);
    check_chart_rows(gallery, check->gated);
    document_heading(page, 2, "Every row");
    style.all = true;
    check_report(page, check, gate, style);
    return gallery_write_page(gallery, error);
}

/* The rows that changed on some board; if none did, the one that came nearest. */
static void draw_rack(struct gallery *gallery, const struct rack *rack)
{
    guint count = 0;
    for (guint r = 0; r < rack->rows->len && count < MOST_RACK_CHARTS; r++) {
        const struct rack_row *row = rack->rows->pdata[r];
        if (r == 0 || row->usual || rack_row_count(row, VERDICT_WORSE))
            check_chart_boards(gallery, row, ++count);
    }
}

static void add_each_board(struct document *page, const struct rack *rack, struct check_style style)
{
    for (guint b = 0; b < rack->checked->len; b++) {
        const struct rack_board *board = rack->checked->pdata[b];
        document_fold(page, board->name);
        check_report_caveats(page, board->check, board->baselines, board->run);
        check_report(page, board->check, board->gate, style);
        document_unfold(page);
    }
}

bool check_page_of_rack(const struct rack *rack, struct check_style style, const struct page_options *options,
                        GError **error)
{
    g_autoptr(Gallery) gallery = gallery_new(options, error);
    if (!gallery)
        return false;
    for (guint b = 0; b < rack->checked->len; b++)
        gallery->is_not_real |= rack_board_is_not_real(rack->checked->pdata[b]);
    struct document *page = gallery->page;
    document_heading(page, 1, "%u board%s, before and after", rack->boards->len,
                     text_plural(rack->boards->len));
    rack_verdict(page, rack, style.strict);
    rack_report_caveats(page, rack);
    rack_report_changes(page, rack, style);
    draw_rack(gallery, rack);
    document_heading(page, 2, "Board by board");
    rack_report_boards(page, rack, style.strict);
    rack_report_method(page, rack);
    document_heading(page, 2, "Each board's check");
    style.all = true;
    add_each_board(page, rack, style);
    return gallery_write_page(gallery, error);
}

bool check_page_of_error(const char *message, const struct folder *output)
{
    g_autoptr(Document) page = document_new(FORMAT_HTML);
    document_heading(page, 1, "No check could be made");
    document_verdict(page, TONE_BAD, "NO VERDICT: %s.", message);
    g_autoptr(GString) html = document_render(page);
    return folder_write_derived(output, "report.html", html, NULL);
}
