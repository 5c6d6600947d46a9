#include "program/execution.h"

#include "program/printed.h"
#include "program/printed_stall.h"
#include "util/units.h"

#include <sys/wait.h>

/* A line that the program printed as it ended may be read this much later. */
#define OUTPUT_LAG_NS (100 * NS_PER_MS)

#define NEVER_READY ", and no line had matched --ready"

static bool was_cut_off(const struct watch *watch, const struct process_result *result)
{
    return result->end >= PROCESS_TIMED_OUT || watch->timed_out;
}

static const char *hint_for_time_out(const struct watch *watch)
{
    if (watch->from_ns == FRAME_NEVER)
        return NEVER_READY;
    return watch->spec->program->duration_ns ? ""
                                             : "; for one that runs until it is stopped, give --duration";
}

static const char *hint_for_early_end(const struct watch *watch)
{
    if (watch->from_ns == FRAME_NEVER)
        return NEVER_READY;
    return watch->spec->program->skip_ns ? "; give a shorter --skip" : "; give --ready an earlier line";
}

static char *bad_end_of(int wait_status, enum memory_death death)
{
    g_autofree char *ending = NULL;
    if (WIFSIGNALED(wait_status))
        ending = g_strdup_printf("was ended by a signal (%s)", g_strsignal(WTERMSIG(wait_status)));
    else
        ending = g_strdup_printf("exited with status %d", WEXITSTATUS(wait_status));
    return memory_death_explain(ending, wait_status, death);
}

/* Words to follow "the program"; NULL if it ended as it should. */
static char *failure_of(const struct watch *watch, const struct process_result *result,
                        const struct supervisor_report *report, enum memory_death death)
{
    const struct program *program = watch->spec->program;
    if (was_cut_off(watch, result))
        return g_strdup_printf("was stopped at the --timeout of %s%s",
                               duration_text(program->timeout_ns).text, hint_for_time_out(watch));
    if (!report->start_ns)
        return g_strdup("could not be started, or the process that keeps it was killed");
    /* Programs answer Ctrl-C with any status. */
    if (watch->sent_ctrl_c && report->was_stopped)
        return NULL;
    if (report->wait_status)
        return bad_end_of(report->wait_status, death);
    if (program_has_window(program) && report->end_ns <= watch->from_ns)
        return g_strdup_printf("ended before the time to be measured began%s", hint_for_early_end(watch));
    return NULL;
}

/* When frames and figures were due, so that a silence at either end is a stall. */
static struct due_time due_time_of(const struct watch *watch, const struct execution *execution)
{
    const struct program *program = watch->spec->program;
    bool ran_to_the_end = program->duration_ns && !flags_has(execution->flags, FLAG_SHORT);
    return (struct due_time){.from_ns = program_start_is_given(program) ? execution->from_ns : 0,
                             .until_ns = ran_to_the_end ? execution->until_ns : 0,
                             .max_pause_ns = program->max_pause_ns};
}

/* When a time or a rate was last printed; 0 if none was. */
static int64_t last_figure_ns(const GPtrArray *printed)
{
    int64_t last_ns = 0;
    for (guint i = 0; printed && i < printed->len; i++)
        last_ns = MAX(last_ns, ((const struct printed_figure *)printed->pdata[i])->printing.cadence.last_ns);
    return last_ns;
}

/* A leftover that is idle, such as ROS's daemon, takes nothing from frames or printed figures. */
static bool left_work_behind(const struct watch *watch, const struct execution *execution,
                             const struct supervisor_report *report)
{
    if (!report->left_processes)
        return false;
    const GPtrArray *printed = watch->spec->printed;
    bool has_own_figures = program_has_frames(watch->spec->program) || (printed && printed->len);
    return !has_own_figures || report->leftovers_used_cpu ||
           execution->frames.latest_end_ns > report->end_ns ||
           last_figure_ns(printed) > report->end_ns + OUTPUT_LAG_NS;
}

static void take_printed(const struct watch *watch, struct execution *execution, struct due_time due)
{
    struct printing_time time = {due, execution->start_ns, execution->frames.from_ns,
                                 execution->frames.last_end_ns};
    struct printed_stall found = printed_find_stall(watch->spec->printed, time);
    if (found.is_lone)
        flags_add(&execution->flags, FLAG_LONE_FIGURE);
    if (found.is_buffered && !execution->frames.kinds)
        flags_add(&execution->flags, FLAG_BUFFERED);
    if (found.stall && !execution->stall)
        execution->stall = g_steal_pointer(&found.stall);
    g_free(found.stall);
    printed_end_execution(watch->spec->printed, execution->from_ns, execution->until_ns);
}

static bool launcher_told_of_a_crash(const struct watch *watch, enum memory_death death)
{
    if (watch->death != DEATH_KILLED)
        return watch->death == DEATH_CRASHED;
    /* A script that ends by itself often kills its helpers. */
    bool had_memory = death == MEMORY_DEATH_NONE;
    bool runs_until_stopped = watch->spec->program->duration_ns > 0;
    return runs_until_stopped || !had_memory;
}

struct execution execution_conclude(struct watch *watch, const struct process_result *result,
                                    const struct supervisor_report *report)
{
    enum memory_death death = memory_death_since(watch->memory_deaths_before);
    struct execution execution = {.start_ns = report->start_ns,
                                  .end_ns = report->end_ns,
                                  .from_ns = MAX(watch->from_ns, report->start_ns),
                                  .until_ns = MIN(watch->until_ns, report->end_ns),
                                  .window_end_ns = MIN(watch->until_ns, report->end_ns),
                                  .failure = failure_of(watch, result, report, death),
                                  .was_stopped = was_cut_off(watch, result),
                                  .memory_death = death,
                                  .cpu_s = report->cpu_s,
                                  .largest_process_bytes = report->largest_process_bytes};
    if (watch->spec->program->duration_ns && report->end_ns < watch->until_ns)
        flags_add(&execution.flags, FLAG_SHORT);
    if (report->orphan_crashed || launcher_told_of_a_crash(watch, death))
        flags_add(&execution.flags, FLAG_CRASHED);
    struct due_time due = due_time_of(watch, &execution);
    execution.frames = watch_take_frames(watch, due);
    execution.stall = g_strdup(execution.frames.stall);
    if (left_work_behind(watch, &execution, report))
        flags_add(&execution.flags, FLAG_BACKGROUND);
    if (watch->spec->printed)
        take_printed(watch, &execution, due);
    bool knows_the_tool = watch->tools[0].knows_the_tool || watch->tools[1].knows_the_tool;
    if (knows_the_tool && watch->spec->printed && !watch->spec->printed->len &&
        !program_has_frames(watch->spec->program))
        flags_add(&execution.flags, FLAG_UNREAD);
    if (execution.frames.may_go_unfetched)
        flags_add(&execution.flags, FLAG_UNFETCHED);
    if (execution.stall)
        flags_add(&execution.flags, FLAG_STALLED);
    /* Of a program that failed or was cut off, how it ended is all that there is to say. */
    if (execution.failure) {
        bool has_crashed = !execution.was_stopped && WIFSIGNALED(report->wait_status);
        execution.flags = (struct flags){has_crashed ? FLAG_BIT(FLAG_CRASHED) : 0};
    }
    /* The tracer knows only of ranges, so with other frames what it counts is the whole window. */
    bool is_traced_whole = watch->spec->variables && !watch->spec->program->frame;
    if (execution.frames.kinds && !is_traced_whole) {
        execution.from_ns = execution.frames.from_ns;
        execution.until_ns = execution.frames.until_ns;
    }
    return execution;
}

void execution_clear(struct execution *execution)
{
    g_clear_pointer(&execution->failure, g_free);
    g_clear_pointer(&execution->stall, g_free);
    frames_clear(&execution->frames);
}
