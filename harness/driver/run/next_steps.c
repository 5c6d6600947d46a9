#include "run/next_steps.h"

#include "board/clocks.h"
#include "board/remedy.h"
#include "board/sysfs.h"
#include "board/tool.h"
#include "restore/boot_unit.h"
#include "run/record.h"
#include "util/shell.h"

#include <string.h>

/* `option` may be NULL. */
static char *resume_command(const struct request *request, const char *option)
{
    g_autofree char *run = record_identity(request->output);
    /* The command ends at its first NULL, so the options that are given come first. */
    const char *options[2] = {NULL, NULL};
    size_t option_count = 0;
    if (option)
        options[option_count++] = option;
    if (request->allow_busy)
        options[option_count] = "--allow-busy";
    g_autofree char *command = remedy_jetmark(request->control->jetmark_path, request->verb, "--resume", run,
                                              options[0], options[1], NULL);
    g_autofree char *program = request->program ? program_options(request->program) : NULL;
    return g_strconcat(command, program, NULL);
}

/* The commands that take the board into a mode by hand. */
struct manual_steps {
    /* A plain reboot, since a locked memory clock may forbid a switch; NULL if it is not locked. */
    const char *restart;
    const char *nvpmodel;
    const char *resume;
};

/*
 * Several lines cannot be pasted at once, since nvpmodel would take the second for its answer. So one line
 * does what is due, before the boot and after it. It names the folder because a login does not start there,
 * and the program's arguments may be relative paths. `nvpmodel -q` prints the mode's id on a line of its own:
 *
 *     if nvpmodel -q | grep -qx 2; then cd FOLDER && RESUME; else echo YES | nvpmodel -m 2; fi
 */
static void add_one_command(GString *text, const struct mode *mode, const struct manual_steps *steps)
{
    g_autofree char *query = tool_command(TOOL_NVPMODEL, "-q");
    g_autofree char *folder = g_get_current_dir();
    g_autoptr(GString) enter = g_string_new("cd");
    shell_append(enter, folder);
    g_string_append_printf(text,
                           "This command reboots the board. Give it again after %s boot, and it goes on:\n",
                           steps->restart ? "each" : "the");
    g_string_append_printf(text, "  if %s | grep -qx %d; then %s && %s; else echo YES | %s", query, mode->id,
                           enter->str, steps->resume, steps->nvpmodel);
    if (steps->restart)
        g_string_append_printf(text, " || %s", steps->restart);
    g_string_append(text, "; fi");
}

static void add_separate_commands(GString *text, const struct manual_steps *steps)
{
    g_string_append(text, "To take this step yourself, answer YES and resume after the boot:\n");
    if (steps->restart)
        g_string_append_printf(text, "  %s    # first, since locked clocks may forbid a switch\n",
                               steps->restart);
    g_string_append_printf(text, "  %s\n  %s", steps->nvpmodel, steps->resume);
}

char *next_steps_past_reboot(const struct request *request, const struct mode *mode, bool going_home)
{
    g_autofree char *unattended = resume_command(request, "--allow-reboot");
    g_autofree char *resume = resume_command(request, NULL);
    g_autofree char *nvpmodel = tool_command(TOOL_NVPMODEL, "-m %d", mode->id);
    g_autofree char *restart = tool_command(TOOL_REBOOT, "%s", "");
    g_autoptr(Clocks) clocks = clocks_probe();
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s mode %s needs a reboot. ", going_home ? "The way back to" : "Going on to",
                    mode->name);
    /* A user's program is never started unattended. */
    bool can_resume_at_boot = !request->program && boot_unit_check(request->output, NULL);
    if (can_resume_at_boot)
        g_string_append_printf(text, "To let jetmark do the rest:\n  %s\n", unattended);
    bool must_be_moved = boot_erases(request->output);
    if (must_be_moved)
        g_string_append_printf(text, "A boot erases %s: move it to a disk first, and name it there below.\n",
                               request->output);
    struct manual_steps steps = {
        .restart = clocks_emc_locked(clocks) ? restart : NULL, .nvpmodel = nvpmodel, .resume = resume};
    /* From a container or a snap, nvpmodel is typed elsewhere; and a run that has to be moved gets another
     * name. */
    if (request->program && remedy_confinement() == CONFINED_NOT && !must_be_moved)
        add_one_command(text, mode, &steps);
    else
        add_separate_commands(text, &steps);
    return g_string_free(text, FALSE);
}

char *next_steps_after_error(const struct request *request)
{
    g_autofree char *with_sudo = resume_command(request, NULL);
    /* Every such command begins with remedy_sudo(). */
    const char *without_sudo = with_sudo + strlen(remedy_sudo());
    /* The rest is to be measured with the same rights as the repeats so far. On a Jetson those show in what
     * it may change; elsewhere only sudo's variable tells. */
    bool had_root = request->control->board->is_jetson ? sysfs_may_change() : g_getenv("SUDO_UID") != NULL;
    return g_strdup_printf("Finished repeats are kept. To measure the rest:\n  %s",
                           had_root ? with_sudo : without_sudo);
}
