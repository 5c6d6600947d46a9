#include "worker/tasks.h"

#include "gpu/device.h"
#include "measure/buffer.h"
#include "measure/gpu_clock.h"
#include "measure/headroom.h"
#include "measure/sampler.h"
#include "measure/topology.h"
#include "util/error.h"
#include "util/text.h"
#include "worker/registry.h"
#include "worker/say.h"
#include "worker/say_figures.h"

#include <string.h>

enum {
    FIXED_ARGUMENTS = 4
};

/*
 * Of a traced pass's sample_time. The device's records vary so little that a few will do, and some depend on
 * how many came before: on an H100, a pageable copy of 1 MiB to the host slows down from the fourth on. This
 * keeps their number what it is in stored baselines.
 */
#define UNSAMPLED_TRACE_NS (800 * NS_PER_US)
#define LEAST_SAMPLED_SHARE 0.2

struct task {
    enum phase phase;
    const struct benchmark *benchmark;
    const struct variant *variant;
    bool needs_gpu;
    uint64_t bytes;
    struct sampling sampling;
};

/* A step that is tried once; if it failed, every task that needs it fails for the same reason. */
struct prerequisite {
    bool tried;
    struct trial result;
};

struct worker {
    const char *timer_choice;
    int64_t limit_ns;
    GArray *tasks; /* struct task */

    bool pinned;
    bool is_traced; /* CUPTI was loaded before the GPU was opened */
    struct prerequisite gpu;
    struct prerequisite timer_start;
    struct trial cupti_start;
    const struct device_timer *timer;
};

static bool parse_task(const char *text, const struct worker *worker, struct task *task)
{
    g_auto(GStrv) fields = g_strsplit(text, ",", -1);
    const struct registered *entry = g_strv_length(fields) == 7 ? registry_find(fields[1]) : NULL;
    int64_t phase;
    *task = (struct task){.sampling.limit_ns = worker->limit_ns};
    if (!entry || !entry->benchmark || !parse_integer(fields[0], PHASE_HOST, PHASE_DEVICE, &phase) ||
        !parse_size(fields[3], &task->bytes) ||
        !parse_integer(fields[4], 0, INT64_MAX, &task->sampling.warmup_ns) ||
        !parse_integer(fields[5], 0, INT64_MAX, &task->sampling.sample_ns))
        return false;
    task->phase = (enum phase)phase;
    task->sampling.is_shared = text_equal(fields[6], "1");
    task->sampling.steady_load = phase == PHASE_LOAD;
    task->benchmark = entry->benchmark;
    task->variant = entry->benchmark->variants;
    while (task->variant->name && !text_equal(task->variant->name, fields[2]))
        task->variant++;
    task->needs_gpu = entry->needs_gpu && !task->variant->cpu_only;
    return task->variant->name != NULL;
}

static void start_timer(struct worker *worker)
{
    struct trial *result = &worker->timer_start.result;
    struct trial cupti_result = worker->cupti_start;
    if (!text_equal(worker->timer_choice, "events") && trial_ok(&cupti_result)) {
        say(SAY_OPENING, "cupti", NULL);
        worker->timer = device_start_cupti(&cupti_result);
    }
    if (cupti_result.root_may_help)
        say(SAY_NEEDS_ROOT, NULL);
    if (!worker->timer && text_equal(worker->timer_choice, "cupti")) {
        *result = cupti_result;
        say(SAY_NO_CUPTI, cupti_result.note, NULL);
    } else if (!worker->timer) {
        worker->timer = device_start_events(result);
    }
    if (worker->timer)
        say(SAY_TIMER, worker->timer->name, cupti_result.note, NULL);
}

static void say_call_cost(const struct worker *worker, const char *state)
{
    if (text_equal(worker->timer_choice, "events"))
        return;
    topology_pin(0);
    struct trial trial = {0};
    struct call_cost cost = device_time_calls(&trial);
    if (trial_ok(&trial))
        say(SAY_CALL_COST, state, number_text(cost.launch_ns).text, number_text(cost.copy_ns).text, NULL);
}

static bool needs_cupti_first(const struct worker *worker, const struct task *task)
{
    return task->phase == PHASE_DEVICE && !worker->timer_start.tried &&
           !text_equal(worker->timer_choice, "events") && device_needs_cupti_first();
}

/* Threads that CUDA and CUPTI start inherit the affinity, and must not share the measuring core. */
static void meet_prerequisites(struct worker *worker, const struct task *task)
{
    if (task->needs_gpu && !worker->gpu.tried) {
        worker->gpu.tried = true;
        topology_unpin();
        if (needs_cupti_first(worker, task)) {
            say(SAY_OPENING, "cupti", NULL);
            worker->is_traced = true;
            device_attach_cupti(&worker->cupti_start);
        }
        say(SAY_OPENING, "gpu", NULL);
        device_open(&worker->gpu.result);
    }
    if (task->phase == PHASE_DEVICE && trial_ok(&worker->gpu.result) && !worker->timer_start.tried) {
        worker->timer_start.tried = true;
        if (!worker->is_traced)
            say_call_cost(worker, "untraced");
        topology_unpin();
        start_timer(worker);
        if (worker->timer && worker->timer->traced_events)
            say_call_cost(worker, "traced");
    }
    worker->pinned = topology_pin(0);
}

static void say_end(const struct trial *trial, const struct samples *samples)
{
    static const char *const outcomes[] = {STATUS_WORDS};
    g_autofree char *window = g_strdup_printf("%" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %zu",
                                              samples->start_ns, samples->end_ns, samples->count);
    say(SAY_END, outcomes[trial->outcome], window, flags_text(trial->flags), trial->note, NULL);
}

static void say_loading(bool is_loading)
{
    say(SAY_LOADING, is_loading ? "1" : "0", NULL);
}

static uint64_t largest_bytes(const GArray *tasks, const struct variant *variant)
{
    uint64_t bytes = 0;
    for (guint i = 0; i < tasks->len; i++) {
        const struct task *task = &g_array_index(tasks, struct task, i);
        if (task->variant == variant)
            bytes = MAX(bytes, task->bytes);
    }
    return bytes;
}

static int64_t traced_sample_ns(int64_t sample_ns)
{
    return MAX(sample_ns - UNSAMPLED_TRACE_NS, (int64_t)(LEAST_SAMPLED_SHARE * (double)sample_ns));
}

/* A size must not fail because buffers for a larger one could not be had. */
static const struct samples *sample_case(const struct task *task, struct trial *trial)
{
    const struct trial untried = *trial;
    const struct samples *samples = sampler_run(task->benchmark, trial, &task->sampling);
    if (!trial->allocation_failed || trial->largest_bytes == trial->bytes)
        return samples;
    *trial = untried;
    trial->largest_bytes = trial->bytes;
    return sampler_run(task->benchmark, trial, &task->sampling);
}

/* Returns whether this process is fit for further tasks. */
static bool run_task(struct worker *worker, struct task *task)
{
    if (worker->gpu.tried && needs_cupti_first(worker, task)) {
        if (trial_ok(&worker->gpu.result))
            say_call_cost(worker, "untraced");
        return false;
    }
    meet_prerequisites(worker, task);
    say(SAY_BEGIN, NULL);
    static const struct samples none;
    const struct trial *missing = task->needs_gpu ? &worker->gpu.result : NULL;
    if (missing && trial_ok(missing) && task->phase == PHASE_DEVICE)
        missing = &worker->timer_start.result;
    if (missing && !trial_ok(missing)) {
        say_end(missing, &none);
        return true;
    }
    struct trial trial = {.variant = task->variant,
                          .bytes = task->bytes,
                          .needs_gpu = task->needs_gpu,
                          .largest_bytes = largest_bytes(worker->tasks, task->variant),
                          .on_loading = say_loading};
    task->sampling.check_finished =
        task->needs_gpu && task->phase == PHASE_HOST ? device_check_finished : NULL;
    task->sampling.timer = task->phase == PHASE_DEVICE ? worker->timer : NULL;
    if (task->sampling.timer && task->sampling.timer->traced_events)
        task->sampling.sample_ns = traced_sample_ns(task->sampling.sample_ns);
    const struct samples *samples = sample_case(task, &trial);
    if (task->needs_gpu)
        device_end_case(&trial);
    if (task->variant->once)
        trial_flag(&trial, FLAG_ONE_OFF);
    if (!worker->pinned)
        trial_flag(&trial, FLAG_UNPINNED);
    if (trial_ok(&trial) && task->phase == PHASE_HOST)
        say_host_figures(&trial, samples);
    if (trial_ok(&trial) && task->phase == PHASE_DEVICE) {
        say_device_figures(&trial, samples, worker->timer);
        say_host_side(&trial, samples, worker->timer);
    }
    if (*trial.library[0])
        say(SAY_FACT, trial.library[0], trial.library[1], NULL);
    say(SAY_CLOCKS, number_text(trial.gpu_hz).text, number_text(trial.emc_hz).text, NULL);
    say_end(&trial, samples);
    return trial.outcome != OUTCOME_FAILED || !task->needs_gpu || device_usable();
}

/* Returns the index of the first task. */
static int watch_files(int argument_count, char **arguments, int64_t limit_ns)
{
    struct gpu_clock_source source = {.limit_ns = limit_ns, .load = device_load, .count_hz = device_count_hz};
    int i = FIXED_ARGUMENTS;
    for (const char *path; i < argument_count && (path = strchr(arguments[i], '=')); i++) {
        if (g_str_has_prefix(arguments[i], "gpu="))
            source.devfreq_folder = path + 1;
        else if (g_str_has_prefix(arguments[i], "sysroot="))
            headroom_set_sysroot(path + 1);
        else
            source.emc_file = path + 1;
    }
    gpu_clock_use(&source);
    return i;
}

int tasks_run(int argument_count, char **arguments)
{
    g_autoptr(GArray) tasks = g_array_new(FALSE, FALSE, sizeof(struct task));
    struct worker worker = {.timer_choice = arguments[0], .tasks = tasks};
    uint64_t budget_bytes;
    int64_t governor_limit_ns;
    if (argument_count < FIXED_ARGUMENTS || !parse_integer(arguments[3], 0, INT64_MAX, &governor_limit_ns) ||
        !parse_size(arguments[1], &budget_bytes) ||
        !parse_integer(arguments[2], 1, INT64_MAX, &worker.limit_ns)) {
        notice("the worker cannot read its arguments; rebuild jetmark and its worker together");
        return EXIT_BAD_INPUT;
    }
    buffer_set_budget(budget_bytes);
    topology_load();
    g_autofree char *cpus = topology_measuring_cpus();
    say(SAY_CPUS, cpus, NULL);
    for (int i = watch_files(argument_count, arguments, governor_limit_ns); i < argument_count; i++) {
        struct task task;
        if (!parse_task(arguments[i], &worker, &task)) {
            notice("the worker does not know the task '%s'; rebuild jetmark and its worker together",
                   arguments[i]);
            return EXIT_BAD_INPUT;
        }
        g_array_append_val(tasks, task);
    }
    for (guint i = 0; i < tasks->len; i++)
        if (!run_task(&worker, &g_array_index(tasks, struct task, i)))
            return EXIT_INCOMPLETE;
    buffer_free_kept();
    return EXIT_DONE;
}
