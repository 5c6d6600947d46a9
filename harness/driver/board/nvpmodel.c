#include "board/nvpmodel.h"

#include "board/clocks.h"
#include "board/remedy.h"
#include "board/sysfs.h"
#include "board/tool.h"
#include "util/error.h"
#include "util/text.h"
#include "util/units.h"

#include <string.h>

int nvpmodel_parse_query(const char *output)
{
    /* Warnings may come before and after, so the line is searched for. */
    g_auto(GStrv) lines = text_split(strstr(output, "NV Power Mode:"), "\n");
    int64_t id;
    return lines[0] && lines[1] && parse_integer(lines[1], 0, G_MAXINT, &id) ? (int)id : -1;
}

bool nvpmodel_asks_to_reboot(const char *output)
{
    return strstr(output, "Reboot required") || strstr(output, "REBOOT NOW");
}

/* Which stream carries nvpmodel's messages differs, so both are read. */
static char *all_output(const struct process_result *result)
{
    return g_strconcat(result->output->str, "\n", result->errors->str, NULL);
}

const struct mode *nvpmodel_current(const GPtrArray *modes)
{
    if (!modes)
        return NULL;
    g_autofree char *status = sysfs_text("/var/lib/nvpmodel/status");
    g_auto(GStrv) words = text_split(status, ": \n");
    int64_t id;
    if (text_equal(words[0], "pmode") && words[1] &&
        g_ascii_string_to_signed(words[1], 10, 0, 9999, &id, NULL))
        return modes_by_id(modes, id);
    g_autoptr(ProcessResult) result = tool_run((const char *[]){TOOL_NVPMODEL, "-q", NULL}, NULL, NULL);
    g_autofree char *output = result ? all_output(result) : NULL;
    return output ? modes_by_id(modes, nvpmodel_parse_query(output)) : NULL;
}

char *nvpmodel_advice(const struct mode *mode)
{
    g_autoptr(Clocks) clocks = clocks_probe();
    g_autofree char *command = tool_command(TOOL_NVPMODEL, "-m %d", mode->id);
    return g_strconcat(remedy_before_switch(remedy_setting_is_deployed(), clocks_emc_overridden(clocks)),
                       command, NULL);
}

static struct process_result *ask_for(const struct mode *mode, const char *answer, GError **error)
{
    return tool_run((const char *[]){TOOL_NVPMODEL, "-m", number_text(mode->id).text, NULL}, answer, error);
}

static bool explain(const struct mode *mode, const struct process_result *result, GError **error)
{
    g_autofree char *output = all_output(result);
    const char *complaint = strstr(output, "NVPM ERROR");
    g_autofree char *cause = complaint ? g_strndup(complaint, strcspn(complaint, "\n"))
                             : process_succeeded(result)
                                 ? g_strdup("it reports success but names another mode")
                                 : process_describe_end(result);
    g_autofree char *command = tool_command(TOOL_NVPMODEL, "--verbose -m %d", mode->id);
    error_add(error, "nvpmodel did not switch to %s (%s); this shows the line that it fails at: %s",
              mode->name, cause, command);
    return false;
}

enum switch_result nvpmodel_switch(const GPtrArray *modes, const struct mode *mode, GError **error)
{
    g_autoptr(ProcessResult) result = ask_for(mode, NULL, error);
    if (!result)
        return SWITCH_FAILED;
    g_autofree char *output = all_output(result);
    if (nvpmodel_asks_to_reboot(output))
        return SWITCH_NEEDS_REBOOT;
    if (process_succeeded(result) && !strstr(output, "NVPM ERROR") && nvpmodel_current(modes) == mode)
        return SWITCH_DONE;
    explain(mode, result, error);
    return SWITCH_FAILED;
}

bool nvpmodel_reboot_into(const GPtrArray *modes, const struct mode *mode, GError **error)
{
    /* --force would do the same, but older releases lack it. The shutdown may kill nvpmodel before it exits.
     */
    g_autoptr(ProcessResult) result = ask_for(mode, "YES\n", error);
    if (!result)
        return false;
    if (result->end == PROCESS_TIMED_OUT || nvpmodel_current(modes) != mode)
        return explain(mode, result, error);
    /* Until the GPU has been used, nvpmodel switches without asking; the unit is waiting for a boot all the
     * same. */
    g_autofree char *output = all_output(result);
    return nvpmodel_asks_to_reboot(output) || !process_succeeded(result) ||
           tool_must((const char *[]){TOOL_REBOOT, NULL}, error);
}
