#include "board/tuning.h"

#include "board/clocks.h"
#include "board/fan.h"
#include "board/idle_states.h"
#include "board/persistence.h"
#include "board/readback.h"
#include "board/sysfs.h"
#include "board/tool.h"
#include "util/error.h"
#include "util/text.h"

/* A Nano counts its memory locks, and each jetson_clocks adds one. */
enum {
    MOST_LOCKS = 100
};

static void set_limit(const struct scaler *scaler, const char *name, int64_t hz, GError **refusals)
{
    g_autofree char *path = scaler_file(scaler, name);
    g_autofree char *value = g_strdup_printf("%" G_GINT64_FORMAT, hz / scaler->unit_hz);
    sysfs_write(path, value, refusals);
}

/* Linux 4.9 refuses a minimum above the maximum, so the limit that makes room goes first. */
static void set_range(const struct scaler *scaler, int64_t min_hz, int64_t max_hz, GError **refusals)
{
    int64_t present_max_hz = scaler_hz(scaler, "max_freq");
    if (max_hz > present_max_hz)
        set_limit(scaler, "max_freq", max_hz, refusals);
    /* A minimum that reads as the maximum may be a higher one that the maximum hides. */
    if (min_hz != scaler_hz(scaler, "min_freq") || scaler_locked(scaler))
        set_limit(scaler, "min_freq", min_hz, refusals);
    if (max_hz < present_max_hz)
        set_limit(scaler, "max_freq", max_hz, refusals);
}

static void free_range(const struct scaler *scaler, const struct mode *mode, GError **refusals)
{
    struct range range;
    if (!readback_range(scaler, mode, &range, NULL))
        return;
    /* A maximum that was rounded from the mode's cap stays as it is. */
    int64_t max_hz = MAX(scaler_hz(scaler, "max_freq"), range.top_hz);
    set_range(scaler, MIN(range.floor_hz, max_hz), max_hz, refusals);
}

/* Thor's video clock has a minimum that jetson_clocks raises too. */
static void free_other_engines(const struct mode *mode, GError **refusals)
{
    for (guint i = 0; mode && i < mode->lines->len; i++) {
        const struct mode_line *line = &g_array_index(mode->lines, struct mode_line, i);
        if (line->domain == DOMAIN_COUNT && text_equal(line->argument, "MIN_FREQ") && *line->value != '-' &&
            line->path && sysfs_number("%s", line->path) > mode_line_hz(line))
            sysfs_write(line->path, line->value, refusals);
    }
}

void tuning_unlock(const struct mode *mode, GError **refusals)
{
    g_autoptr(Clocks) clocks = clocks_probe();
    for (int i = 0;
         i < MOST_LOCKS && clocks_emc_overridden(clocks) && sysfs_write(clocks->emc.lock, "0", refusals);)
        i++;
    sysfs_set(clocks->emc.halt, "0", refusals);
    for (guint i = 0; i < clocks->scalers->len; i++)
        free_range(clocks->scalers->pdata[i], mode, refusals);
    free_other_engines(mode, refusals);
}

static void set_device_file(const struct scaler *gpu, const char *name, const char *value, GError **refusals)
{
    g_autofree char *path = g_build_filename(gpu->folder, "device", name, NULL);
    sysfs_set(path, value, refusals);
}

static void free_governor(const struct scaler *scaler, GError **refusals)
{
    static const char *const governors[] = {"nvhost_podgov", "schedutil", "ondemand", "simple_ondemand"};
    g_autofree char *path = scaler_file(scaler, "governor");
    g_autofree char *offer_path = scaler_file(scaler, "available_governors");
    g_autofree char *offered = sysfs_text("%s", offer_path);
    for (size_t i = 0; readback_governor_is_fixed(scaler) && i < G_N_ELEMENTS(governors); i++)
        if (text_has_word(offered, governors[i]))
            sysfs_set(path, governors[i], refusals);
    /* JetPack 4 ignores this file while the clock is locked, so it is touched only here. */
    if (scaler->domain == DOMAIN_GPU && !scaler_locked(scaler))
        set_device_file(scaler, "enable_3d_scaling", "1", refusals);
}

/* A GPU that shares its rail with the CPU is never powered off, and refuses to be told so. */
static void allow_gpu_sleep(const struct scaler *gpu, GError **refusals)
{
    if (!sysfs_exists("/sys/firmware/devicetree/base/chosen/nvidia,tegra-joint_xpu_rail"))
        set_device_file(gpu, "railgate_enable", "1", refusals);
    set_device_file(gpu, "power/control", "auto", refusals);
    g_autofree char *persistence = persistence_read(NULL);
    if (text_equal(persistence, "Enabled"))
        persistence_write("Disabled", refusals);
}

static void lock_memory(const struct emc *emc, int64_t hz, GError **refusals)
{
    g_autofree char *rate = g_strdup_printf("%" G_GINT64_FORMAT, hz);
    sysfs_set(emc->lock, "1", refusals);
    sysfs_set(emc->halt, "1", refusals);
    if (emc->set_rate)
        sysfs_write(emc->set_rate, rate, refusals);
}

static void lock_at_top(const struct clocks *clocks, const struct mode *mode, GError **refusals)
{
    g_autofree char *fan_speed = sysfs_text(FAN_SPEED_FILE);
    tool_must((const char *[]){TOOL_JETSON_CLOCKS, NULL}, refusals);
    /* It sets the fan even if it could not take it over, and later that would pass for the kernel's doing. */
    if (fan_speed && sysfs_number(FAN_AUTOMATIC_FILE) == 1 && sysfs_number(FAN_SPEED_FILE) == FAN_FULL_SPEED)
        sysfs_set(FAN_SPEED_FILE, fan_speed, refusals);
    /* On a Nano the script takes no notice of the mode's cap. */
    if (clocks_emc_overridden(clocks) && readback_emc_is_over_cap(mode, clocks))
        lock_memory(&clocks->emc, mode_limit_hz(mode, DOMAIN_EMC, "MAX_FREQ"), refusals);
    /* Some versions of it leave the firmware scaling under their lock. */
    int64_t rate_hz = clocks_read_hz(clocks->emc.rate, 1);
    if (clocks_emc_overridden(clocks) && rate_hz && clocks->emc.halt &&
        sysfs_number("%s", clocks->emc.halt) == 0)
        lock_memory(&clocks->emc, rate_hz, refusals);
}

void tuning_apply(const struct setting *setting, const struct dictionary *found, GError **refusals)
{
    g_autoptr(Clocks) clocks = clocks_probe();
    if (setting->clocking == CLOCKS_FOUND)
        return;
    tuning_unlock(setting->mode, refusals);
    if (setting->clocking == CLOCKS_MAX) {
        lock_at_top(clocks, setting->mode, refusals);
        return;
    }
    for (guint i = 0; i < clocks->scalers->len; i++) {
        const struct scaler *scaler = clocks->scalers->pdata[i];
        int64_t hz = setting->fixed_hz[scaler->domain];
        if (hz)
            set_range(scaler, hz, hz, refusals);
        else
            free_governor(scaler, refusals);
    }
    idle_states_allow(found, refusals);
    if (clocks->gpu && idle_states_were_locked(found))
        allow_gpu_sleep(clocks->gpu, refusals);
    if (setting->fixed_hz[DOMAIN_EMC])
        lock_memory(&clocks->emc, setting->fixed_hz[DOMAIN_EMC], refusals);
}
