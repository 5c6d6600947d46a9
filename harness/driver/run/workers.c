#include "run/workers.h"

#include "board/sysfs.h"
#include "util/clock.h"
#include "util/error.h"
#include "util/interrupt.h"
#include "util/paths.h"
#include "util/process.h"
#include "util/text.h"

#include <string.h>
#include <unistd.h>

#define LONGEST_LOADING_NS (600 * NS_PER_S)
/* A case may be tried twice; the third is a margin. */
#define TRIES_ALLOWED_FOR 3
/* They are its arguments, which must fit the system's limit. */
#define MOST_TASKS_FOR_A_WORKER 5000

/* One worker process and the tasks given to it. */
struct attempt {
    struct measurer *measurer;

    GPtrArray *tasks;
    guint begun;
    enum {
        DOING_NOTHING,
        OPENING_GPU,
        OPENING_CUPTI,
        DOING_TASK
    } doing;
    enum {
        FIGURES_ARE_OWN,
        FIGURES_ARE_SHARED, /* those of the host task that was put off */
        FIGURES_ARE_UNWANTED
    } figures;
    bool is_loading;           /* a library, which the time limit of a case leaves out */
    const char *cupti_refusal; /* interned; NULL if there was none */
};

static const char *timer_choice(const struct measurer *measurer)
{
    return facts_get(measurer->facts, FACT_TIMER);
}

void measurer_name_timer(const struct measurer *measurer, GPtrArray *tasks)
{
    /* While it is still "auto" no device row has a figure, and they are named for the timer that is tried
     * first. */
    const char *timer =
        g_intern_static_string(text_equal(timer_choice(measurer), "events") ? "events" : "cupti");
    for (guint t = 0; t < tasks->len; t++) {
        const struct task *task = tasks->pdata[t];
        for (guint i = 0; task->phase == PHASE_DEVICE && !task->has_no_worker && i < task->rows->len; i++)
            g_array_index(task->rows, struct row, i).key.timer = timer;
    }
}

static void fall_back_to_events(struct measurer *measurer, const char *reason)
{
    facts_set(measurer->facts, FACT_TIMER, "events");
    facts_set(measurer->facts, FACT_TIMER_FALLBACK, reason);
    notice("%s.\nDevice times come from CUDA events instead, and their rows say so.", reason);
    if (geteuid() != 0 || measurer->root_may_help)
        notice("to get CUPTI:  %s", measurer->sudo_line);
}

static void take_timer(struct measurer *measurer, const char *name, const char *detail)
{
    if (text_equal(name, "cupti")) {
        facts_set(measurer->facts, FACT_TIMER, name);
        facts_set(measurer->facts, FACT_CUPTI, detail);
        measurer->has_had_cupti = true;
    } else if (text_equal(timer_choice(measurer), "auto")) {
        fall_back_to_events(measurer, detail);
    }
}

void measurer_finish_task(struct measurer *measurer, struct task *task, enum status status, const char *note)
{
    /* A task with no rows was not part of the estimate. */
    if (!task->finished && task->rows->len)
        measurer->progress.done_ns += task_estimate_ns(task);
    task_finish(task, status, note);
}

static void take_host_side(struct attempt *attempt, double traced_events, double shortest_ns)
{
    const struct task *task = attempt->tasks->pdata[attempt->begun - 1];
    struct shared_pass *shared = attempt->measurer->shared_pass;
    bool is_as_untraced = shared && shared_pass_judge(shared, task->planned.name, traced_events, shortest_ns);
    attempt->figures = is_as_untraced && task->shares_with ? FIGURES_ARE_SHARED : FIGURES_ARE_UNWANTED;
}

/* An unknown word means failed. */
static enum status status_named(const char *word)
{
    if (text_equal(word, status_name(STATUS_OK)))
        return STATUS_OK;
    return text_equal(word, status_name(STATUS_SKIPPED)) ? STATUS_SKIPPED : STATUS_FAILED;
}

static void take_end(struct measurer *measurer, struct task *task, char **fields)
{
    enum status status = status_named(fields[1]);
    if (status == STATUS_OK)
        task_take_window(task, fields[2]);
    task_take_flags(task, flags_parse(fields[3]));
    measurer_finish_task(measurer, task, status, fields[4]);
}

static void take_figures(struct task *task, char **fields, guint count)
{
    if (count == 9 && text_equal(fields[0], SAY_FIGURE))
        task_take_figure(task, fields + 1);
    else if (count == 3 && text_equal(fields[0], SAY_SAMPLES))
        task_take_samples(task, fields[1], fields[2]);
}

/* protocol/protocol.h has the fields of each line. The first is its word. */
static void take_task_line(struct attempt *attempt, char **fields, guint count)
{
    struct task *task = attempt->tasks->pdata[attempt->begun - 1];
    struct task *host_task = attempt->figures == FIGURES_ARE_SHARED ? task->shares_with : NULL;
    if (text_equal(fields[0], SAY_FIGURE) || text_equal(fields[0], SAY_SAMPLES)) {
        if (attempt->figures == FIGURES_ARE_OWN)
            take_figures(task, fields, count);
        else if (host_task)
            take_figures(host_task, fields, count);
    } else if (count == 3 && text_equal(fields[0], SAY_ROW_FLAGS) && task_row(task, fields[1])) {
        flags_merge(&task_row(task, fields[1])->flags, flags_parse(fields[2]));
    } else if (count == 3 && text_equal(fields[0], SAY_HOST_SIDE)) {
        take_host_side(attempt, task_number(fields[1]), task_number(fields[2]));
    } else if (count == 3 && text_equal(fields[0], SAY_FACT)) {
        dictionary_set(attempt->measurer->facts->by_key, fields[1], fields[2]);
    } else if (count == 2 && text_equal(fields[0], SAY_LOADING)) {
        attempt->is_loading = text_equal(fields[1], "1");
    } else if (count == 3 && text_equal(fields[0], SAY_CLOCKS)) {
        task_take_clocks(task, task_number(fields[1]), task_number(fields[2]));
        if (host_task)
            task_take_clocks(host_task, task_number(fields[1]), task_number(fields[2]));
    } else if (count == 5 && text_equal(fields[0], SAY_END)) {
        take_end(attempt->measurer, task, fields);
        if (host_task) {
            task_flag(host_task, FLAG_TRACED);
            take_end(attempt->measurer, host_task, fields);
        }
        attempt->doing = DOING_NOTHING;
    }
}

static const struct scaler *gpu_scaler(const struct measurer *measurer)
{
    return measurer->sensors ? measurer->sensors->clocks->gpu : NULL;
}

/* The worker gives up by itself at the case limit; this much silence means that it cannot. */
static int64_t patience_ns(const struct attempt *attempt)
{
    int64_t limit_ns = MAX(3 * attempt->measurer->config->limit_ns, 2 * NS_PER_S);
    if (attempt->doing != DOING_TASK)
        return limit_ns;
    if (attempt->is_loading)
        return MAX(limit_ns, LONGEST_LOADING_NS);
    /* Each try may follow a wait for the clock. */
    int64_t waits_ns =
        gpu_scaler(attempt->measurer) ? TRIES_ALLOWED_FOR * attempt->measurer->config->governor_ns : 0;
    return limit_ns + waits_ns +
           TRIES_ALLOWED_FOR * task_planned_ns(attempt->tasks->pdata[attempt->begun - 1]);
}

static int64_t take_line(char *line, void *context)
{
    struct attempt *attempt = context;
    g_auto(GStrv) fields = g_strsplit(line, "\t", -1);
    guint count = g_strv_length(fields);
    if (attempt->doing == DOING_TASK) {
        take_task_line(attempt, fields, count);
    } else if (count == 1 && text_equal(fields[0], SAY_BEGIN) && attempt->begun < attempt->tasks->len) {
        const struct task *task = attempt->tasks->pdata[attempt->begun++];
        g_autofree char *what = g_strdup_printf("%s  %s", attempt->measurer->title, task->planned.name);
        progress_show(&attempt->measurer->progress, what);
        attempt->doing = DOING_TASK;
        attempt->figures = FIGURES_ARE_OWN;
    } else if (count == 2 && text_equal(fields[0], SAY_OPENING)) {
        attempt->doing = text_equal(fields[1], "gpu") ? OPENING_GPU : OPENING_CUPTI;
    } else if (count == 2 && text_equal(fields[0], SAY_CPUS) && attempt->measurer->monitor) {
        monitor_avoid(attempt->measurer->monitor, fields[1]);
    } else if (count == 4 && text_equal(fields[0], SAY_CALL_COST) && attempt->measurer->shared_pass) {
        shared_pass_note_calls(attempt->measurer->shared_pass, text_equal(fields[1], "traced"),
                               task_number(fields[2]), task_number(fields[3]));
    } else if (count == 1 && text_equal(fields[0], SAY_NEEDS_ROOT)) {
        attempt->measurer->root_may_help = true;
    } else if (count == 3 && text_equal(fields[0], SAY_TIMER)) {
        take_timer(attempt->measurer, fields[1], fields[2]);
    } else if (count == 2 && text_equal(fields[0], SAY_NO_CUPTI)) {
        attempt->cupti_refusal = g_intern_string(fields[1]);
    }
    return patience_ns(attempt);
}

static void add_file(GPtrArray *argv, const char *kind, const char *path)
{
    g_autofree char *real = sysfs_path(path);
    g_ptr_array_add(argv, g_strconcat(kind, "=", real, NULL));
}

static void add_watched_files(GPtrArray *argv, const struct sensors *sensors)
{
    const struct clocks *clocks = sensors->clocks;
    g_autofree char *bwmgr_rate = clocks->bwmgr ? scaler_file(clocks->bwmgr, "cur_freq") : NULL;
    if (clocks->gpu)
        add_file(argv, "gpu", clocks->gpu->folder);
    if (clocks->emc.rate || bwmgr_rate)
        add_file(argv, "emc", clocks->emc.rate ? clocks->emc.rate : bwmgr_rate);
}

static struct process_result *start_worker(struct attempt *attempt, GError **error)
{
    const struct measurer *measurer = attempt->measurer;
    g_autoptr(GPtrArray) argv = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(argv, paths_helper(WORKER_NAME));
    if (measurer->is_expendable)
        g_ptr_array_add(argv, g_strdup(WORKER_EXPENDABLE));
    g_ptr_array_add(argv, g_strdup("measure"));
    g_ptr_array_add(argv, g_strdup(timer_choice(measurer)));
    g_ptr_array_add(argv, g_strdup_printf("%" G_GUINT64_FORMAT, measurer->budget_bytes));
    g_ptr_array_add(argv, g_strdup_printf("%" G_GINT64_FORMAT, measurer->config->limit_ns));
    g_ptr_array_add(argv, g_strdup_printf("%" G_GINT64_FORMAT, measurer->config->governor_ns));
    if (sysfs_root())
        g_ptr_array_add(argv, g_strconcat("sysroot=", sysfs_root(), NULL));
    if (measurer->sensors)
        add_watched_files(argv, measurer->sensors);
    for (guint i = 0; i < attempt->tasks->len; i++)
        g_ptr_array_add(argv, task_argument(attempt->tasks->pdata[i]));
    g_ptr_array_add(argv, NULL);
    const struct process_spec spec = {.argv = (const char *const *)argv->pdata,
                                      .timeout_ns = patience_ns(attempt),
                                      .interruptible = true,
                                      .on_line = take_line,
                                      .context = attempt};
    return process_run(&spec, error);
}

static bool is_to_blame(const struct attempt *attempt, guint index)
{
    const struct task *task = attempt->tasks->pdata[index];
    switch (attempt->doing) {
    case DOING_TASK:
        return index == attempt->begun - 1;
    case OPENING_GPU:
        return task->planned.variant->needs_gpu;
    case OPENING_CUPTI:
        return task->phase == PHASE_DEVICE;
    case DOING_NOTHING:
        break;
    }
    /* Between tasks, a worker that got something done is simply replaced. */
    return attempt->begun == 0;
}

/* If tasks remain, this either fails some task or changes the timer, so a repeat always gets further. */
static void account_for_end(struct attempt *attempt, const struct process_result *result)
{
    static const char *const subjects[] = {[DOING_NOTHING] = "the worker",
                                           [OPENING_GPU] = "while opening the GPU, the worker",
                                           [OPENING_CUPTI] =
                                               "perhaps CUPTI needs root: while starting it, the worker",
                                           [DOING_TASK] = "the worker"};
    g_autofree char *end = process_describe_end(result);
    g_autofree char *note = g_strdup_printf("%s %s", subjects[attempt->doing], end);
    /* Some releases of CUPTI crash where they should refuse. */
    bool died_opening_cupti =
        attempt->doing == OPENING_CUPTI && !attempt->cupti_refusal && !process_succeeded(result);
    if (died_opening_cupti)
        attempt->measurer->root_may_help = true;
    if (attempt->doing == OPENING_CUPTI && text_equal(timer_choice(attempt->measurer), "auto")) {
        fall_back_to_events(attempt->measurer, note);
        return;
    }
    if (died_opening_cupti)
        attempt->cupti_refusal = g_intern_string(note);
    for (guint i = 0; i < attempt->tasks->len; i++) {
        struct task *task = attempt->tasks->pdata[i];
        if (!task->finished && is_to_blame(attempt, i))
            measurer_finish_task(attempt->measurer, task, STATUS_FAILED, note);
    }
}

/* One failed repeat fails a row for good, so a run that is resumed without the right to CUPTI stops instead.
 */
static bool check_timer_kept(const struct attempt *attempt, GError **error)
{
    const struct measurer *measurer = attempt->measurer;
    bool had_it_only_before_resuming = facts_has(measurer->facts, FACT_CUPTI) && !measurer->has_had_cupti;
    if (!attempt->cupti_refusal || !had_it_only_before_resuming)
        return true;
    return fail(error, EXIT_INCOMPLETE,
                "this run's device times are from CUPTI, and nothing is added without it: %s. As root:\n  %s",
                attempt->cupti_refusal, measurer->sudo_line);
}

/* A host task that was put off is due once its device task has ended without measuring it. */
static bool is_due(const struct task *task)
{
    bool is_put_off = task->phase == PHASE_HOST && task->shares_with && !task->shares_with->finished;
    return !task->finished && !is_put_off;
}

static GPtrArray *pending_tasks(struct measurer *measurer, const GPtrArray *tasks)
{
    GPtrArray *pending = g_ptr_array_new();
    for (guint i = 0; i < tasks->len; i++) {
        struct task *task = tasks->pdata[i];
        if (!task->finished && measurer->no_gpu && task->planned.variant->needs_gpu)
            measurer_finish_task(measurer, task, STATUS_SKIPPED, measurer->no_gpu);
        if (is_due(task) && pending->len < MOST_TASKS_FOR_A_WORKER)
            g_ptr_array_add(pending, task);
    }
    return pending;
}

bool workers_run(struct measurer *measurer, GPtrArray *tasks, GError **error)
{
    for (;;) {
        g_autoptr(GPtrArray) pending = pending_tasks(measurer, tasks);
        if (!pending->len)
            return true;
        if (gpu_scaler(measurer) && !scaler_locked(gpu_scaler(measurer)))
            tasks_group_by_clock(pending);
        struct attempt attempt = {.measurer = measurer, .tasks = pending};
        g_autoptr(ProcessResult) result = start_worker(&attempt, error);
        if (!result || !interrupt_check(error))
            return false;
        account_for_end(&attempt, result);
        if (!check_timer_kept(&attempt, error))
            return false;
    }
}
