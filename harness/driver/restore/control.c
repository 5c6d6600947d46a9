/* Taking charge of a board, and letting go of it. */
#include "restore/control.h"

#include "board/change_log.h"
#include "board/sysfs.h"
#include "board/tool.h"
#include "restore/boot_unit.h"
#include "util/clock.h"
#include "util/error.h"
#include "util/interrupt.h"
#include "util/paths.h"
#include "util/text.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

/* The lock is on a folder that every user can open, so that it also holds between root and anyone else. */
bool control_lock(struct control *control, int64_t patience_ns, GError **error)
{
    if (control->lock_fd < 0)
        control->lock_fd = open(sysfs_root() ? sysfs_root() : "/sys", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    int64_t end_ns = clock_now_ns() + patience_ns;
    do {
        if (flock(control->lock_fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) {
            tool_share_lock(control->lock_fd);
            return true;
        }
    } while (clock_now_ns() < end_ns && interrupt_sleep(100 * NS_PER_MS, NULL));
    close(control->lock_fd);
    control->lock_fd = -1;
    return fail(error, EXIT_INCOMPLETE,
                "another jetmark is using this board, or a program that one started; wait for it, or find it "
                "with: pgrep -a 'jetmark|nvpmodel|jetson_clocks'");
}

void control_expect_changes(bool new_log)
{
    g_autoptr(Folder) state = journal_folder(NULL);
    if (state && new_log)
        folder_remove(state, CHANGE_LOG_FILE, NULL);
    change_log_use(state ? folder_open_for_append(state, CHANGE_LOG_FILE, NULL) : -1);
    /* A restore that crashes would otherwise do so for ever. */
    if (!g_getenv(CRASHED_VARIABLE))
        interrupt_after_crash(
            (const char *[]){"jetmark", "restore", sysfs_root() ? "--sysroot" : NULL, sysfs_root(), NULL});
}

/* What systemd starts has no sudo behind it, but its results still belong to the user who asked. */
static void adopt_user(const struct journal *journal)
{
    g_auto(GStrv) ids = text_split(journal->user, " ");
    if (!ids[0] || !ids[1])
        return;
    g_setenv("SUDO_UID", ids[0], FALSE);
    g_setenv("SUDO_GID", ids[1], FALSE);
}

/* The unit goes whatever else fails: with no unit, nothing can reboot again unasked. */
static bool read_journal(struct control *control, GError **error)
{
    g_autoptr(GError) damage = NULL;
    struct journal *journal = control->journal = journal_load(JOURNAL_FILE, &damage);
    bool ok = !damage || fail(error, EXIT_INCOMPLETE, "%s", damage->message);
    if (!sysfs_may_change())
        return ok;
    if (journal)
        control_expect_changes(false);
    if (journal && journal_is_from_earlier_boot(journal)) {
        control->just_booted = journal->reboot_announced;
        journal->boots += journal->reboot_announced;
        journal->reboot_announced = false;
        g_clear_pointer(&journal->step, dictionary_free);
        ok = journal_save(journal, JOURNAL_FILE, error);
    }
    if (journal && control->just_booted) {
        adopt_user(journal);
        text_assign(&control->jetmark_path, journal->program);
    }
    return boot_unit_remove(error) && ok;
}

struct control *control_look(void)
{
    struct control *control = g_new(struct control, 1);
    *control = (struct control){.board = board_probe(), .lock_fd = -1, .jetmark_path = paths_self()};
    return control;
}

struct control *control_take(int64_t patience_ns, GError **error)
{
    g_autoptr(Control) control = control_look();
    bool has_state = control->board->is_jetson || sysfs_root();
    if (!has_state)
        return g_steal_pointer(&control);
    if (control_lock(control, patience_ns, error)) {
        /* Whoever held the lock may just have restored another mode. */
        board_refresh(control->board);
        return read_journal(control, error) ? g_steal_pointer(&control) : NULL;
    }
    /* A unit that was turned away must not fire on some later boot. */
    if (strstr(control->jetmark_path, STATE_FOLDER))
        boot_unit_remove(NULL);
    return NULL;
}

void control_release(struct control *control)
{
    if (control->lock_fd >= 0 && sysfs_may_change() && !sysfs_exists(STATE_FOLDER "/" JOURNAL_FILE))
        boot_unit_remove_copy();
    interrupt_after_crash(NULL);
    change_log_use(-1);
    /* Closing alone would leave the lock with any daemon that one of the board's programs started. */
    if (control->lock_fd >= 0) {
        flock(control->lock_fd, LOCK_UN);
        close(control->lock_fd);
        tool_share_lock(-1);
    }
    board_free(control->board);
    journal_free(control->journal);
    g_free(control->jetmark_path);
    g_free(control);
}

const struct mode *control_home(const struct control *control)
{
    return control->journal ? modes_by_id(control->board->modes, control->journal->home_mode)
                            : control->board->mode;
}

struct journal *control_load_stuck(const struct control *control)
{
    g_autoptr(Journal) stuck = journal_load(STUCK_FILE, NULL);
    if (!stuck || journal_is_from_earlier_boot(stuck))
        return NULL;
    /* A mode that the owner has chosen since has cores and limits of its own. */
    const struct mode *mode = control->board->mode;
    for (guint i = stuck->found->keys->len; mode && mode->id != stuck->home_mode && i-- > 0;) {
        g_autofree char *path = g_strdup(stuck->found->keys->pdata[i]);
        if (g_regex_match_simple("(_freq|/online|rate)$|_cap/", path, 0, 0))
            dictionary_remove(stuck->found, path);
    }
    return g_steal_pointer(&stuck);
}
