/* The built-in cases, which workers measure. */
#include "protocol/names.h"
#include "run/energy.h"
#include "run/subject.h"
#include "store/finished.h"
#include "util/text.h"
#include "util/units.h"

static struct task *task_of(const struct planned_case *planned, enum phase phase, const char *setting,
                            int repeat)
{
    const struct known_variant *variant = planned->variant;
    struct task *task = task_new(planned, phase);
    struct row_key key =
        row_key_make(setting, variant->benchmark->name, variant->name, planned->bytes, "", TIMER_HOST);
    if (phase == PHASE_LOAD && planned->wants_power)
        energy_add_rows(task, key, repeat, ENERGY_WATTS_AND_JOULES);
    for (guint i = 0; i < variant->metrics->len; i++) {
        const struct known_metric *metric = variant->metrics->pdata[i];
        key.metric = g_intern_string(metric->name);
        if (phase == (metric->on_device ? PHASE_DEVICE : PHASE_HOST))
            task_add_row(task, key, metric->unit, repeat);
    }
    return task;
}

static GPtrArray *tasks_of_cases(const struct subject *subject, const char *setting, int repeat,
                                 GHashTable *cases)
{
    GPtrArray *tasks = tasks_new();
    for (guint i = 0; i < subject->plan->cases->len; i++) {
        const struct planned_case *planned = subject->plan->cases->pdata[i];
        for (enum phase phase = PHASE_HOST; phase <= PHASE_DEVICE; phase++) {
            struct task *task = task_of(planned, phase, setting, repeat);
            g_ptr_array_add(tasks, task);
            if (phase == PHASE_LOAD)
                task_set_load_time(task, subject->config->load_ns);
            if (!task->rows->len || (cases && !g_hash_table_contains(cases, g_intern_string(planned->name))))
                g_ptr_array_remove_index(tasks, tasks->len - 1);
        }
    }
    return tasks;
}

/* From the names of the cases to their tasks in that phase. */
static GHashTable *tasks_by_case(const GPtrArray *tasks, enum phase phase)
{
    GHashTable *by_case = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < tasks->len; i++) {
        struct task *task = tasks->pdata[i];
        if (task->phase == phase)
            g_hash_table_insert(by_case, task->planned.name, task);
    }
    return by_case;
}

static bool is_long_anywhere(const struct planned_case *planned)
{
    return planned->variant->long_from_bytes && planned->bytes >= planned->variant->long_from_bytes;
}

static void put_off_untraced_passes(const struct shared_pass *shared, const GPtrArray *tasks)
{
    g_autoptr(GHashTable) device_tasks = tasks_by_case(tasks, PHASE_DEVICE);
    for (guint i = 0; i < tasks->len; i++) {
        struct task *task = tasks->pdata[i];
        struct task *device_task = g_hash_table_lookup(device_tasks, task->planned.name);
        if (task->phase == PHASE_HOST && device_task &&
            shared_pass_is_expected(shared, task->planned.name, is_long_anywhere(&task->planned))) {
            task->shares_with = device_task;
            device_task->shares_with = task;
        }
    }
}

static bool measure_cases(struct subject *subject, struct measurer *measurer, GPtrArray *tasks,
                          const struct step *step, GError **error)
{
    if (measurer->shared_pass && !text_equal(facts_get(measurer->facts, FACT_TIMER), "events"))
        put_off_untraced_passes(measurer->shared_pass, tasks);
    g_autoptr(GPtrArray) cases = plan_shuffled(subject->plan, subject->config->seed, step->repeat);
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    for (enum phase phase = PHASE_HOST; phase <= PHASE_DEVICE; phase++) {
        g_autoptr(GHashTable) by_case = tasks_by_case(tasks, phase);
        for (guint i = 0; i < cases->len; i++) {
            const struct planned_case *planned = cases->pdata[i];
            struct task *task = g_hash_table_lookup(by_case, planned->name);
            if (task)
                g_ptr_array_add(order, task);
        }
    }
    return workers_run(measurer, order, error);
}

struct subject *subject_of_cases(const struct plan *plan, const struct config *config, struct record *record)
{
    struct subject *subject = g_new(struct subject, 1);
    *subject = (struct subject){.name = SUBJECT_CASES,
                                .title = "",
                                .record = record,
                                .config = config,
                                .tasks = tasks_of_cases,
                                .measure = measure_cases,
                                .plan = plan};
    return subject;
}

static void add_probe(GPtrArray *tasks, const struct known_variant *variant, uint64_t bytes, int64_t load_ns)
{
    struct planned_case planned = {
        .variant = variant, .bytes = bytes, .name = "reading the clocks under load"};
    g_ptr_array_add(tasks, task_new(&planned, PHASE_LOAD));
    task_set_load_time(tasks->pdata[tasks->len - 1], load_ns);
}

GPtrArray *subject_probe_tasks(const struct plan *plan, const struct config *config, bool has_gpu)
{
    GPtrArray *tasks = tasks_new();
    if (has_gpu)
        add_probe(tasks, catalog_find_variant(plan->catalog, PROBE_GPU_LOAD), 0, config->probe_ns);
    add_probe(tasks,
              has_gpu ? catalog_find_variant(plan->catalog, PROBE_MEMORY_LOAD)
                      : catalog_find_variant(plan->catalog, PROBE_CPU_LOAD),
              config->probe_ns ? 32 * MIB : 4 * KIB, config->probe_ns);
    return tasks;
}
