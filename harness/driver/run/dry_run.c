#include "run/dry_run.h"

#include "board/sysfs.h"
#include "run/task.h"
#include "util/clock.h"
#include "util/text.h"
#include "util/units.h"

#include <math.h>

/* Guesses for a small Jetson. */
#define WORKER_START_NS (1 * NS_PER_S)
#define REBOOT_NS (120 * NS_PER_S)
enum {
    BYTES_PER_ROW = 170,
    SAMPLE_BYTES_PER_REPEAT = 140000,
    TELEMETRY_BYTES_PER_S = 12000,
    PLOT_BYTES_PER_SETTING = 300000
};

static void add_step(struct table *table, const char *action, const char *what, double duration_ns)
{
    table_number(table, table_row_count(table) + 1);
    table_text(table, action);
    table_text(table, what);
    table_seconds(table, duration_ns > 0 ? ceil(duration_ns / NS_PER_S) : NAN);
}

static double estimate_setting_ns(const struct route *route, const struct request *request)
{
    const struct config *config = request->config;
    double repeat_ns = route_repeat_ns(request) + WORKER_START_NS;
    int64_t entry_ns = config->idle_ns;
    /* Cooling is guessed to take half of its limit. */
    if (route->changes_board)
        entry_ns += config->probe_ns + config->cool_ns / 2;
    return repeat_ns * (double)config->repeats + (double)entry_ns;
}

static double estimate_setting_bytes(const struct request *request, double setting_ns)
{
    double repeat_bytes = (double)route_row_count(request) * BYTES_PER_ROW;
    if (request->plan->needs_gpu)
        repeat_bytes += SAMPLE_BYTES_PER_REPEAT;
    double telemetry_bytes = setting_ns / NS_PER_S * TELEMETRY_BYTES_PER_S;
    return repeat_bytes * (double)request->config->repeats + telemetry_bytes + PLOT_BYTES_PER_SETTING;
}

struct estimate {
    double setting_ns; /* of each setting of the route */
    double search_ns;  /* of all that a search may add */
};

static void describe_steps(const struct route *route, const struct request *request, struct estimate estimate,
                           struct document *document)
{
    const char *columns =
        document->format == FORMAT_JSON ? "step,action,setting,about_s" : ">step,action,setting,>about";
    struct table *table = document_table(document, columns);
    const struct mode *here = request->control->board->mode;
    for (guint i = 0; i < route->settings->len; i++) {
        const struct setting *setting = &g_array_index(route->settings, struct setting, i);
        if (mode_needs_reboot(here, setting->mode))
            add_step(table, "reboot", setting->mode->name, REBOOT_NS);
        add_step(table, "measure", setting->name, estimate.setting_ns);
        here = setting->mode;
    }
    if (route->chosen_steps)
        add_step(table, "search", "the most promising clocks, and then the best again", estimate.search_ns);
    if (mode_needs_reboot(here, route->home))
        add_step(table, "reboot", route->home->name, REBOOT_NS);
    if (route->changes_board)
        add_step(table, "restore", route->home ? route->home->name : "", 0);
}

static void describe_totals(const struct route *route, const struct request *request,
                            struct estimate estimate, struct document *document)
{
    guint setting_count = route->settings->len;
    guint case_count = request->plan->cases->len;
    if (request->program)
        case_count++;
    int repeats = (int)request->config->repeats;
    int64_t measuring_ns = (int64_t)(setting_count * estimate.setting_ns + estimate.search_ns);
    int64_t total_ns = measuring_ns + route->reboots * REBOOT_NS;
    double disk_bytes = setting_count * estimate_setting_bytes(request, estimate.setting_ns);
    document_text(
        document,
        "%u setting%s of %u case%s and %d repeat%s, and %d reboot%s: about %s and %.0f MiB of disk.",
        setting_count, text_plural(setting_count), case_count, text_plural(case_count), repeats,
        text_plural(repeats), route->reboots, text_plural(route->reboots), time_left_text(total_ns).text,
        ceil(disk_bytes / (double)MIB));
}

static void describe_caveats(const struct route *route, const struct request *request,
                             struct document *document)
{
    const struct config *config = request->config;
    if (request->program && !request->program->duration_ns)
        document_text(document,
                      "That leaves out the program's own time, at least two executions in each repeat.");
    if (route->chosen_steps)
        document_text(document, "That includes the search, with at most %s settings.",
                      facts_get(request_record(request)->run->facts, FACT_GOAL_BUDGET));
    if (config->precision > 0)
        document_text(document, "Cases that are not within %g%% by then get up to %d repeats.",
                      config->precision * 100, config_most_repeats(config));
    if (route->reboots && !request->allow_reboot)
        document_text(document, "Without --allow-reboot the run pauses at the first reboot.");
    if (route->changes_board && !sysfs_may_change())
        document_text(document, "The run needs root.");
}

void dry_run_describe(const struct route *route, const struct request *request, struct document *document)
{
    struct estimate estimate = {.setting_ns = estimate_setting_ns(route, request)};
    double step_ns = estimate.setting_ns / (double)request->config->repeats;
    estimate.search_ns = step_ns * route->chosen_steps;
    describe_steps(route, request, estimate, document);
    describe_totals(route, request, estimate, document);
    describe_caveats(route, request, document);
    document_text(document, "Nothing was changed.");
}
