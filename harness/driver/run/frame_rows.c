#include "run/frame_rows.h"

#include "run/program_rows.h"
#include "util/text.h"

#include <math.h>
#include <stddef.h>

#define DETAIL FLAG_BIT(FLAG_DETAIL)
#define TAIL FLAG_BIT(FLAG_TAIL)

#define IN_FIGURES(field) offsetof(struct frame_figures, field)

static const struct frame_metric {
    const char *name;
    const char *unit;
    size_t offset;
    uint64_t flag_bits;
    uint64_t enough_frames; /* to have one beyond it */
    bool for_each_name;     /* ranges of several names each get a row METRIC.RANGE; these come first */
} FRAME_METRICS[] = {{"p50", "ns", IN_FIGURES(p50_ns), 0, 0, true},
                     {"p99", "ns", IN_FIGURES(p99_ns), TAIL, 100, true},
                     {"rate", "frames/s", IN_FIGURES(per_s), 0, 0, true},
                     {"p999", "ns", IN_FIGURES(p999_ns), TAIL | DETAIL, 1000},
                     {"max", "ns", IN_FIGURES(max_ns), TAIL | DETAIL},
                     {"first_frame", "ns", IN_FIGURES(first_frame_ns), FLAG_BIT(FLAG_ONE_OFF) | DETAIL},
                     {"missed", "count", IN_FIGURES(missed), DETAIL},
                     {0}};

void frame_rows_add(struct task *task, const struct program *program, struct row template_row)
{
    for (const struct frame_metric *metric = FRAME_METRICS; metric->name; metric++) {
        bool needs_deadline = metric->offset == IN_FIGURES(missed);
        /* Only a range is sure to be a latency, which alone can miss a deadline. */
        if (!needs_deadline || (program->deadline_ns && program->frame))
            program_rows_add(task, template_row, metric->name, metric->unit, metric->flag_bits);
    }
}

static void fill_from_frames(struct row *row, const struct frame_metric *metric,
                             const struct frame_figures *figures)
{
    row->median = G_STRUCT_MEMBER(double, figures, metric->offset);
    row->samples = metric->offset == IN_FIGURES(first_frame_ns) ? 1 : (double)figures->count;
    if (isnan(row->median))
        program_rows_fail(row, "no frame of this name ended in the time measured; see program.log");
    if (figures->count < metric->enough_frames)
        flags_add(&row->flags, FLAG_FEW_FRAMES);
    if (metric->offset != IN_FIGURES(p50_ns))
        return;
    row->min = figures->min_ns;
    row->p99 = figures->p99_ns;
    row->max = figures->max_ns;
    /* A bucket of the histogram. */
    row->step = figures->p50_ns / 1024;
}

/* The range's part of a metric's name. Two names with one slug are told apart by a checksum. */
static char *range_word(const GArray *kinds, const struct frame_figures *kind)
{
    g_autofree char *slug = text_slug(kind->name);
    guint namesakes = 0;
    for (guint i = 0; i < kinds->len; i++) {
        g_autofree char *other = text_slug(g_array_index(kinds, struct frame_figures, i).name);
        if (text_equal(other, slug))
            namesakes++;
    }
    g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, kind->name, -1);
    return namesakes > 1 ? g_strdup_printf("%s.%.6s", slug, checksum) : g_steal_pointer(&slug);
}

static void add_named_frames(struct task *task, const GArray *kinds, const struct frame_figures *kind)
{
    g_autofree char *word = range_word(kinds, kind);
    for (const struct frame_metric *metric = FRAME_METRICS; metric->for_each_name; metric++) {
        g_autofree char *name = g_strconcat(metric->name, ".", word, NULL);
        fill_from_frames(program_rows_add_unforeseen(task, name, metric->unit, metric->flag_bits), metric,
                         kind);
    }
}

/* NULL if it is no frame metric. */
static const struct frame_metric *metric_called(const char *name)
{
    for (const struct frame_metric *metric = FRAME_METRICS; metric->name; metric++)
        if (text_equal(name, metric->name))
            return metric;
    return NULL;
}

/* The frame metric that a row METRIC.RANGE is of, or NULL. */
static const struct frame_metric *metric_of_a_name(const char *row_metric)
{
    const char *dot = strchr(row_metric, '.');
    if (!dot)
        return NULL;
    g_autofree char *stem = g_strndup(row_metric, (gsize)(dot - row_metric));
    const struct frame_metric *metric = metric_called(stem);
    return metric && metric->for_each_name ? metric : NULL;
}

static bool had_several_names(const struct run *run, const struct task *task)
{
    for (guint i = 0; i < run->series->len; i++) {
        const struct series *series = run->series->pdata[i];
        if (program_rows_own_series(series, task) && metric_of_a_name(series->key.metric))
            return true;
    }
    return false;
}

static void fail_missing_names(struct task *task, const struct run *run)
{
    for (guint i = 0; i < run->series->len; i++) {
        const struct series *series = run->series->pdata[i];
        const struct frame_metric *metric = metric_of_a_name(series->key.metric);
        if (metric && program_rows_own_series(series, task) && !task_row(task, series->key.metric))
            program_rows_fail(
                program_rows_add_unforeseen(task, series->key.metric, metric->unit, metric->flag_bits),
                "no frames of this name came, as they did in an earlier repeat; see program.log");
    }
}

void frame_rows_fill(struct task *task, const struct frames *frames, const struct run *run)
{
    for (const struct frame_metric *metric = FRAME_METRICS; metric->name; metric++) {
        struct row *row = task_row(task, metric->name);
        if (row && frames->kinds)
            fill_from_frames(row, metric, &frames->worst);
        else if (row)
            program_rows_fail(row, frames->failure ? frames->failure : "");
    }
    bool has_names = frames->kinds && (frames->kinds->len > 1 || had_several_names(run, task));
    for (guint i = 0; has_names && i < frames->kinds->len; i++)
        add_named_frames(task, frames->kinds, &g_array_index(frames->kinds, struct frame_figures, i));
    fail_missing_names(task, run);
    if (frames->are_periods)
        frame_rows_flag_times(task, FLAG_PERIOD);
    const GArray *sample_ns = frames->worst.sample_ns;
    if (sample_ns)
        program_rows_keep_samples(task, "p99", &g_array_index(sample_ns, double, 0), sample_ns->len);
}

void frame_rows_flag_times(struct task *task, enum flag flag)
{
    for (guint i = 0; i < task->rows->len; i++) {
        struct row *row = &g_array_index(task->rows, struct row, i);
        const struct frame_metric *metric = metric_called(row->key.metric);
        if (!metric)
            metric = metric_of_a_name(row->key.metric);
        if (metric && metric->offset != IN_FIGURES(per_s))
            flags_add(&row->flags, flag);
    }
}
