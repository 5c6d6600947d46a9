#include "run/pipeline_rows.h"

#include "protocol/names.h"
#include "run/program_rows.h"
#include "util/clock.h"
#include "util/text.h"

/* A latency of under this share of the time between frames is mostly the scheduler's noise, and gates
 * nothing. */
#define MINOR_SHARE_OF_PERIOD 0.01

enum {
    FRAMES_FOR_A_P99 = 100
};

static void set_figure(struct row *row, double value, uint64_t count)
{
    row->median = value;
    row->samples = (double)count;
}

static void fill_end_to_end(struct task *task, const struct program *program,
                            const struct frame_figures *latency)
{
    struct row *median = program_rows_add_unforeseen(task, "end_to_end_p50", "ns", 0);
    set_figure(median, latency->p50_ns, latency->count);
    median->min = latency->min_ns;
    median->p99 = latency->p99_ns;
    median->max = latency->max_ns;

    struct row *tail = program_rows_add_unforeseen(task, "end_to_end_p99", "ns", FLAG_BIT(FLAG_TAIL));
    set_figure(tail, latency->p99_ns, latency->count);
    if (latency->count < FRAMES_FOR_A_P99)
        flags_add(&tail->flags, FLAG_FEW_FRAMES);
    program_rows_keep_samples(task, "end_to_end_p99", &g_array_index(latency->sample_ns, double, 0),
                              latency->sample_ns->len);

    const struct row *rate = task_row(task, "rate");
    if (latency->p50_ns < MINOR_SHARE_OF_PERIOD * NS_PER_S / rate->median) {
        flags_add(&task_row(task, "end_to_end_p50")->flags, FLAG_MINOR);
        flags_add(&task_row(task, "end_to_end_p99")->flags, FLAG_MINOR);
    }

    if (program->deadline_ns) {
        struct row *missed = program_rows_add_unforeseen(task, "missed", "count", FLAG_BIT(FLAG_DETAIL));
        set_figure(missed, latency->missed, latency->count);
    }
}

static void fail_lost_end_to_end(struct task *task, const struct run *run)
{
    for (guint i = 0; i < run->series->len; i++) {
        const struct series *series = run->series->pdata[i];
        if (!program_rows_own_series(series, task) || !g_str_has_prefix(series->key.metric, "end_to_end_"))
            continue;
        uint64_t tail_bit = series->flags.bits & FLAG_BIT(FLAG_TAIL);
        program_rows_fail(
            program_rows_add_unforeseen(task, series->key.metric, "ns", tail_bit),
            "no frame could be followed from end to end, as in an earlier repeat; see program.log");
    }
}

void pipeline_rows_fill(struct task *task, const struct program *program, const struct pipeline *pipeline,
                        const struct run *run)
{
    if (pipeline->end_to_end.count)
        fill_end_to_end(task, program, &pipeline->end_to_end);
    else
        fail_lost_end_to_end(task, run);
    /* A --metric of that name takes its place. */
    if (pipeline->knows_drops && !task_row(task, "dropped"))
        set_figure(program_rows_add_unforeseen(task, "dropped", "%", 0), pipeline->dropped_percent, 1);
}

/* Two names with one slug are told apart by their places. */
static char *stage_word(const GArray *stages, guint place)
{
    g_autofree char *word = program_case_word(g_array_index(stages, struct stage_figures, place).name);
    for (guint i = 0; i < place; i++) {
        g_autofree char *earlier = program_case_word(g_array_index(stages, struct stage_figures, i).name);
        if (text_equal(earlier, word))
            return g_strdup_printf("%s.%u", word, place + 1);
    }
    return g_steal_pointer(&word);
}

void pipeline_rows_add_stages(struct task *task, const struct pipeline *pipeline)
{
    const struct row own = g_array_index(task->rows, struct row, 0);
    for (guint place = 0; pipeline->stages && place < pipeline->stages->len; place++) {
        const struct stage_figures *stage = &g_array_index(pipeline->stages, struct stage_figures, place);
        const struct {
            const char *metric;
            const char *unit;
            double value;
            uint64_t flag_bits;
        } figures[] = {{"p50", "ns", stage->p50_ns, 0},
                       {"p99", "ns", stage->p99_ns, FLAG_BIT(FLAG_TAIL)},
                       {"rate", "frames/s", stage->per_s, 0},
                       {"busy", "%", stage->busy_percent, 0},
                       {"thread_busy", "%", stage->thread_busy_percent, FLAG_BIT(FLAG_DETAIL)}};
        size_t known_count = G_N_ELEMENTS(figures) - (stage->thread_busy_percent > 0 ? 0 : 1);
        g_autofree char *word = stage_word(pipeline->stages, place);
        for (size_t i = 0; i < known_count; i++) {
            struct row_key key =
                row_key_make(own.key.setting, STAGE_BENCHMARK, word, 0, figures[i].metric, TIMER_HOST);
            struct row *row = task_add_row(task, key, figures[i].unit, own.repeat);
            set_figure(row, figures[i].value, stage->count);
            row->flags.bits = figures[i].flag_bits;
        }
    }
}
