#include "board/readback.h"

#include "board/idle_states.h"
#include "board/nvpmodel.h"
#include "board/sysfs.h"
#include "board/thermal.h"
#include "util/clock.h"
#include "util/error.h"
#include "util/text.h"

#include <math.h>
#include <string.h>

/* A cap that lies between two rates of a memory clock with no list may be rounded up by this much. */
#define EMC_ROUNDING 1.02
#define OTHER_CAP_SLACK 0.1

static const char *const REMEDY = "if something else sets clocks, such as jtop, stop it";

/*
 * Clusters can have caps of their own, which the conf gives for the first core of each. -1 means that the
 * mode does not speak of this cluster.
 */
static int64_t limit_of(const struct scaler *scaler, const struct mode *mode, const char *argument)
{
    g_autofree char *cluster = sysfs_text("%s/related_cpus", scaler->folder);
    for (guint i = 0; cluster && mode && i < mode->lines->len; i++) {
        const struct mode_line *line = &g_array_index(mode->lines, struct mode_line, i);
        if (line->domain != DOMAIN_CPU || !line->path || !text_equal(line->argument, argument))
            continue;
        g_autofree char *folder = g_path_get_dirname(line->path);
        g_autofree char *its_cluster = sysfs_text("%s/related_cpus", folder);
        if (text_equal(cluster, its_cluster))
            return mode_line_hz(line);
    }
    return cluster || !mode ? -1 : mode_limit_hz(mode, scaler->domain, argument);
}

bool readback_range(const struct scaler *scaler, const struct mode *mode, struct range *range, GError **error)
{
    g_autoptr(GArray) steps = scaler_steps(scaler);
    int64_t max_hz = scaler_hz(scaler, "max_freq");
    if (!steps->len || !max_hz || !scaler_hz(scaler, "min_freq"))
        return fail(error, EXIT_INCOMPLETE,
                    "cannot read the limits and steps of the clock in %s; leave out --modes and --clocks",
                    scaler->folder);
    int64_t cap_hz = limit_of(scaler, mode, "MAX_FREQ");
    if (cap_hz < 0)
        cap_hz = max_hz;
    int64_t lowest_hz = steps_at_least(steps, 0);
    int64_t highest_hz = steps_at_most(steps, G_MAXINT64);
    cap_hz = cap_hz ? CLAMP(cap_hz, lowest_hz, highest_hz) : highest_hz;
    range->top_hz = steps_at_most(steps, cap_hz);
    range->ceiling_hz = steps_at_least(steps, cap_hz);
    range->floor_hz = CLAMP(limit_of(scaler, mode, "MIN_FREQ"), lowest_hz, cap_hz);
    return true;
}

bool readback_governor_is_fixed(const struct scaler *scaler)
{
    g_autofree char *path = scaler_file(scaler, "governor");
    g_autofree char *governor = sysfs_text("%s", path);
    return governor && text_has_word("performance powersave userspace", governor);
}

char *readback_not_in_force_text(const struct mode *mode, const char *difference)
{
    g_autofree char *command = nvpmodel_advice(mode);
    return g_strdup_printf("mode %s is named but not in force: %s; to apply it: %s", mode->name, difference,
                           command);
}

static char *wrong_cap(enum domain domain, int64_t max_hz, int64_t wanted_hz)
{
    return g_strdup_printf("the %s clock may reach %d MHz, not %d", DOMAIN_NAMES[domain], clocks_mhz(max_hz),
                           clocks_mhz(wanted_hz));
}

/* Xavier NX and Thor show other masks than they were given, so only Orin's is looked at. */
static char *wrong_switch(const struct mode *mode, const struct clocks *clocks)
{
    bool shows_mask = clocks->gpu && !g_str_has_suffix(clocks->gpu->folder, "gv11b");
    for (guint i = 0; i < mode->lines->len; i++) {
        const struct mode_line *line = &g_array_index(mode->lines, struct mode_line, i);
        bool counts = text_equal(line->param, "CPU_ONLINE") ||
                      (shows_mask && text_equal(line->argument, "TPC_PG_MASK"));
        int64_t value = counts && line->path ? sysfs_number("%s", line->path) : UNKNOWN;
        if (value >= 0 && value != g_ascii_strtoll(line->value, NULL, 0))
            return g_strdup_printf("%s is %d, not %s", line->argument, (int)value, line->value);
    }
    return NULL;
}

/* Heat and owners lower a maximum too, so a low one tells only if it is another mode's cap. */
static bool is_another_modes_cap(const GPtrArray *modes, const struct scaler *scaler, int64_t max_hz)
{
    for (guint i = 0; i < modes->len && !scaler_locked(scaler) && !thermal_is_braking(); i++) {
        struct range range;
        if (limit_of(scaler, modes->pdata[i], "MAX_FREQ") > 0 &&
            readback_range(scaler, modes->pdata[i], &range, NULL) && max_hz >= range.top_hz &&
            max_hz <= range.ceiling_hz)
            return true;
    }
    return false;
}

/* The memory clock that the mode should reach; 0 if unknown. */
static int64_t emc_top_hz(const GPtrArray *modes, const struct mode *mode, const struct clocks *clocks)
{
    g_autoptr(GArray) steps = clocks_steps(clocks, modes, DOMAIN_EMC);
    int64_t cap_hz = mode_limit_hz(mode, DOMAIN_EMC, "MAX_FREQ");
    return mode ? steps_at_most(steps, cap_hz ? cap_hz : G_MAXINT64) : 0;
}

static bool is_over_cap(const struct mode *mode, const struct clocks *clocks, int64_t hz)
{
    g_autoptr(GArray) listed = clocks_listed_steps(clocks, DOMAIN_EMC);
    int64_t cap_hz = mode_limit_hz(mode, DOMAIN_EMC, "MAX_FREQ");
    return cap_hz && (double)hz > (double)MAX(cap_hz, steps_at_least(listed, cap_hz)) * EMC_ROUNDING;
}

bool readback_emc_is_over_cap(const struct mode *mode, const struct clocks *clocks)
{
    return is_over_cap(mode, clocks, clocks_current_hz(clocks, DOMAIN_EMC));
}

static char *wrong_emc_cap(const GPtrArray *modes, const struct mode *mode, const struct clocks *clocks)
{
    const char *cap_file = clocks_emc_cap_file(clocks, modes);
    int64_t max_hz = clocks_read_hz(cap_file, 1);
    if (cap_file && sysfs_number("%s", cap_file) == 0)
        max_hz = clocks_read_hz(clocks->emc.max_rate, 1);
    if (is_over_cap(mode, clocks, max_hz))
        return wrong_cap(DOMAIN_EMC, max_hz, mode_limit_hz(mode, DOMAIN_EMC, "MAX_FREQ"));
    /* Under a lock, Orin's cap file shows the locked rate. */
    int64_t top_hz = emc_top_hz(modes, mode, clocks);
    bool is_too_low = max_hz && !clocks_emc_locked(clocks) && (double)max_hz * EMC_ROUNDING < (double)top_hz;
    return is_too_low ? wrong_cap(DOMAIN_EMC, max_hz, top_hz) : NULL;
}

char *readback_mode_difference(const GPtrArray *modes, const struct mode *mode)
{
    g_autoptr(Clocks) clocks = clocks_probe();
    char *difference = wrong_switch(mode, clocks);
    if (difference)
        return difference;
    for (guint i = 0; i < clocks->scalers->len; i++) {
        const struct scaler *scaler = clocks->scalers->pdata[i];
        int64_t max_hz = scaler_hz(scaler, "max_freq");
        struct range range;
        if (scaler->domain == DOMAIN_EMC || !readback_range(scaler, mode, &range, NULL))
            continue;
        if ((limit_of(scaler, mode, "MAX_FREQ") > 0 && max_hz > range.ceiling_hz) ||
            (max_hz < range.top_hz && is_another_modes_cap(modes, scaler, max_hz)))
            return wrong_cap(scaler->domain, max_hz, range.top_hz);
    }
    return wrong_emc_cap(modes, mode, clocks);
}

bool readback_mode(const GPtrArray *modes, const struct mode *mode, GError **error)
{
    g_autofree char *difference = readback_mode_difference(modes, mode);
    g_autofree char *text = difference ? readback_not_in_force_text(mode, difference) : NULL;
    return !text || fail(error, EXIT_INCOMPLETE, "%s", text);
}

/* Heat lowers a maximum, which flags the rows and is no fault of the setting. */
static bool has_whole_range(const struct scaler *scaler, const struct range *range)
{
    g_autoptr(GArray) steps = scaler_steps(scaler);
    int64_t min_hz = scaler_hz(scaler, "min_freq");
    return min_hz <= steps_at_least(steps, range->floor_hz) &&
           (thermal_is_braking() || (min_hz >= steps_at_most(steps, range->floor_hz) &&
                                     scaler_hz(scaler, "max_freq") >= range->top_hz));
}

static bool check_scaler(const struct scaler *scaler, const struct setting *setting, GError **error)
{
    struct range range;
    if (!readback_range(scaler, setting->mode, &range, error))
        return false;
    int64_t min_hz = scaler_hz(scaler, "min_freq");
    int64_t max_hz = scaler_hz(scaler, "max_freq");
    int64_t fixed_hz = setting->fixed_hz[scaler->domain];
    bool ungoverned =
        readback_governor_is_fixed(scaler) ||
        (!scaler_locked(scaler) && sysfs_number("%s/device/enable_3d_scaling", scaler->folder) == 0);
    bool holds = fixed_hz                          ? min_hz == fixed_hz && max_hz == fixed_hz
                 : setting->clocking == CLOCKS_MAX ? min_hz >= range.top_hz
                                                   : has_whole_range(scaler, &range) && !ungoverned;
    return holds || fail(error, EXIT_INCOMPLETE, "the %s clock is held to %d..%d MHz%s (%s); %s",
                         DOMAIN_NAMES[scaler->domain], clocks_mhz(min_hz), clocks_mhz(max_hz),
                         ungoverned ? " with no governor to move it" : "", scaler->folder, REMEDY);
}

static bool check_emc(const GPtrArray *modes, const struct clocks *clocks, const struct setting *setting,
                      GError **error)
{
    const struct emc *emc = &clocks->emc;
    int64_t fixed_hz = setting->fixed_hz[DOMAIN_EMC];
    bool halted = emc->halt && sysfs_number("%s", emc->halt) == 1;
    if (!fixed_hz && setting->clocking != CLOCKS_MAX)
        return (!clocks_emc_overridden(clocks) && !halted) ||
               fail(error, EXIT_INCOMPLETE, "the emc clock stays locked; %s", REMEDY);
    /* Secure boot hides the firmware's files, and from jetson_clocks too: that is this board's max. */
    if (!fixed_hz && !emc->lock && !clocks->bwmgr)
        return true;
    int64_t rate_hz = clocks_current_hz(clocks, DOMAIN_EMC);
    if (!rate_hz)
        return fail(error, EXIT_INCOMPLETE, "the emc clock cannot be read back; use --clocks dynamic");
    bool locked = (clocks_emc_overridden(clocks) && (!emc->halt || halted)) ||
                  (clocks->bwmgr && scaler_locked(clocks->bwmgr));
    if (!locked)
        return fail(error, EXIT_INCOMPLETE, "the emc clock is not locked; %s", REMEDY);
    int64_t top_hz = emc_top_hz(modes, setting->mode, clocks);
    if (!fixed_hz &&
        ((double)rate_hz * EMC_ROUNDING < (double)top_hz || readback_emc_is_over_cap(setting->mode, clocks)))
        return fail(error, EXIT_INCOMPLETE, "the emc clock is locked at %d MHz, not %d; %s",
                    clocks_mhz(rate_hz), clocks_mhz(top_hz), REMEDY);
    /* The name gives whole MHz, and a request that is no step is rounded up. */
    return !fixed_hz || clocks_mhz(rate_hz) == clocks_mhz(fixed_hz) ||
           fail(error, EXIT_INCOMPLETE, "the emc clock went to %d MHz, not %d; ask for emc%d",
                clocks_mhz(rate_hz), clocks_mhz(fixed_hz), clocks_mhz(rate_hz));
}

bool readback_setting(const GPtrArray *modes, const struct setting *setting, const struct dictionary *found,
                      GError **error)
{
    if (setting->mode && nvpmodel_current(modes) != setting->mode)
        return fail(error, EXIT_INCOMPLETE, "the board is no longer in mode %s; %s", setting->mode->name,
                    REMEDY);
    if (setting->mode && !readback_mode(modes, setting->mode, error))
        return false;
    if (setting->clocking == CLOCKS_FOUND)
        return true;
    g_autoptr(Clocks) clocks = clocks_probe();
    bool memory_is_free = setting->clocking != CLOCKS_MAX && !setting->fixed_hz[DOMAIN_EMC];
    for (guint i = 0; i < clocks->scalers->len; i++) {
        const struct scaler *scaler = clocks->scalers->pdata[i];
        /* There are two ways to lock the memory, and check_emc() takes either. */
        if ((scaler != clocks->bwmgr || memory_is_free) && !check_scaler(scaler, setting, error))
            return false;
    }
    return check_emc(modes, clocks, setting, error) &&
           idle_states_check(setting->clocking == CLOCKS_MAX, found, error);
}

/* How the DLA and the PVA round their caps is not known, so a difference is recorded and fails nothing. */
static void list_other_limits(const struct mode *mode, bool is_max, GString *gaps)
{
    for (guint i = 0; mode && i < mode->lines->len; i++) {
        const struct mode_line *line = &g_array_index(mode->lines, struct mode_line, i);
        bool counts =
            line->domain == DOMAIN_COUNT && *line->value != '-' && mode_line_hz(line) &&
            (text_equal(line->argument, "MAX_FREQ") || (!is_max && text_equal(line->argument, "MIN_FREQ")));
        int64_t hz = counts ? clocks_read_hz(line->path, 1) : 0;
        if (hz && fabs((double)hz / (double)mode_line_hz(line) - 1) > OTHER_CAP_SLACK)
            text_append_item(gaps, "; ", "%s %s is %d MHz, not the mode's %d", line->param, line->argument,
                             clocks_mhz(hz), clocks_mhz(mode_line_hz(line)));
    }
}

void readback_list_gaps(const struct setting *setting, const struct dictionary *found, GString *gaps)
{
    g_autoptr(Clocks) clocks = clocks_probe();
    if (setting->clocking == CLOCKS_FOUND || !clocks->gpu)
        return;
    bool is_max = setting->clocking == CLOCKS_MAX;
    list_other_limits(setting->mode, is_max, gaps);
    g_autofree char *control = sysfs_text("%s/device/power/control", clocks->gpu->folder);
    if (!clocks->emc.lock && !clocks->bwmgr)
        text_append_item(gaps, "; ",
                         "the memory clock is unknown and not locked, since debugfs does not show it");
    if (sysfs_number("%s/device/railgate_enable", clocks->gpu->folder) == is_max ||
        (!is_max && text_equal(control, "on")))
        text_append_item(gaps, "; ",
                         is_max ? "the idle GPU is still powered off" : "the idle GPU is never powered off");
    if (!is_max && idle_states_has_owners_choice(found))
        text_append_item(gaps, "; ", "idle states that were found switched off stay off");
}

bool readback_await(const GPtrArray *modes, const struct setting *setting, const struct dictionary *found,
                    GError **error)
{
    for (int64_t wait_ns = 5 * NS_PER_MS; wait_ns < 200 * NS_PER_MS; wait_ns *= 2) {
        if (readback_setting(modes, setting, found, NULL))
            return true;
        clock_sleep_until(clock_now_ns() + wait_ns);
    }
    return readback_setting(modes, setting, found, error);
}

/* A limit between two steps runs at one of them. */
static int64_t locked_step_hz(const struct scaler *scaler)
{
    g_autoptr(GArray) steps = scaler_steps(scaler);
    int64_t max_hz = scaler_hz(scaler, "max_freq");
    int64_t step_hz =
        scaler_hz(scaler, "cur_freq") > max_hz ? steps_at_least(steps, max_hz) : steps_at_most(steps, max_hz);
    return step_hz ? step_hz : max_hz;
}

void readback_locked_hz(int64_t locked_hz[DOMAIN_COUNT])
{
    g_autoptr(Clocks) clocks = clocks_probe();
    memset(locked_hz, 0, DOMAIN_COUNT * sizeof *locked_hz);
    for (guint i = 0; i < clocks->scalers->len; i++) {
        const struct scaler *scaler = clocks->scalers->pdata[i];
        int64_t hz = scaler_locked(scaler) ? locked_step_hz(scaler) : 0;
        locked_hz[scaler->domain] = MAX(locked_hz[scaler->domain], hz);
    }
    if (clocks_emc_locked(clocks))
        locked_hz[DOMAIN_EMC] = clocks_current_hz(clocks, DOMAIN_EMC);
}
