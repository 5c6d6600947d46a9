#include "run/service_hint.h"

#include "monitor/load.h"
#include "util/clock.h"
#include "util/error.h"
#include "util/interrupt.h"
#include "util/shell.h"
#include "util/text.h"

#define LOOK_NS (400 * NS_PER_MS)
/* A process that used less is not what made the board busy. */
#define LEAST_CORES 0.2
/* It has gone quiet if it now uses under this share of what it did. */
#define QUIET_SHARE 0.25

enum {
    MOST_LOOKS = 3
};

static double cores_of(const GArray *workers, pid_t pid)
{
    for (guint i = 0; i < workers->len; i++)
        if (g_array_index(workers, struct census_entry, i).process.pid == pid)
            return g_array_index(workers, struct census_entry, i).cores;
    return 0;
}

/* The busiest that has gone quiet; NULL if there is none. */
static const struct census_entry *gone_quiet(const GArray *during, const GArray *after)
{
    for (guint i = 0; i < during->len; i++) {
        const struct census_entry *worker = &g_array_index(during, struct census_entry, i);
        if (worker->cores >= LEAST_CORES &&
            cores_of(after, worker->process.pid) < QUIET_SHARE * worker->cores)
            return worker;
    }
    return NULL;
}

static void name_process(const struct program *program, const struct census_entry *worker,
                         const struct census *census)
{
    g_autofree char *name = text_one_line(worker->process.name);
    g_autoptr(GString) option = g_string_new("--service");
    /* A name such as python3 would take in strangers, and hide their load. */
    if (census_count_named(census, worker->process.name) > 1)
        g_string_append_printf(option, " %d", (int)worker->process.pid);
    else
        shell_append(option, name);
    notice(
        "%s (pid %d) used %.1f cores while %s ran and then went quiet, and counts as other load. If it works "
        "for your program, measure again with %s",
        name, (int)worker->process.pid, worker->cores, program->name, option->str);
}

void service_hint_give(struct subject *subject, const struct census *before)
{
    if (subject->looks_for_a_service >= MOST_LOOKS)
        return;
    subject->looks_for_a_service++;
    const struct program *program = subject->program;
    g_autoptr(GArray) during = census_workers_since(before, program->service);
    g_autoptr(Census) at_the_end = census_take();
    struct cpu_mark mark = load_cpu_mark(program->service);
    if (!interrupt_sleep(LOOK_NS, NULL))
        return;
    g_autoptr(GArray) after = census_workers_since(at_the_end, program->service);
    const struct census_entry *worker = gone_quiet(during, after);
    if (!worker && load_cpu_busy_since(mark))
        return;
    subject->looks_for_a_service = MOST_LOOKS;
    if (worker)
        name_process(program, worker, at_the_end);
    else
        notice(
            "other load came and went with %s. If a service or a container works for your program, measure "
            "again with --service and the name of its unit or process.",
            program->name);
}
