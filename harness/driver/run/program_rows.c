#include "run/program_rows.h"

#include "program/printed.h"
#include "program/program_facts.h"
#include "protocol/names.h"
#include "run/energy.h"
#include "stats/order.h"
#include "util/bounds.h"
#include "util/text.h"

#include <math.h>
#include <stddef.h>

#define DETAIL FLAG_BIT(FLAG_DETAIL)
#define TAIL FLAG_BIT(FLAG_TAIL)

/* A figure that is printed less often than this is taken for an average, unless the frame rate is known. */
#define LEAST_FRAME_LINES_PER_S 4.0

/* Frames that a rate loses for a part of the time show in its mean, and not in its median. */
#define MOST_SAG 0.1

enum {
    FEWEST_RATES_FOR_A_MEAN = 4,
    FEWEST_TIMES_FOR_A_TAIL = 4
};

#define IN_FIGURES(field) offsetof(struct frame_figures, field)

static const struct frame_metric {
    const char *name;
    const char *unit;
    size_t offset;
    uint64_t flag_bits;
    uint64_t enough_frames; /* to have one beyond it */
    bool for_each_name;     /* ranges of several names each get a row NAME.RANGE */
} FRAME_METRICS[] = {{"p50", "ns", IN_FIGURES(p50_ns), 0, 0, true},
                     {"p99", "ns", IN_FIGURES(p99_ns), TAIL, 100, true},
                     {"rate", "frames/s", IN_FIGURES(per_s), 0, 0, true},
                     {"p999", "ns", IN_FIGURES(p999_ns), TAIL | DETAIL, 1000},
                     {"max", "ns", IN_FIGURES(max_ns), TAIL | DETAIL},
                     {"first_frame", "ns", IN_FIGURES(first_frame_ns), FLAG_BIT(FLAG_ONE_OFF) | DETAIL},
                     {"missed", "count", IN_FIGURES(missed), DETAIL},
                     {0}};

static void add(struct task *task, struct row model, const char *metric, const char *unit, uint64_t flag_bits)
{
    model.key.metric = g_intern_string(metric);
    task_add_row(task, model.key, unit, model.repeat)->flags.bits = flag_bits;
}

static void add_own_rows(struct task *task, const struct program *program, struct row model)
{
    for (const struct frame_metric *metric = FRAME_METRICS; program->frame && metric->name; metric++)
        if (metric->offset != IN_FIGURES(missed) || program->deadline_ns)
            add(task, model, metric->name, metric->unit, metric->flag_bits);
    for (guint i = 0; i < program->metrics->len; i++) {
        const struct metric_rule *rule = program->metrics->pdata[i];
        add(task, model, rule->name, rule->stored.unit, 0);
    }
    /* With a duration it says nothing of speed, and is there only so that some row tells how the program
     * ended. */
    if (!program->duration_ns || !task->rows->len)
        add(task, model, "wall", "ns", task->rows->len || program->duration_ns ? DETAIL : 0);
}

GPtrArray *program_rows_tasks(const struct program *program, const struct config *config, const char *setting,
                              int repeat)
{
    GPtrArray *tasks = tasks_new();
    bool runs_once = program_leaves_out_startup(program);
    for (enum phase phase = PHASE_HOST; phase <= PHASE_DEVICE; phase++) {
        struct planned_case planned = {
            .sample_ns = runs_once ? 0 : config->sample_ns,
            .overhead_ns = phase == PHASE_LOAD ? 0 : (double)(program->skip_ns + program->duration_ns)};
        g_ptr_array_add(tasks, task_new(&planned, phase));
        ((struct task *)tasks->pdata[phase])->has_no_worker = true;
    }
    struct row model =
        row_make(row_key_make(setting, PROGRAM_BENCHMARK, program->name, 0, "", TIMER_HOST), "", repeat);
    add_own_rows(tasks->pdata[PHASE_HOST], program, model);
    if (!runs_once)
        task_set_load_time(tasks->pdata[PHASE_LOAD], config->load_ns);
    energy_add_rows(tasks->pdata[PHASE_LOAD], model.key, repeat,
                    program->frame ? ENERGY_WATTS " energy_per_frame"
                    : runs_once    ? ENERGY_WATTS
                                   : ENERGY_OF_A_LOAD);
    model.key.timer = g_intern_static_string("cupti");
    add(tasks->pdata[PHASE_DEVICE], model, "gpu_time", "ns", runs_once ? DETAIL : 0);
    add(tasks->pdata[PHASE_DEVICE], model, "gpu_busy", "%", 0);
    if (program->frame || !program->duration_ns)
        add(tasks->pdata[PHASE_DEVICE], model, "tracing_overhead", "%", 0);
    return tasks;
}

/* A row that could not be known beforehand. It goes before the wall time, which then no longer leads. */
static struct row *add_unforeseen(struct task *task, const char *metric, const char *unit, uint64_t flag_bits)
{
    if (task_row(task, metric))
        return task_row(task, metric);
    add(task, g_array_index(task->rows, struct row, 0), metric, unit, flag_bits);
    struct row *wall = task_row(task, "wall");
    if (wall) {
        struct row moved = *wall;
        flags_add(&moved.flags, FLAG_DETAIL);
        wall[0] = wall[1];
        wall[1] = moved;
    }
    return task_row(task, metric);
}

static void fail_row(struct row *row, const char *note)
{
    row->status = STATUS_FAILED;
    row->note = g_intern_string(note);
}

static void keep_samples(struct task *task, const char *metric, const double *values, guint count)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < count; i++)
        text_append_item(text, " ", "%s", number_text(values[i]).text);
    task_take_samples(task, metric, text->str);
}

static void fill_from_frames(struct row *row, const struct frame_metric *metric,
                             const struct frame_figures *figures)
{
    row->median = G_STRUCT_MEMBER(double, figures, metric->offset);
    row->samples = metric->offset == IN_FIGURES(first_frame_ns) ? 1 : (double)figures->count;
    if (isnan(row->median))
        fail_row(row, "no frame of this name ended in the time measured; see program.log");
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
        namesakes += text_equal(other, slug);
    }
    g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, kind->name, -1);
    return namesakes > 1 ? g_strdup_printf("%s.%.6s", slug, checksum) : g_steal_pointer(&slug);
}

static void add_named_frames(struct task *task, const GArray *kinds, const struct frame_figures *kind)
{
    g_autofree char *word = range_word(kinds, kind);
    for (const struct frame_metric *metric = FRAME_METRICS; metric->for_each_name; metric++) {
        g_autofree char *name = g_strconcat(metric->name, ".", word, NULL);
        fill_from_frames(add_unforeseen(task, name, metric->unit, metric->flag_bits), metric, kind);
    }
}

/* The frame metric that a row NAME.RANGE is of, or NULL. */
static const struct frame_metric *metric_of_a_name(const char *row_metric)
{
    const char *dot = strchr(row_metric, '.');
    g_autofree char *stem = dot ? g_strndup(row_metric, (gsize)(dot - row_metric)) : NULL;
    for (const struct frame_metric *metric = FRAME_METRICS; stem && metric->for_each_name; metric++)
        if (text_equal(stem, metric->name))
            return metric;
    return NULL;
}

static bool is_of_the_program(const struct series *series, const struct task *task)
{
    const struct row_key *own = &g_array_index(task->rows, struct row, 0).key;
    return series->key.benchmark == own->benchmark && series->key.variant == own->variant;
}

static bool had_several_names(const struct run *run, const struct task *task)
{
    for (guint i = 0; i < run->series->len; i++) {
        const struct series *series = run->series->pdata[i];
        if (is_of_the_program(series, task) && metric_of_a_name(series->key.metric))
            return true;
    }
    return false;
}

static void fail_missing_names(struct task *task, const struct run *run)
{
    for (guint i = 0; i < run->series->len; i++) {
        const struct series *series = run->series->pdata[i];
        const struct frame_metric *metric = metric_of_a_name(series->key.metric);
        if (metric && is_of_the_program(series, task) && !task_row(task, series->key.metric))
            fail_row(add_unforeseen(task, series->key.metric, metric->unit, metric->flag_bits),
                     "no frames of this name came, as they did in an earlier repeat; see program.log");
    }
}

void program_rows_take_frames(struct task *task, const struct frames *frames, const struct run *run)
{
    for (const struct frame_metric *metric = FRAME_METRICS; metric->name; metric++) {
        struct row *row = task_row(task, metric->name);
        if (row && frames->kinds)
            fill_from_frames(row, metric, &frames->worst);
        else if (row)
            fail_row(row, frames->failure ? frames->failure : "");
    }
    bool has_names = frames->kinds && (frames->kinds->len > 1 || had_several_names(run, task));
    for (guint i = 0; has_names && i < frames->kinds->len; i++)
        add_named_frames(task, frames->kinds, &g_array_index(frames->kinds, struct frame_figures, i));
    fail_missing_names(task, run);
    const GArray *sample_ns = frames->worst.sample_ns;
    if (sample_ns)
        keep_samples(task, "p99", &g_array_index(sample_ns, double, 0), sample_ns->len);
}

void program_rows_flag_frame_times(struct task *task, enum flag flag)
{
    for (guint i = 0; i < task->rows->len; i++) {
        struct row *row = &g_array_index(task->rows, struct row, i);
        const struct frame_metric *metric = metric_of_a_name(row->key.metric);
        for (const struct frame_metric *each = FRAME_METRICS; !metric && each->name; each++)
            metric = text_equal(each->name, row->key.metric) ? each : NULL;
        if (metric && metric->offset != IN_FIGURES(per_s))
            flags_add(&row->flags, flag);
    }
}

/* Sorts them. */
static void take_values(struct row *row, GArray *values)
{
    double *sorted = &g_array_index(values, double, 0);
    order_sort(sorted, values->len);
    row->samples = values->len;
    row->median = order_quantile(sorted, values->len, 0.5);
    row->min = sorted[0];
    row->max = sorted[values->len - 1];
}

static void take_tail(struct task *task, struct row *row, const GArray *sorted_ns)
{
    const double *sorted = &g_array_index(sorted_ns, double, 0);
    row->p99 = order_quantile(sorted, sorted_ns->len, 0.99);
    guint count = MIN(sorted_ns->len, LIMIT_KEPT_SAMPLES);
    g_autofree double *sample = g_new(double, count);
    for (guint i = 0; i < count; i++)
        sample[i] = sorted[(size_t)((i + 0.5) * sorted_ns->len / count)];
    keep_samples(task, row->key.metric, sample, count);
}

void program_rows_take_walls(struct task *task, GArray *walls_ns)
{
    struct row *row = task_row(task, "wall");
    if (row)
        take_values(row, walls_ns);
    if (row && walls_ns->len >= FEWEST_TIMES_FOR_A_TAIL)
        take_tail(task, row, walls_ns);
}

static void fill_from_printed(struct task *task, struct row *row, const struct printed_figure *figure,
                              bool has_window)
{
    if (figure && figure->refusal) {
        g_autofree char *note = g_strdup_printf("%s %s", row->key.metric, figure->refusal);
        fail_row(row, note);
        return;
    }
    if (!figure || !figure->values->len) {
        g_autofree char *note = g_strdup_printf("no line gave %s%s; program.log has what the program printed",
                                                row->key.metric, has_window ? " in the time measured" : "");
        fail_row(row, note);
        return;
    }
    take_values(row, figure->values);
    row->samples = (double)figure->count;
    if (figure->aggregate == AGGREGATE_MAX)
        row->median = row->max;
    const struct moments *rates = &figure->inner_rates;
    if (figure->aggregate == AGGREGATE_MEDIAN && rates->count >= FEWEST_RATES_FOR_A_MEAN &&
        rates->mean < (1 - MOST_SAG) * row->median)
        row->median = rates->mean;
    bool is_plain_time = figure->aggregate == AGGREGATE_MEDIAN && text_equal(row->unit, "ns") &&
                         !flags_has(figure->flags, FLAG_TAIL);
    if (is_plain_time && figure->values->len >= FEWEST_TIMES_FOR_A_TAIL)
        take_tail(task, row, figure->values);
}

/* The lowest that the program has; NaN if it has none. */
static double frames_per_s(const struct task *task)
{
    double per_s = NAN;
    for (guint i = 0; i < task->rows->len; i++) {
        const struct row *row = &g_array_index(task->rows, struct row, i);
        if (row->status == STATUS_OK && unit_counts_frames(row->unit))
            per_s = fmin(per_s, row->median);
    }
    return per_s;
}

static bool is_printed_for_each_frame(const struct printed_figure *figure, const struct task *task)
{
    const struct row *row = task_row(task, figure->name);
    if (!row || isnan(row->p99) || figure->is_called_average ||
        figure->count < FEWEST_TIMES_FOR_A_TAIL * figure->execution_count)
        return false;
    double lines_per_s = (double)figure->count / figure->printing_s;
    double rate = frames_per_s(task);
    return lines_per_s >= (isnan(rate) ? LEAST_FRAME_LINES_PER_S : rate / 2);
}

static bool has_rule(const struct program *program, const char *metric)
{
    for (guint i = 0; i < program->metrics->len; i++)
        if (((const struct metric_rule *)program->metrics->pdata[i])->name == metric)
            return true;
    return false;
}

static void add_printed_rows(struct task *task, const GPtrArray *printed, const struct run *run)
{
    for (guint i = 0; i < printed->len; i++) {
        const struct printed_figure *figure = printed->pdata[i];
        if (figure->values->len || figure->refusal)
            add_unforeseen(task, figure->name, figure->unit, FLAG_BIT(FLAG_PRINTED) | figure->flags.bits);
    }
    for (guint i = 0; i < run->series->len; i++) {
        const struct series *series = run->series->pdata[i];
        if (is_of_the_program(series, task) && flags_has(series->flags, FLAG_PRINTED))
            add_unforeseen(task, series->key.metric, series->unit, FLAG_BIT(FLAG_PRINTED));
    }
}

void program_rows_take_printed(struct task *task, const struct program *program, const GPtrArray *printed,
                               struct run *run)
{
    add_printed_rows(task, printed, run);
    for (guint i = 0; i < task->rows->len; i++) {
        struct row *row = &g_array_index(task->rows, struct row, i);
        if (flags_has(row->flags, FLAG_PRINTED) || has_rule(program, row->key.metric))
            fill_from_printed(task, row, printed_find(printed, row->key.metric), program_has_window(program));
    }
    for (guint i = 0; i < printed->len; i++) {
        const struct printed_figure *figure = printed->pdata[i];
        if (is_printed_for_each_frame(figure, task))
            program_note_per_frame(run, figure->name);
    }
}
