#include "board/idle_states.h"

#include "board/clocks.h"
#include "board/sysfs.h"
#include "util/error.h"
#include "util/text.h"

#include <string.h>

#define STATES CPU_FOLDER "/cpu[0-9]*/cpuidle/state*/disable"

/* Of the core's folder in the path of one of its states; 0 for any other path. */
static int core_length(const char *path)
{
    const char *states = strstr(path, "/cpuidle/");
    return states ? (int)(states - path) : 0;
}

static bool core_had_a_state_on(const struct dictionary *found, const char *path)
{
    for (guint i = 0; i < found->keys->len; i++) {
        const char *other = found->keys->pdata[i];
        if (core_length(other) == core_length(path) && strncmp(other, path, (size_t)core_length(path)) == 0 &&
            text_equal(dictionary_get(found, other), "0"))
            return true;
    }
    return false;
}

static bool was_off(const struct dictionary *found, const char *path, bool by_owner)
{
    return core_length(path) && text_equal(dictionary_get(found, path), "1") &&
           core_had_a_state_on(found, path) == by_owner;
}

static bool any_was_off(const struct dictionary *found, bool by_owner)
{
    for (guint i = 0; i < found->keys->len; i++)
        if (was_off(found, found->keys->pdata[i], by_owner))
            return true;
    return false;
}

bool idle_states_has_owners_choice(const struct dictionary *found)
{
    return any_was_off(found, true);
}

bool idle_states_were_locked(const struct dictionary *found)
{
    return any_was_off(found, false);
}

void idle_states_allow(const struct dictionary *found, GError **error)
{
    g_autoptr(GPtrArray) paths = sysfs_glob(STATES);
    for (guint i = 0; i < paths->len; i++)
        if (!was_off(found, paths->pdata[i], true))
            sysfs_set(paths->pdata[i], "0", error);
}

bool idle_states_check(bool all_off, const struct dictionary *found, GError **error)
{
    g_autoptr(GPtrArray) paths = sysfs_glob(STATES);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        bool is_wrong = sysfs_number("%s", path) == !all_off && (all_off || !was_off(found, path, true));
        if (is_wrong && sysfs_number("%.*s/online", core_length(path), path) != 0)
            return fail(error, EXIT_INCOMPLETE, "an idle state stays %s (%s)", all_off ? "on" : "off", path);
    }
    return true;
}
