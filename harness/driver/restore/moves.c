/* Every move of a board: into a setting, through a reboot, and home. The journal is written before each. */
#include "restore/control.h"

#include "board/change_log.h"
#include "board/clocks.h"
#include "board/fan.h"
#include "board/nvpmodel.h"
#include "board/put_back.h"
#include "board/readback.h"
#include "board/snapshot.h"
#include "board/thermal.h"
#include "board/tool.h"
#include "board/tuning.h"
#include "restore/boot_unit.h"
#include "util/error.h"
#include "util/interrupt.h"
#include "util/text.h"
#include "util/user.h"

/* Beyond the reboots that a sweep plans, for a mode that has to be asked for twice. */
enum {
    SPARE_BOOTS = 2
};

static struct journal *first_journal(const struct control *control, const char *run, const struct mode *home,
                                     GError **error)
{
    /* A user who rebooted into the next mode by hand gets the board back as it was before the pause. */
    bool is_away = home != control->board->mode;
    if (thermal_is_braking()) {
        error_set(error, EXIT_INCOMPLETE,
                  "the board is throttling, so its own limits cannot be read; let it cool");
        return NULL;
    }
    g_autoptr(Journal) parked = is_away ? journal_load(PARKED_FILE, NULL) : NULL;
    g_autoptr(Journal) journal = journal_new();
    struct user user;
    if (parked && text_equal(parked->run, run) && parked->home_mode == home->id)
        journal->found = g_steal_pointer(&parked->found);
    else
        journal->found = is_away ? dictionary_new() : snapshot_take(control->board->modes, NULL, error);
    /* What an earlier sweep left behind is not how the owner had it. */
    g_autoptr(Journal) stuck = journal->found && !is_away ? control_load_stuck(control) : NULL;
    if (stuck)
        dictionary_merge(journal->found, stuck->found);
    journal->home_mode = home ? home->id : -1;
    text_assign(&journal->run, run);
    text_assign(&journal->program, control->jetmark_path);
    g_autofree char *ids =
        user_behind_sudo(&user) ? g_strdup_printf("%u %u", user.uid, user.gid) : g_strdup("");
    text_assign(&journal->user, ids);
    return journal->found ? g_steal_pointer(&journal) : NULL;
}

bool control_begin(struct control *control, const char *run, const struct mode *home, GError **error)
{
    control->tried_home = false;
    if (control->journal) {
        text_assign(&control->journal->run, run);
        return true;
    }
    g_autoptr(Journal) journal = first_journal(control, run, home, error);
    if (!journal || !journal_save(journal, JOURNAL_FILE, error))
        return false;
    control->journal = g_steal_pointer(&journal);
    control_expect_changes(home == control->board->mode);
    return true;
}

/*
 * A snapshot belongs to the mode that it was taken in, so it is put back before the mode changes. What will
 * not go back is no reason to stop: each setting, and the board in the end, is judged by how it reads.
 */
static void leave_step(struct control *control, GError **refusals)
{
    g_autoptr(Dictionary) left = control->journal->step ? put_back(control->journal->step, refusals) : NULL;
    control->fan_stayed |= left && *dictionary_get(left, FAN_SPEED_FILE);
    g_clear_pointer(&control->journal->step, dictionary_free);
}

static bool begin_step(struct control *control, GError **bars_max, GError **error)
{
    struct journal *journal = control->journal;
    control->tried_home = false;
    return (journal->step = snapshot_take(control->board->modes, bars_max, error)) &&
           journal_save(journal, JOURNAL_FILE, error);
}

/* NVIDIA allows no switch after jetson_clocks, and on Thor one silently undoes the lock. */
static bool ready_for_switch(struct control *control, GError **refusals, GError **error)
{
    struct journal *journal = control->journal;
    tuning_unlock(control->board->mode, refusals);
    if (control->board->mode == control_home(control))
        snapshot_add_hidden_cap(journal->found, control->board->modes);
    g_clear_pointer(&journal->step, dictionary_free);
    return journal_save(journal, JOURNAL_FILE, error);
}

static enum entry enter_mode(struct control *control, const struct mode *mode, GError **refusals,
                             GError **error)
{
    struct board *board = control->board;
    board_refresh(board);
    if (!mode || (mode == board->mode && !board->not_in_force))
        return ENTRY_DONE;
    if (!begin_step(control, NULL, error) || !ready_for_switch(control, refusals, error))
        return ENTRY_BROKEN;
    /* Under a lock, Orin would take the locked rate for the new cap. */
    g_autoptr(Clocks) clocks = clocks_probe();
    if (clocks_emc_overridden(clocks)) {
        error_add(error, "the emc clock stays locked, so the mode cannot be changed; a reboot frees it");
        return ENTRY_REFUSED;
    }
    enum switch_result result = nvpmodel_switch(board->modes, mode, error);
    if (result == SWITCH_NEEDS_REBOOT)
        error_set(error, EXIT_INCOMPLETE,
                  "nvpmodel wants a reboot for %s, which " MODES_CONF
                  " does not foretell; reboot and run again",
                  mode->name);
    board_refresh(board);
    /* Setting the clocks would cover up a switch that did nothing. */
    const struct setting bare = {.mode = mode, .clocking = CLOCKS_FOUND};
    return result == SWITCH_DONE && readback_await(board->modes, &bare, NULL, error) ? ENTRY_DONE
                                                                                     : ENTRY_REFUSED;
}

static enum entry enter_clocks(struct control *control, const struct setting *setting, GError **refusals,
                               GError **error)
{
    const struct dictionary *found = control->journal->found;
    g_autoptr(GError) bars_max = NULL;
    if (!begin_step(control, &bars_max, error))
        return ENTRY_BROKEN;
    if (bars_max && setting->clocking == CLOCKS_MAX) {
        error_add(error, "%s", bars_max->message);
        return ENTRY_REFUSED;
    }
    if (setting->clocking == CLOCKS_FOUND && setting->mode == control_home(control))
        dictionary_free(put_back(found, refusals));
    /* No reading back can tell whether clocks are untouched. */
    if (setting->clocking == CLOCKS_FOUND && *refusals) {
        error_add(error, "the clocks are not as they were found");
        return ENTRY_REFUSED;
    }
    tuning_apply(setting, found, refusals);
    return readback_await(control->board->modes, setting, found, error) ? ENTRY_DONE : ENTRY_REFUSED;
}

enum entry control_enter(struct control *control, const struct setting *setting, GString *gaps,
                         GError **error)
{
    g_autoptr(GError) refusals = NULL;
    change_log("== %s", setting->name);
    leave_step(control, &refusals);
    enum entry entry = enter_mode(control, setting->mode, &refusals, error);
    if (entry == ENTRY_DONE)
        entry = enter_clocks(control, setting, &refusals, error);
    if (entry == ENTRY_DONE)
        readback_list_gaps(setting, control->journal->found, gaps);
    if (refusals && entry == ENTRY_DONE)
        text_append_item(gaps, "; ", "%s", refusals->message);
    else if (refusals)
        error_add(error, "%s", refusals->message);
    change_log("%s", entry == ENTRY_DONE ? "it holds" : (*error)->message);
    return entry;
}

bool control_check(const struct control *control, const struct setting *setting, GError **error)
{
    return readback_setting(control->board->modes, setting, control->journal ? control->journal->found : NULL,
                            error);
}

static enum restore_result switch_home(struct control *control, GError **refusals, GError **error)
{
    struct board *board = control->board;
    const struct mode *home = control_home(control);
    board_refresh(board);
    if (control->journal->home_mode < 0 || (home && home == board->mode))
        return RESTORED;
    if (!home) {
        error_set(error, EXIT_INCOMPLETE,
                  "the board was found in mode %d, which " MODES_CONF " now lacks; mend it",
                  (int)control->journal->home_mode);
        return RESTORE_FAILED;
    }
    /* After an announced reboot that never came, the mode that is named is not the one that gates the GPU. */
    if (mode_needs_reboot(board->mode, home) && !control->journal->reboot_announced)
        return RESTORE_NEEDS_REBOOT;
    /* A full disk must not keep the board from its owner's mode. */
    ready_for_switch(control, refusals, refusals);
    enum switch_result result = nvpmodel_switch(board->modes, home, error);
    board_refresh(board);
    return result == SWITCH_DONE ? RESTORED : result == SWITCH_FAILED ? RESTORE_FAILED : RESTORE_NEEDS_REBOOT;
}

/* The mode is right, so whatever else is wrong lasts only until the next boot. */
static bool close_journal(struct control *control, const struct dictionary *left, bool park, GError **error)
{
    g_autoptr(Journal) journal = g_steal_pointer(&control->journal);
    g_autoptr(GError) trouble = NULL;
    if (park)
        journal_save(journal, PARKED_FILE, &trouble);
    else
        journal_remove(PARKED_FILE, &trouble);
    dictionary_free(journal->found);
    dictionary_merge(journal->found = dictionary_new(), left);
    if (left->keys->len)
        journal_save(journal, STUCK_FILE, &trouble);
    else
        journal_remove(STUCK_FILE, &trouble);
    if (trouble)
        notice("%s", trouble->message);
    g_autofree char *reboot = tool_command(TOOL_REBOOT, "%s", "");
    /* It is not stored as stuck: a later try could stop the fan of a board that has become hot. */
    if (control->fan_stayed)
        error_add(
            error,
            "the fan would not go back to its speed, and stays as it is until the kernel next moves it");
    bool is_as_found = !left->keys->len && !control->fan_stayed;
    if (!is_as_found)
        error_add(error, STUCK_REMEDY "%s", reboot);
    return journal_remove(JOURNAL_FILE, error) && is_as_found;
}

enum restore_result control_restore(struct control *control, bool park, GError **error)
{
    struct journal *journal = control->journal;
    if (!journal)
        return RESTORED;
    control->tried_home = true;
    change_log("== the way back");
    g_autoptr(GError) refusals = NULL;
    bool no_unit = boot_unit_remove(error);
    leave_step(control, &refusals);
    enum restore_result restored = switch_home(control, &refusals, error);
    /* Even under the wrong name, the owner's caps are better than another mode's. */
    g_autoptr(Dictionary) left = restored == RESTORE_NEEDS_REBOOT ? NULL : put_back(journal->found, error);
    /* Those caps can take the named mode out of force, and what is measured next is named by what holds. */
    board_refresh(control->board);
    if (restored == RESTORED && no_unit)
        restored = close_journal(control, left, park, error) ? RESTORED : RESTORE_FAILED;
    else
        journal_save(journal, JOURNAL_FILE, &refusals);
    if (!no_unit)
        restored = RESTORE_FAILED;
    if (refusals)
        notice("on the way back, %s", refusals->message);
    change_log("%s", restored == RESTORED ? "it is as it was found" : "it is not as it was found");
    return restored;
}

bool control_reboot(struct control *control, const struct mode *mode, int reboots_left,
                    const char *const *arguments, const GString *plan, GError **error)
{
    struct journal *journal = control->journal;
    /* The cap is on boots in a row with nobody present; a person who asks again starts a new count. */
    if (!control->just_booted)
        journal->most_boots = journal->boots + reboots_left + SPARE_BOOTS;
    if (journal->boots >= journal->most_boots)
        return fail(
            error, EXIT_INCOMPLETE,
            "the board has booted %d times and has not reached mode %s, so jetmark reboots no more; see "
            "'systemctl status nvpmodel'",
            (int)journal->boots, mode->name);
    g_autoptr(GError) refusals = NULL;
    change_log("== a reboot into %s", mode->name);
    leave_step(control, &refusals);
    if (!begin_step(control, NULL, error) || !boot_unit_install(arguments, plan, error) ||
        !interrupt_check(error)) {
        boot_unit_remove(NULL);
        return false;
    }
    notice("rebooting into mode %s. jetmark carries on by itself; 'journalctl -u jetmark-resume' follows it.",
           mode->name);
    journal->reboot_announced = true;
    if (ready_for_switch(control, &refusals, error) && interrupt_check(error) &&
        nvpmodel_reboot_into(control->board->modes, mode, error))
        return true;
    if (refusals)
        error_add(error, "%s", refusals->message);
    journal->reboot_announced = false;
    journal_save(journal, JOURNAL_FILE, error);
    boot_unit_remove(NULL);
    return false;
}
