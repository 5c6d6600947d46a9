#include "board/snapshot.h"

#include "board/clocks.h"
#include "board/fan.h"
#include "board/persistence.h"
#include "board/sysfs.h"
#include "util/error.h"
#include "util/text.h"
#include "util/units.h"

#include <math.h>
#include <string.h>

#define NANO_EMC "/sys/kernel/debug/clk/override.emc"

bool snapshot_may_hold(const char *path, const char *value)
{
    return (g_str_has_prefix(path, "/sys/") || text_equal(path, PERSISTENCE_KEY)) && !strstr(path, "/../") &&
           !strpbrk(path, "=[]") && text_is_name(value) && strlen(value) < 32;
}

bool snapshot_is_hidden(const char *path)
{
    g_autoptr(Clocks) clocks = g_str_has_suffix(path, "/nvpmodel_clk_cap/emc") ? clocks_probe() : NULL;
    return clocks && clocks_emc_overridden(clocks);
}

char *snapshot_read(const char *path)
{
    return text_equal(path, PERSISTENCE_KEY) ? persistence_read(NULL) : sysfs_text("%s", path);
}

enum need {
    OPTIONAL,
    FOR_MAX,
    REQUIRED
};

struct taker {
    struct dictionary *values;
    GError **bars_max;
    GError **error;
    bool ok;
};

static void take(struct taker *taker, const char *path, enum need need)
{
    if (!path || *dictionary_get(taker->values, path) || snapshot_is_hidden(path))
        return;
    g_autofree char *value = sysfs_text("%s", path);
    bool is_word = g_str_has_suffix(path, "governor") || g_str_has_suffix(path, "/control");
    if (value && snapshot_may_hold(path, value) && (is_word || sysfs_number("%s", path) >= 0))
        dictionary_set(taker->values, path, value);
    else if (need && sysfs_exists(path)) {
        error_add(need == REQUIRED ? taker->error : taker->bars_max,
                  "cannot read a value from %s, so it could not be put back; leave out %s", path,
                  need == REQUIRED ? "--modes and --clocks" : "max");
        taker->ok &= need != REQUIRED;
    }
}

static void take_all(struct taker *taker, const char *folder, const char *pattern, enum need need)
{
    g_autofree char *whole = g_build_filename(folder, pattern, NULL);
    g_autoptr(GPtrArray) paths = sysfs_glob(whole);
    for (guint i = 0; i < paths->len; i++)
        take(taker, paths->pdata[i], need);
}

static void take_scaler(struct taker *taker, const struct scaler *scaler)
{
    static const char *const gpu_names[] = {"device/enable_3d_scaling", "device/railgate_enable",
                                            "device/power/control"};
    g_autofree char *governor = scaler_file(scaler, "governor");
    g_autofree char *min = scaler_file(scaler, "min_freq");
    g_autofree char *max = scaler_file(scaler, "max_freq");
    take(taker, governor, OPTIONAL);
    for (size_t i = 0; scaler->domain == DOMAIN_GPU && i < G_N_ELEMENTS(gpu_names); i++)
        take_all(taker, scaler->folder, gpu_names[i], FOR_MAX);
    take(taker, min, REQUIRED);
    take(taker, max, REQUIRED);
    if (text_equal(dictionary_get(taker->values, governor), "userspace"))
        take_all(taker, scaler->folder,
                 scaler->domain == DOMAIN_CPU ? "scaling_setspeed" : "userspace/set_freq", OPTIONAL);
}

/* A mode that is named but not in force has values that no switch would bring back. */
static void take_mode_files(struct taker *taker, const struct mode *mode)
{
    for (guint i = 0; i < mode->lines->len; i++) {
        const struct mode_line *line = &g_array_index(mode->lines, struct mode_line, i);
        if (line->domain != DOMAIN_GPU && !g_str_has_suffix(line->param, "_POWER_GATING"))
            take(taker, line->path, OPTIONAL);
    }
}

/* The order is the one to write them in: a core before its clock, a lock before its rate. */
struct dictionary *snapshot_take(const GPtrArray *modes, GError **bars_max, GError **error)
{
    g_autoptr(Dictionary) values = dictionary_new();
    g_autoptr(Clocks) clocks = clocks_probe();
    struct taker taker = {values, bars_max, error, true};
    take_all(&taker, CPU_FOLDER, "cpu[0-9]*/online", REQUIRED);
    for (guint i = 0; i < clocks->scalers->len; i++)
        take_scaler(&taker, clocks->scalers->pdata[i]);
    take_all(&taker, CPU_FOLDER, "cpu[0-9]*/cpuidle/state*/disable", FOR_MAX);
    take_all(&taker, CPU_FOLDER, "cpu[0-9]*/cpufreq/scaling_m[ia][nx]_freq", OPTIONAL);
    take_all(&taker, "/sys/class/devfreq", "*/m[ia][nx]_freq", OPTIONAL);
    take(&taker, clocks->emc.lock, REQUIRED);
    take(&taker, clocks->emc.halt, REQUIRED);
    take(&taker, clocks->emc.rate, REQUIRED);
    take_all(&taker, FAN_FOLDER, "temp_control", FOR_MAX);
    take_all(&taker, FAN_FOLDER, "target_pwm", FOR_MAX);
    for (guint i = 0; modes && i < modes->len; i++)
        take_mode_files(&taker, modes->pdata[i]);
    g_autofree char *persistence = persistence_read(bars_max);
    if (persistence)
        dictionary_set(values, PERSISTENCE_KEY, persistence);
    return taker.ok ? g_steal_pointer(&values) : NULL;
}

void snapshot_add_hidden_cap(struct dictionary *snapshot, const GPtrArray *modes)
{
    g_autoptr(Clocks) clocks = clocks_probe();
    take(&(struct taker){snapshot}, clocks_emc_cap_file(clocks, modes), OPTIONAL);
}

/* Format 1 took a Nano's rate from clk_update_rate, which reads as the lock's state. */
void snapshot_upgrade(struct dictionary *snapshot)
{
    double stored = dictionary_number(snapshot, NANO_EMC "/clk_update_rate");
    if (isnan(stored))
        return;
    dictionary_remove(snapshot, NANO_EMC "/clk_update_rate");
    /* The rate is lost, and jetson_clocks locks at the top one. */
    g_autoptr(Clocks) clocks = clocks_probe();
    int64_t hz = stored > 1 ? (int64_t)stored : clocks_read_hz(clocks->emc.max_rate, 1);
    if (hz && dictionary_number(snapshot, NANO_EMC "/clk_state") > 0)
        dictionary_set(snapshot, NANO_EMC "/clk_rate", number_text((double)hz).text);
}
