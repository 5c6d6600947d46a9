#include "analysis/holm.h"
#include "plan/sizes.h"
#include "report/advice.h"
#include "report/section.h"
#include "util/text.h"

#include <math.h>

/* The axes of a variant: OPERATION-KIND-xPASSES. The first operation that was measured is the one shown. */
static const char *const OPERATIONS[] = {"saxpy", "add"};
static const int PASSES[] = {1, 16};
static const struct axis_value KINDS[] = {{"memory/*-pageable-x*", "pageable"},
                                          {"memory/*-pinned-x*", "pinned"},
                                          {"memory/*-zero-copy-x*", "zero-copy"},
                                          {"memory/*-registered-x*", "registered"},
                                          {"memory/*-malloc-x*", "malloc"},
                                          {"memory/*-managed-x*", "managed"},
                                          {"memory/*-managed-prefetch-x*", "managed-prefetch"},
                                          {0}};

static const struct axis_value STAGES[] = {{"cpu_write", "CPU writes"},
                                           {"to_device", "to the device"},
                                           {"launch", "launch calls"},
                                           {"sync", "kernel and wait"},
                                           {"to_host", "to the host"},
                                           {"cpu_read", "CPU reads"},
                                           {0}};

/* The kinds of memory that did the same work at the same size. */
struct contest {
    const char *operation;
    int passes;
    uint64_t bytes;
    GPtrArray *cycles; /* struct series, the fastest first */
};

static const char *kind_of(const struct series *cycle)
{
    const struct axis_value *kind = KINDS;
    while (kind->name && !view_picks(kind->name, cycle))
        kind++;
    return kind->name ? kind->label : cycle->key.variant;
}

static void contest_clear(gpointer data)
{
    g_ptr_array_unref(((struct contest *)data)->cycles);
}

static void add_contests(GArray *contests, const struct result *result, const char *operation, int passes)
{
    g_autofree char *rows = g_strdup_printf("memory/%s-*-x%d:cycle", operation, passes);
    g_autoptr(GPtrArray) cycles = result_select(result, rows);
    g_ptr_array_sort(cycles, series_best_first);
    g_ptr_array_sort(cycles, series_smallest_first);
    struct contest contest = {operation, passes};
    for (guint i = 0; i < cycles->len; i++) {
        struct series *cycle = cycles->pdata[i];
        if (!cycle->key.bytes || !text_equal(cycle->unit, "ns"))
            continue;
        if (cycle->key.bytes != contest.bytes) {
            contest = (struct contest){operation, passes, cycle->key.bytes, g_ptr_array_new()};
            g_array_append_val(contests, contest);
        }
        g_ptr_array_add(contest.cycles, cycle);
    }
}

static GArray *contests_of(const struct result *result)
{
    GArray *contests = g_array_new(FALSE, FALSE, sizeof(struct contest));
    g_array_set_clear_func(contests, contest_clear);
    for (size_t o = 0; o < G_N_ELEMENTS(OPERATIONS) && !contests->len; o++)
        for (size_t p = 0; p < G_N_ELEMENTS(PASSES); p++)
            add_contests(contests, result, OPERATIONS[o], PASSES[p]);
    return contests;
}

static char *contest_name(const struct contest *contest)
{
    return g_strdup_printf("%s on %s, %d pass%s", contest->operation, size_text(contest->bytes).text,
                           contest->passes, contest->passes == 1 ? "" : "es");
}

static void winner_cell(struct table *table, const GArray *contests, uint64_t bytes, int passes)
{
    for (guint i = 0; i < contests->len; i++) {
        const struct contest *contest = &g_array_index(contests, struct contest, i);
        if (contest->bytes != bytes || contest->passes != passes)
            continue;
        const struct series *best = contest->cycles->pdata[0];
        enum verdict next =
            contest->cycles->len > 1 ? verdict_of(best, contest->cycles->pdata[1]) : VERDICT_WORSE;
        table_printf(table, "%s %s%s", kind_of(best), series_text(best).text,
                     next == VERDICT_WORSE  ? ""
                     : next == VERDICT_SAME ? " (tie)"
                                            : " (unclear)");
        return;
    }
    table_text(table, "");
}

/* The size to show first: one that is off the stock ladder is the user's own, and 1 MiB is a small frame. */
static uint64_t leading_bytes(const GArray *contests)
{
    for (guint i = 0; i < contests->len; i++) {
        uint64_t bytes = g_array_index(contests, struct contest, i).bytes;
        bool is_power_of_two = (bytes & (bytes - 1)) == 0;
        if (!is_power_of_two)
            return bytes;
    }
    return MIB;
}

/* Of the contest that the first chart shows. */
static void say_range(struct document *document, const GArray *contests)
{
    uint64_t bytes = leading_bytes(contests);
    const struct contest *told = NULL;
    for (guint i = 0; i < contests->len; i++) {
        const struct contest *contest = &g_array_index(contests, struct contest, i);
        if (!told || (contest->bytes == bytes && told->bytes != bytes))
            told = contest;
    }
    if (!told || told->cycles->len < 2 || document->format != FORMAT_HTML)
        return;
    const struct series *best = told->cycles->pdata[0];
    const struct series *worst = told->cycles->pdata[told->cycles->len - 1];
    g_autofree char *work = contest_name(told);
    document_text(document,
                  "A whole cycle of %s, takes from %s (%s) to %s (%s). In a cycle the CPU writes a buffer, a "
                  "kernel works on it, and the CPU reads it.",
                  work, series_text(best).text, kind_of(best), series_text(worst).text, kind_of(worst));
}

static void summarise(struct document *document, const struct result *result)
{
    g_autoptr(GArray) contests = contests_of(result);
    say_range(document, contests);
    g_autoptr(GArray) passes = g_array_new(FALSE, FALSE, sizeof(int));
    struct table *table = document_table(document, "Fastest memory");
    g_autoptr(GArray) sizes = sizes_new();
    for (guint i = 0; i < contests->len; i++) {
        const struct contest *contest = &g_array_index(contests, struct contest, i);
        sizes_add(sizes, contest->bytes);
        if (i && contest[-1].passes == contest->passes)
            continue;
        g_autofree char *heading = g_strdup_printf("%s cycle, %d pass%s", contest->operation, contest->passes,
                                                   contest->passes == 1 ? "" : "es");
        table_column(table, heading, false);
        g_array_append_vals(passes, &contest->passes, 1);
    }
    for (guint i = 0; i < sizes->len; i++) {
        uint64_t bytes = g_array_index(sizes, uint64_t, i);
        table_text(table, size_text(bytes).text);
        for (guint p = 0; p < passes->len; p++)
            winner_cell(table, contests, bytes, g_array_index(passes, int, p));
    }
}

/* The stages' medians need not add up to the cycle's, and it is the cycle's that a bar must end at. */
static double stage_shrinkage(const struct series *cycle)
{
    double sum = 0;
    for (const struct axis_value *stage = STAGES; stage->name; stage++) {
        const struct series *part = series_beside(cycle, stage->name);
        sum += part ? part->median : 0;
    }
    return sum > cycle->median ? cycle->median / sum : 1;
}

static void draw_contest(struct gallery *gallery, const struct contest *contest)
{
    guint count = contest->cycles->len;
    struct scale scale =
        unit_for_reading("ns", ((const struct series *)contest->cycles->pdata[count - 1])->median);
    g_autofree char *name = g_strdup_printf("memory-x%d-%s", contest->passes, size_text(contest->bytes).text);
    g_autofree char *work = contest_name(contest);
    g_autofree char *title = g_strconcat("A whole cycle of ", work, NULL);
    g_autofree char *x_label = g_strdup_printf("Time (%s), lower is better", scale.unit);
    g_autoptr(Plot) plot = plot_new("stages", name, title, x_label, "");
    plot->timer = ((const struct series *)contest->cycles->pdata[0])->key.timer;
    g_autofree double *reached = g_new0(double, count);
    for (const struct axis_value *stage = STAGES; stage < STAGES + G_N_ELEMENTS(STAGES); stage++) {
        plot_series(plot, stage->name ? stage->label : "the rest");
        for (guint i = 0; i < count; i++) {
            const struct series *cycle = contest->cycles->pdata[i];
            const struct series *part = stage->name ? series_beside(cycle, stage->name) : NULL;
            double length = part ? part->median * stage_shrinkage(cycle) : stage->name ? 0 : cycle->median;
            double end = fmin(reached[i] + length / scale.factor, cycle->median / scale.factor);
            if (end > reached[i])
                plot_point(plot, i + 1, end - reached[i], reached[i], end);
            reached[i] = end;
        }
    }
    for (guint i = 0; i < count; i++) {
        plot_tick(plot, i + 1, kind_of(contest->cycles->pdata[i]));
        plot_mark(plot, i + 1, reached[i], series_text(contest->cycles->pdata[i]).text);
    }
    gallery_add(gallery, plot);
}

static void draw(struct gallery *gallery, const struct result *result)
{
    g_autoptr(GArray) contests = contests_of(result);
    uint64_t first_bytes = leading_bytes(contests);
    for (guint i = 0; i < contests->len; i++)
        if (g_array_index(contests, struct contest, i).bytes == first_bytes)
            draw_contest(gallery, &g_array_index(contests, struct contest, i));
    for (guint i = 0; i < contests->len; i++)
        if (g_array_index(contests, struct contest, i).bytes != first_bytes)
            draw_contest(gallery, &g_array_index(contests, struct contest, i));
}

static const char *restriction_of(const char *kind, const struct facts *facts)
{
    if (g_str_has_prefix(kind, "managed"))
        return facts_number(facts, FACT_GPU_CONCURRENT_MANAGED_ACCESS) == 1
                   ? "Managed memory moves by page faults unless it is prefetched."
                   : "With managed memory on this GPU, the CPU must touch no managed buffer while any kernel "
                     "runs, or the program crashes.";
    if (text_equal(kind, "zero-copy"))
        return "Zero-copy memory is not kept in the GPU's cache, so every further pass pays again; before "
               "Xavier the CPU does not cache it either.";
    if (text_equal(kind, "registered"))
        return "Registered memory cannot be swapped out, and Nano and TX2 do not offer it.";
    return text_equal(kind, "pinned")
               ? "Pinned memory cannot be swapped out and is slow to allocate, so allocate it once."
               : NULL;
}

static void advise(struct advice *advice, const struct result *result)
{
    g_autoptr(GArray) contests = contests_of(result);
    g_autoptr(GPtrArray) restrictions = g_ptr_array_new();
    for (guint i = 0; i < contests->len; i++) {
        const struct contest *contest = &g_array_index(contests, struct contest, i);
        if (contest->cycles->len < 2)
            continue;
        g_autofree char *work = contest_name(contest);
        g_autofree char *others = advice_rank(contest->cycles, kind_of);
        const struct series *best = contest->cycles->pdata[0];
        advice_say(advice, kind_of(best), best, "For %s: %s, %s.%s", work, kind_of(best),
                   series_text(best).text, others);
        const char *restriction = restriction_of(kind_of(best), result->run->facts);
        if (restriction && !g_ptr_array_find(restrictions, restriction, NULL))
            g_ptr_array_add(restrictions, (gpointer)restriction);
    }
    for (guint i = 0; i < restrictions->len; i++)
        advice_say(advice, NULL, NULL, "%s", (char *)restrictions->pdata[i]);
}

const struct view memory_view = {
    .question = "Which memory should I use?",
    .subject = "A cycle through memory",
    .lead = "memory:cycle",
    .depends = (const struct dependence[]){{"memory:cpu_*", MEMORY_CLOCK | CPU_CLOCK},
                                           {"memory:launch", CPU_CLOCK},
                                           {"memory:*:device", MEMORY_CLOCK | GPU_CLOCK},
                                           {"memory", MEMORY_CLOCK | GPU_CLOCK | CPU_CLOCK},
                                           {0}},
    .headlines = (const struct headline[]){{0}},
    .summarise = summarise,
    .draw = draw,
    .advise = advise,
};
