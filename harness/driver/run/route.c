#include "run/route.h"

#include "board/remedy.h"
#include "board/sysfs.h"
#include "board/tool.h"
#include "plan/settings.h"
#include "program/profile.h"
#include "restore/boot_unit.h"
#include "run/pipeline_rows.h"
#include "run/task.h"
#include "store/finished.h"
#include "util/bounds.h"
#include "util/error.h"
#include "util/text.h"

#include <sys/statvfs.h>

guint route_row_count(const struct request *request)
{
    guint count = 0;
    for (guint s = 0; s < request->subjects->len; s++) {
        const struct subject *subject = request->subjects->pdata[s];
        g_autoptr(GPtrArray) tasks = subject->tasks(subject, "", 1, NULL);
        for (guint i = 0; i < tasks->len; i++)
            count += ((const struct task *)tasks->pdata[i])->rows->len;
    }
    return count;
}

static bool check_row_limit(const struct request *request, guint setting_count, GError **error)
{
    guint kernel_rows = request->program ? PROFILE_MOST_ROWS + PIPELINE_MOST_ROWS : 0;
    int64_t rows_per_repeat = route_row_count(request) + kernel_rows;
    int64_t rows = rows_per_repeat * config_most_repeats(request->config) * setting_count;
    if (rows > LIMIT_PLAN_ROWS)
        return fail(error, EXIT_BAD_INPUT,
                    "the plan has %" G_GINT64_FORMAT
                    " rows and the limit is %d; ask for fewer cases, settings or repeats",
                    rows, LIMIT_PLAN_ROWS);
    return true;
}

/* Without a GPU, a plan goes on with its other cases if it has some, and the GPU was not insisted on. */
static bool check_gpu(const struct request *request, GError **error)
{
    const struct plan *plan = request->plan;
    const char *no_gpu = request->machine->no_gpu;
    bool is_dry_under_sysroot = request->is_dry && sysfs_root();
    if (!plan->needs_gpu || !no_gpu || is_dry_under_sysroot)
        return true;
    bool insists_on_gpu = plan->gpu_named || text_equal(request->config->gpu, "required");
    bool has_other_work = plan->has_host_cases || request->program;
    /* On a Jetson a missing GPU is a fault that should be mended. */
    bool is_real_jetson = request->control->board->is_jetson && !sysfs_root();
    if (insists_on_gpu || !has_other_work || is_real_jetson)
        return fail(error, EXIT_INCOMPLETE, "no GPU to measure: %s. 'jetmark run host' needs none", no_gpu);
    notice("no GPU: %s.\nOnly the cases that need none are measured.", no_gpu);
    return true;
}

static bool check_plan(const struct request *request, guint setting_count, GError **error)
{
    const struct plan *plan = request->plan;
    if (!plan->cases->len && !plan->needs_gpu && !request->program)
        return fail(error, EXIT_BAD_INPUT,
                    "%s names no benchmark; add a section for one that 'jetmark list' shows, or give a "
                    "program after --",
                    request->config->path);
    return check_row_limit(request, setting_count, error) && check_gpu(request, error);
}

/* A run that paused for a reboot is resumed in another mode than it began in, so its facts name its home. */
static const struct mode *home_of(const struct request *request, const struct facts *stored)
{
    const struct control *control = request->control;
    const struct board *board = control->board;
    const char *stored_name = stored ? facts_get(stored, FACT_RETURN_TO_MODE) : "";
    if (*stored_name && !control->journal && board->modes) {
        const struct mode *stored_home = modes_find(board->modes, stored_name, NULL);
        if (mode_needs_reboot(board->mode, stored_home))
            return stored_home;
    }
    return control_home(control);
}

static guint count_steps_left(const struct request *request, const char *setting)
{
    guint count = 0;
    for (guint i = 0; i < request->subjects->len; i++) {
        const struct subject *subject = request->subjects->pdata[i];
        for (int repeat = 1; repeat <= request->config->repeats; repeat++)
            if (!finished_has(subject->record->finished, setting, subject->name, repeat))
                count++;
    }
    return count;
}

static bool read_finished(const struct request *request, struct record *record, GError **error)
{
    /* Between the reboots of one sweep, going back to a setting that failed would never end. */
    bool retry = !request->control->just_booted && !facts_has(record->run->facts, FACT_RETURN_TO_MODE);
    GHashTable *finished = finished_read(record->folder, retry, route_row_count(request), error);
    if (!finished)
        return false;
    g_hash_table_unref(record->finished);
    record->finished = finished;
    return true;
}

struct route *route_make(const struct request *request, GError **error)
{
    const struct board *board = request->control->board;
    struct record *record = request_record(request);
    const struct facts *stored = record->is_resumed ? record->run->facts : NULL;
    const struct mode *home = home_of(request, stored);
    /* A board may list other steps in another mode, so a resumed run keeps those that it began with. */
    g_autoptr(GArray) all = settings_plan(request->config, board, home, stored, error);
    if (!all || !check_plan(request, all->len, error))
        return NULL;
    if (stored && !read_finished(request, record, error))
        return NULL;
    g_autoptr(Route) route = g_new(struct route, 1);
    *route = (struct route){.settings = g_array_new(FALSE, FALSE, sizeof(struct setting)),
                            .changes_board = settings_change_board(request->config),
                            .home = home};
    GString *names = g_string_new(NULL);
    for (guint i = 0; i < all->len; i++) {
        const struct setting *setting = &g_array_index(all, struct setting, i);
        text_append_item(names, " ", "%s", setting->name);
        guint steps_left = count_steps_left(request, setting->name);
        route->steps_left += steps_left;
        /* With a precision, a setting that needs no reboot may have more to do than its repeats. */
        bool may_need_more = request->config->precision > 0 && !mode_needs_reboot(board->mode, setting->mode);
        if (steps_left || may_need_more)
            g_array_append_vals(route->settings, setting, 1);
    }
    route->all_names = g_string_free(names, FALSE);
    if (route->changes_board)
        route->reboots = settings_route(route->settings, board->mode, home);
    return g_steal_pointer(&route);
}

void route_free(struct route *route)
{
    g_array_unref(route->settings);
    g_free(route->all_names);
    g_free(route);
}

static bool is_read_only(void)
{
    g_autofree char *sys = sysfs_path("/sys");
    struct statvfs system;
    return statvfs(sys, &system) == 0 && (system.f_flag & ST_RDONLY);
}

/* Whether the board has the programs that its settings are applied with. */
static bool check_tools(const struct route *route, const struct board *board, GError **error)
{
    for (guint i = 0; i < route->settings->len; i++) {
        const struct setting *setting = &g_array_index(route->settings, struct setting, i);
        if (setting->mode != board->mode && !tool_check(TOOL_NVPMODEL, error))
            return false;
        if (setting->clocking == CLOCKS_MAX && !tool_check(TOOL_JETSON_CLOCKS, error))
            return false;
    }
    return true;
}

bool route_check_means(const struct route *route, const struct request *request, GError **error)
{
    if (!route->changes_board)
        return true;
    if (is_read_only())
        return fail(error, EXIT_INCOMPLETE, "/sys is read-only here; nothing was changed. %s",
                    remedy_confinement() ? "Sweep on the host, or leave out --modes and --clocks"
                                         : "Leave out --modes and --clocks");
    if (!sysfs_may_change())
        return fail(error, EXIT_INCOMPLETE,
                    "changing modes or clocks needs root; nothing was changed. Run:\n  %s",
                    request->sudo_retry_line);
    bool reboots_by_itself = route->reboots && request->allow_reboot;
    if (reboots_by_itself && !boot_unit_check(request->output, error))
        return false;
    return check_tools(route, request->control->board, error);
}

double route_repeat_ns(const struct request *request)
{
    double total_ns = 0;
    for (guint s = 0; s < request->subjects->len; s++) {
        const struct subject *subject = request->subjects->pdata[s];
        g_autoptr(GPtrArray) tasks = subject->tasks(subject, "", 1, NULL);
        for (guint i = 0; i < tasks->len; i++)
            total_ns += task_estimate_ns(tasks->pdata[i]);
    }
    return total_ns;
}

double route_total_ns(const struct route *route, const struct request *request)
{
    guint step_count = route->steps_left + route->chosen_steps;
    guint steps_per_repeat = MAX(request->subjects->len, 1);
    return route_repeat_ns(request) * step_count / steps_per_repeat;
}

char *route_distant_modes(const struct route *route, const struct request *request)
{
    GString *names = g_string_new(NULL);
    const struct mode *last = NULL;
    for (guint i = 0; i < route->settings->len; i++) {
        const struct mode *mode = g_array_index(route->settings, struct setting, i).mode;
        if (mode != last && mode_needs_reboot(request->control->board->mode, mode))
            text_append_item(names, ", ", "%s", mode->name);
        last = mode;
    }
    return g_string_free(names, FALSE);
}
