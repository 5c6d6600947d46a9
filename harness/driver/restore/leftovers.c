/* What is done and said when a board is not as it was found. */
#include "restore/control.h"

#include "board/put_back.h"
#include "board/remedy.h"
#include "board/sysfs.h"
#include "board/tool.h"
#include "util/error.h"
#include "util/text.h"

char *control_describe_stuck(const struct control *control)
{
    g_autoptr(Journal) stuck = control_load_stuck(control);
    /* Without root, much of the board reads as nothing. */
    g_autofree char *values = !stuck ? NULL
                              : sysfs_may_change()
                                  ? put_back_describe_differences(stuck->found)
                                  : g_strdup("some values would not go back; root can see which");
    g_autofree char *reboot = tool_command(TOOL_REBOOT, "%s", "");
    return values ? g_strconcat(values, "\n" STUCK_REMEDY, reboot, NULL) : NULL;
}

bool control_retry_stuck(const struct control *control, GError **error)
{
    g_autoptr(Journal) stuck = control_load_stuck(control);
    control_expect_changes(false);
    if (stuck)
        dictionary_free(put_back(stuck->found, NULL));
    g_autofree char *left = control_describe_stuck(control);
    return left ? fail(error, EXIT_INCOMPLETE, "%s", left) : journal_remove(STUCK_FILE, error);
}

void control_add_advice(const struct control *control, GError **error)
{
    if (!control->journal)
        return;
    const struct mode *home = control_home(control);
    bool needs_reboot = mode_needs_reboot(control->board->mode, home);
    g_autofree char *command =
        remedy_jetmark(control->jetmark_path, "restore", needs_reboot ? "--allow-reboot" : NULL, NULL);
    if (needs_reboot)
        error_add(error,
                  "The board was found in mode %s, and the way back needs a reboot. To finish the job:\n  %s",
                  home->name, command);
    else
        error_add(error,
                  "The board is NOT as it was found; " STATE_FOLDER "/" JOURNAL_FILE
                  " has the old values, and removing that file gives them up. To finish the job%s:\n  %s",
                  control->tried_home ? ", after a reboot if it fails again" : "", command);
}

bool control_notice_leftovers(struct control *control, const char *resumed, GError **error)
{
    bool is_own = control->journal && text_equal(control->journal->run, resumed);
    g_autofree char *stuck = control_describe_stuck(control);
    if (stuck)
        notice("since an earlier run, %s", stuck);
    if (!control->journal || (is_own && control->just_booted))
        return true;
    if (!is_own)
        notice("the run %s did not put the board back%s", control->journal->run,
               sysfs_may_change() ? "; restoring it first" : "");
    g_autoptr(GError) failure = NULL;
    if (!sysfs_may_change())
        return fail(error, EXIT_INCOMPLETE, "nothing is measured until root has restored the board");
    if (control_restore(control, false, &failure) == RESTORE_NEEDS_REBOOT && !is_own)
        error_add(&failure, "all is restored but the mode");
    /* What cannot be mended must not keep the owner from measuring; the rows are named by what holds. */
    if (failure) {
        control_add_advice(control, &failure);
        notice("%s", failure->message);
    }
    return true;
}

void control_give_up(struct control *control, GError **error)
{
    g_autoptr(GError) failure = NULL;
    /* Bad input changes nothing, unless nobody is there to try again. */
    bool must_try = control->just_booted || (*error)->code != EXIT_BAD_INPUT;
    if (control->journal && must_try && !control->tried_home && sysfs_may_change()) {
        (*error)->code = EXIT_INCOMPLETE;
        if (control_restore(control, false, &failure) == RESTORE_FAILED)
            error_add_advice(error, failure->message);
    }
    control_add_advice(control, error);
}
