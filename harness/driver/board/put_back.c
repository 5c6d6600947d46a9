#include "board/put_back.h"

#include "board/fan.h"
#include "board/persistence.h"
#include "board/snapshot.h"
#include "board/sysfs.h"
#include "board/thermal.h"
#include "util/clock.h"
#include "util/error.h"
#include "util/text.h"

#include <string.h>

/* One file may have to wait for another, and a hotplug makes cpufreq refuse for a moment. */
#define PAUSE_NS (20 * NS_PER_MS)
enum {
    PASSES = 5
};

/* Values that the board moves by itself while a switch beside them says so. */
static const struct {
    const char *value;
    const char *selector;
    const char *automatic;
} STEERED[] = {
    {"rate", "mrq_rate_locked", "0"}, {"clk_rate", "clk_state", "0"}, {"target_pwm", "temp_control", "1"}};

struct entry {
    const char *path;
    const char *value;
    bool due;
    bool is_lost;    /* it did not go back before the board took it over */
    GError *refusal; /* of the last write */
};

static char *beside(const char *path, const char *name)
{
    return g_strdup_printf("%.*s/%s", (int)(strrchr(path, '/') - path), path, name);
}

static bool differs(const struct dictionary *snapshot, const char *path)
{
    g_autofree char *now = snapshot_read(path);
    return !text_equal(now, dictionary_get(snapshot, path));
}

static bool reads_lower(const struct dictionary *snapshot, const char *path)
{
    int64_t now = sysfs_number("%s", path);
    return now != UNKNOWN && (double)now < dictionary_number(snapshot, path);
}

/* The switch that had this value on automatic when the snapshot was taken, or NULL. */
static char *steering_switch(const struct dictionary *snapshot, const char *path)
{
    for (size_t i = 0; i < G_N_ELEMENTS(STEERED); i++) {
        g_autofree char *selector = beside(path, STEERED[i].selector);
        if (text_equal(strrchr(path, '/') + 1, STEERED[i].value) &&
            text_equal(dictionary_get(snapshot, selector), STEERED[i].automatic))
            return g_steal_pointer(&selector);
    }
    return NULL;
}

/*
 * A steered value is handed back where it was, a maximum rises before its minimum can pass it, and a cap goes
 * back before a lock hides it. The memory is never slowed first: its lock might then refuse to open.
 */
static bool goes_first(const struct dictionary *snapshot, const char *path)
{
    g_autofree char *selector = steering_switch(snapshot, path);
    if (selector)
        return differs(snapshot, selector) &&
               (!g_str_has_suffix(path, "rate") || reads_lower(snapshot, path));
    if (g_str_has_suffix(path, "/emc"))
        return differs(snapshot, path);
    return g_str_has_suffix(path, "max_freq") && reads_lower(snapshot, path);
}

static bool is_due(const struct dictionary *snapshot, const char *path)
{
    g_autofree char *selector = steering_switch(snapshot, path);
    /* A new kernel may have dropped the file, and with it whatever was set there. */
    return !selector && differs(snapshot, path) && (*path != '/' || sysfs_exists(path));
}

/* While heat holds a clock down, its limits read low whatever they were set to. */
static bool may_be_held_down(const char *path)
{
    return g_str_has_suffix(path, "_freq") && thermal_is_braking();
}

/* The limits of a cluster with no online core cannot be written, so one is woken until the pass ends. */
static void write_cluster_file(const struct dictionary *snapshot, struct entry *entry)
{
    g_autofree char *online =
        g_strdup_printf("%.*s/online", (int)(strstr(entry->path, "/cpufreq/") - entry->path), entry->path);
    if (sysfs_write(entry->path, entry->value, &entry->refusal) || !*dictionary_get(snapshot, online) ||
        sysfs_number("%s", online) != 0)
        return;
    g_clear_error(&entry->refusal);
    if (sysfs_write(online, "1", &entry->refusal))
        sysfs_write(entry->path, entry->value, &entry->refusal);
}

static void write_entry(const struct dictionary *snapshot, struct entry *entry)
{
    g_clear_error(&entry->refusal);
    g_autofree char *nano_rate = beside(entry->path, "clk_update_rate");
    if (text_equal(entry->path, PERSISTENCE_KEY))
        persistence_write(entry->value, &entry->refusal);
    else if (strstr(entry->path, "/cpufreq/"))
        write_cluster_file(snapshot, entry);
    else
        sysfs_write(g_str_has_suffix(entry->path, "/clk_rate") ? nano_rate : entry->path, entry->value,
                    &entry->refusal);
}

/* What cannot be seen any more keeps the verdict that it last had. */
static void look(const struct dictionary *snapshot, struct entry *entry)
{
    if (!snapshot_is_hidden(entry->path))
        entry->due =
            entry->is_lost ||
            (is_due(snapshot, entry->path) &&
             !(!entry->refusal && reads_lower(snapshot, entry->path) && may_be_held_down(entry->path)));
}

/* Returns whether anything is still due. */
static bool make_pass(const struct dictionary *snapshot, struct entry *entries, bool is_first)
{
    struct entry *end = entries + snapshot->keys->len;
    for (struct entry *entry = entries; entry < end; entry++) {
        if (snapshot_is_hidden(entry->path) || !goes_first(snapshot, entry->path))
            continue;
        write_entry(snapshot, entry);
        entry->is_lost = text_equal(entry->path, FAN_SPEED_FILE) && differs(snapshot, entry->path);
        look(snapshot, entry);
    }
    for (struct entry *entry = entries; entry < end; entry++)
        if (!snapshot_is_hidden(entry->path) &&
            (is_due(snapshot, entry->path) || (is_first && may_be_held_down(entry->path))))
            write_entry(snapshot, entry);
    bool any_due = false;
    for (struct entry *entry = entries; entry < end; entry++) {
        if (g_str_has_suffix(entry->path, "/online") && is_due(snapshot, entry->path))
            write_entry(snapshot, entry);
        look(snapshot, entry);
        any_due |= entry->due;
    }
    return any_due;
}

static char *describe(const char *path, const char *value, const GError *refusal)
{
    g_autofree char *now = snapshot_is_hidden(path) ? NULL : snapshot_read(path);
    return g_strdup_printf("%s reads %s and will not go back to %s%s%s", path, now ? now : "nothing", value,
                           refusal ? ": " : "", refusal ? refusal->message : "");
}

struct dictionary *put_back(const struct dictionary *snapshot, GError **error)
{
    g_autofree struct entry *entries = g_new(struct entry, snapshot->keys->len + 1);
    for (guint i = 0; i < snapshot->keys->len; i++)
        entries[i] =
            (struct entry){snapshot->keys->pdata[i], dictionary_get(snapshot, snapshot->keys->pdata[i])};
    for (int pass = 0; pass < PASSES && make_pass(snapshot, entries, pass == 0); pass++)
        clock_sleep_until(clock_now_ns() + pass * PAUSE_NS);
    struct dictionary *left = dictionary_new();
    for (struct entry *entry = entries; entry < entries + snapshot->keys->len; entry++) {
        g_autofree char *line = entry->due ? describe(entry->path, entry->value, entry->refusal) : NULL;
        if (line) {
            dictionary_set(left, entry->path, entry->value);
            error_add(error, "%s", line);
        }
        g_clear_error(&entry->refusal);
    }
    return left;
}

char *put_back_describe_differences(const struct dictionary *snapshot)
{
    GString *lines = g_string_new(NULL);
    for (guint i = 0; i < snapshot->keys->len; i++) {
        const char *path = snapshot->keys->pdata[i];
        g_autofree char *line =
            is_due(snapshot, path) ? describe(path, dictionary_get(snapshot, path), NULL) : NULL;
        if (line)
            text_append_item(lines, "\n", "%s", line);
    }
    return g_string_free(lines, lines->len == 0);
}
