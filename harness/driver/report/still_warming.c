#include "report/still_warming.h"

#include "analysis/heat.h"
#include "plan/config.h"
#include "util/shell.h"
#include "util/text.h"

#include <math.h>
#include <string.h>

static void add_option(GString *command, const char *option, const char *value)
{
    if (text_empty(value))
        return;
    shell_append(command, option);
    shell_append(command, value);
}

static void add_time_option(GString *command, const char *option, int64_t time_ns)
{
    if (time_ns)
        add_option(command, option, duration_text(time_ns).text);
}

/* Those that say what the program's speed is. */
static void add_program_options(GString *command, const struct config *config)
{
    add_option(command, "--frame", config->frame);
    add_option(command, "--frame-line", config->frame_line);
    if (text_equal(config->find_frames, "yes"))
        shell_append(command, "--find-frames");
    g_auto(GStrv) stages = text_split(config->stages, ",");
    for (char **stage = stages; *stage; stage++)
        add_option(command, "--stage", *stage);
    for (guint i = 0; i < config->metrics->len; i++)
        add_option(command, "--metric", config->metrics->pdata[i]);
    add_option(command, "--ready", config->ready);
    add_time_option(command, "--skip", config->skip_ns);
    add_time_option(command, "--max-pause", config->max_pause_ns);
}

static char *soak_command(const struct result *result)
{
    const struct run *run = result->run;
    GString *command = g_string_new("sudo jetmark run soak");
    const char *clocks = strchr(result->setting, '/');
    if (clocks) {
        add_option(command, "--modes", result->mode);
        add_option(command, "--clocks", clocks + 1);
    }
    if (!facts_has(run->facts, FACT_PROGRAM))
        return g_string_free(command, FALSE);
    g_autofree char *path = g_build_filename(run->path, "config.ini", NULL);
    g_autoptr(Config) config = config_load(path, NULL);
    if (config)
        add_program_options(command, config);
    if (facts_has(run->facts, FACT_PROGRAM_SERVICES))
        add_option(command, "--service", "NAME");
    const char *arguments = facts_get(run->facts, FACT_PROGRAM_ARGUMENTS);
    g_string_append_printf(command, " -- %s", *arguments ? arguments : "PROGRAM");
    return g_string_free(command, FALSE);
}

void still_warming_report(struct document *document, const struct result *result)
{
    if (facts_is_yes(result->run->facts, FACT_PROGRAM_SOAKED))
        return;
    g_autoptr(GPtrArray) courses = courses_load(result->run);
    for (guint i = 0; i < courses->len; i++) {
        const struct course *course = courses->pdata[i];
        double rise_c = course->setting == result->setting ? heat_still_rising_c(course) : NAN;
        if (isnan(rise_c))
            continue;
        g_autofree char *command = soak_command(result);
        document_text(document,
                      "The board was still warming in %s, by %.0f °C while it was measured. To see whether "
                      "it holds in its enclosure:",
                      result->setting, rise_c);
        document_code(document, command);
    }
}
