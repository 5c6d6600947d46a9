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

static double disk_bytes(const struct request *request, double setting_ns)
{
    double repeat_bytes = (double)route_row_count(request) * BYTES_PER_ROW +
                          (request->plan->needs_gpu ? SAMPLE_BYTES_PER_REPEAT : 0);
    return repeat_bytes * (double)request->config->repeats + setting_ns / NS_PER_S * TELEMETRY_BYTES_PER_S +
           PLOT_BYTES_PER_SETTING;
}

void dry_run_describe(const struct route *route, const struct request *request, struct document *document)
{
    const struct config *config = request->config;
    const struct mode *here = request->control->board->mode;
    double setting_ns =
        (route_repeat_ns(request) + WORKER_START_NS) * (double)config->repeats +
        (double)(config->idle_ns + (route->changes_board ? config->probe_ns + config->cool_ns / 2 : 0));
    struct table *table =
        document_table(document, document->format == FORMAT_JSON ? "step,action,setting,about_s"
                                                                 : ">step,action,setting,>about");
    for (guint i = 0; i < route->settings->len; i++) {
        const struct setting *setting = &g_array_index(route->settings, struct setting, i);
        if (mode_needs_reboot(here, setting->mode))
            add_step(table, "reboot", setting->mode->name, REBOOT_NS);
        add_step(table, "measure", setting->name, setting_ns);
        here = setting->mode;
    }
    double search_ns = setting_ns / (double)config->repeats * route->chosen_steps;
    if (route->chosen_steps)
        add_step(table, "search", "the most promising clocks, and then the best again", search_ns);
    if (mode_needs_reboot(here, route->home))
        add_step(table, "reboot", route->home->name, REBOOT_NS);
    if (route->changes_board)
        add_step(table, "restore", route->home ? route->home->name : "", 0);

    guint count = route->settings->len;
    guint case_count = request->plan->cases->len + (request->program != NULL);
    document_text(
        document,
        "%u setting%s of %u case%s and %d repeat%s, and %d reboot%s: about %s and %.0f MiB of disk.", count,
        text_plural(count), case_count, text_plural(case_count), (int)config->repeats,
        text_plural((double)config->repeats), route->reboots, text_plural(route->reboots),
        time_left_text((int64_t)(count * setting_ns + search_ns) + route->reboots * REBOOT_NS).text,
        ceil(count * disk_bytes(request, setting_ns) / (double)MIB));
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
    document_text(document, "Nothing was changed.");
}
