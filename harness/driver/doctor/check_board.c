/* Whether the board is in a state that gives steady figures under their right name. */
#include "doctor/check_board.h"

#include "analysis/board_limiters.h"
#include "board/nvpmodel.h"
#include "board/remedy.h"
#include "board/sysfs.h"
#include "board/thermal.h"
#include "board/tool.h"
#include "monitor/heat_guard.h"
#include "monitor/load.h"
#include "monitor/sensors.h"
#include "util/clock.h"
#include "util/error.h"
#include "util/text.h"

#include <math.h>
#include <string.h>

/* Returns whether there was any. */
static bool add_limiters(struct checkup *checkup, const char *check, const GArray *limiters)
{
    for (guint i = 0; i < limiters->len; i++) {
        const struct limiter *limiter = limiters_at(limiters, i);
        checkup_add(checkup, GRADE_WARN, check, limiter->fix, "%s", limiter->evidence);
    }
    return limiters->len;
}

static void check_caps(struct checkup *checkup)
{
    g_autoptr(GArray) caps = limiters_new();
    g_autoptr(GArray) firmware = limiters_new();
    /* check_mode() has said that already. */
    if (!checkup->control->board->not_in_force)
        board_limiters_as_found(caps, checkup->machine->facts, thermal_is_braking());
    board_limiters_of_firmware(firmware, checkup->machine->facts);
    add_limiters(checkup, "caps", caps);
    add_limiters(checkup, "firmware", firmware);
}

static void check_mode(struct checkup *checkup)
{
    const struct board *board = checkup->control->board;
    if (!board->modes) {
        g_autofree char *cause = error_cause_of(board->no_modes);
        g_autofree char *fix = remedy_missing(remedy_nvpmodel_packages());
        checkup_add(checkup, GRADE_WARN, "mode", fix, "%s", cause);
        return;
    }
    g_autofree char *fix = nvpmodel_advice(board->mode ? board->mode : board->modes->pdata[0]);
    if (board->not_in_force) {
        g_autofree char *cause = error_cause_of(board->not_in_force);
        checkup_add(checkup, GRADE_FAIL, "mode", fix, "%s. " NOT_IN_FORCE_HINT, cause);
    } else if (!board->mode) {
        checkup_add(checkup, GRADE_WARN, "mode", fix, "nvpmodel names no mode of " MODES_CONF "; choose one");
    } else {
        checkup_add(checkup, GRADE_PASS, "mode", NULL, "%s is in force", board->mode->name);
    }
}

static char *how_to_lock(void)
{
    g_autofree char *script = tool_find(TOOL_JETSON_CLOCKS);
    return remedy_confinement() ? tool_command(TOOL_JETSON_CLOCKS, "%s", "")
           : script             ? remedy_jetmark(NULL, "run", "default", "--clocks", "max", NULL)
                                : remedy_jetmark(NULL, "run", "default", "--clocks", "gpu-max+cpu-max", NULL);
}

static void check_clocks(struct checkup *checkup)
{
    g_autoptr(Clocks) clocks = clocks_probe();
    bool memory_unknown = !clocks_current_hz(clocks, DOMAIN_EMC);
    bool locked = clocks->gpu && (memory_unknown || !sysfs_may_change() || clocks_emc_locked(clocks));
    for (guint i = 0; i < clocks->scalers->len; i++)
        locked &= clocks->scalers->pdata[i] == clocks->bwmgr || scaler_locked(clocks->scalers->pdata[i]);
    g_autofree char *fix = how_to_lock();
    if (!clocks->gpu)
        checkup_add(checkup, GRADE_UNKNOWN, "clocks", NULL, "/sys/class/devfreq has no GPU");
    else if (locked)
        checkup_add(checkup, GRADE_PASS, "clocks", NULL, "locked: %s",
                    facts_get(checkup->machine->facts, FACT_CLOCKS_LOCKED));
    else
        checkup_add(checkup, GRADE_WARN, "clocks", fix, "not all locked, so figures depend on the governors");
    if (memory_unknown)
        checkup_add(checkup, GRADE_UNKNOWN, "memory clock", NULL, "%s",
                    sysfs_may_change() ? "debugfs does not show it, as with secure boot or in a container"
                                       : "only root can read it");
    g_autofree char *shortfall = clocks_cpu_shortfall(clocks);
    if (shortfall)
        checkup_add(checkup, GRADE_FAIL, "CPU clock", CPU_SHORTFALL_REMEDY, "%s", shortfall);
}

static void check_heat(struct checkup *checkup, const struct reading *reading)
{
    bool is_jetson = checkup->control->board->is_jetson;
    bool is_blind = is_jetson ? reading->heat_sight != HEAT_SEEN_AT_CPU : isnan(reading->hottest_c);
    g_autoptr(GArray) limiters = limiters_new();
    board_limiters_of_heat(limiters, reading->held_back, reading->hottest_c,
                           facts_number(checkup->machine->facts, FACT_SLOWDOWN_C));
    if (reading->blocked)
        checkup_add(checkup, GRADE_FAIL, "heat", "reboot, which resets its bus", "a sensor does not answer");
    else if (reading->too_hot)
        checkup_add(checkup, GRADE_FAIL, "heat", HEAT_FIX, "%s is within %.0f °C of shutting the board down",
                    reading->too_hot, THERMAL_MARGIN_C);
    else if (is_blind)
        checkup_add(checkup, GRADE_UNKNOWN, "heat", NULL, HEAT_GUARD_DOUBT);
    else if (!add_limiters(checkup, "heat", limiters))
        checkup_add(checkup, GRADE_PASS, "heat", NULL, "%.0f °C", reading->hottest_c);
}

static void check_power(struct checkup *checkup, const struct reading *reading)
{
    const char *total = facts_get(checkup->machine->facts, FACT_POWER_TOTAL);
    g_autofree char *fix = *total && !sysfs_may_change() ? remedy_jetmark(NULL, "doctor", NULL) : NULL;
    if (isnan(reading->total_w))
        checkup_add(checkup, GRADE_UNKNOWN, "power", fix,
                    "no total can be read, so there will be no watts or joules");
    else
        checkup_add(checkup, GRADE_PASS, "power", NULL, "%.1f W on %s", reading->total_w, total);
}

/* NaN if unknown. */
static double uptime_s(void)
{
    g_autofree char *times = sysfs_text("/proc/uptime");
    return times ? g_ascii_strtod(times, NULL) : NAN;
}

static void check_over_current(struct checkup *checkup, struct over_current events)
{
    const struct facts *facts = checkup->machine->facts;
    double per_s = over_current_per_s(events.limit, uptime_s());
    g_autoptr(GArray) limiters = limiters_new();
    g_autofree char *count = g_strdup_printf(" in %.0f events since the boot", events.supply);
    if (events.supply > 0)
        board_limiters_of_supply(limiters, count);
    if (!isnan(per_s))
        board_limiters_of_limit(limiters, facts, mode_caps_of(facts, facts_get(facts, FACT_MODE)), per_s);
    if (add_limiters(checkup, "over-current", limiters))
        return;
    if (isnan(events.supply) && isnan(events.limit))
        checkup_add(checkup, GRADE_UNKNOWN, "over-current", NULL,
                    "this board shows no counter, so such slowdowns cannot be flagged");
    else if (events.limit > 0)
        checkup_add(checkup, GRADE_PASS, "over-current", NULL,
                    "%.0f events since the boot; %s, and 'jetmark health' says what they cost under load",
                    events.limit,
                    over_current_supply_counter(facts)
                        ? "some are normal"
                        : "they may be the module's own limit or a weak supply");
    else
        checkup_add(checkup, GRADE_PASS, "over-current", NULL, "no event since the boot");
}

static void check_leftovers(struct checkup *checkup)
{
    g_autofree char *restore = remedy_jetmark(NULL, "restore", NULL);
    g_autofree char *reboot = tool_command(TOOL_REBOOT, "%s", "");
    g_autofree char *stuck = control_describe_stuck(checkup->control);
    if (sysfs_exists(STATE_FOLDER "/" JOURNAL_FILE))
        checkup_add(checkup, GRADE_FAIL, "journal", restore,
                    "a sweep is running, or has left the board changed");
    else if (stuck)
        checkup_add(checkup, GRADE_WARN, "journal", reboot, "since a sweep, %.*s", (int)strcspn(stuck, "\n"),
                    stuck);
}

void check_board(struct checkup *checkup)
{
    const struct board *board = checkup->control->board;
    check_leftovers(checkup);
    if (board->is_jetson) {
        check_mode(checkup);
        check_caps(checkup);
        check_clocks(checkup);
    }
    g_autoptr(Sensors) sensors =
        sensors_probe(board->is_jetson, facts_get(checkup->machine->facts, FACT_GPU_PCI));
    g_auto(Reading) reading = sensors_read(sensors);
    checkup->sensor_blocked = reading.blocked;
    check_heat(checkup, &reading);
    check_power(checkup, &reading);
    if (board->is_jetson)
        check_over_current(checkup, reading.over_current);
    g_autofree char *load = load_describe(300 * NS_PER_MS);
    checkup_add(checkup, load ? GRADE_WARN : GRADE_PASS, "other load",
                load ? "stop it while you measure" : NULL, "%s", load ? load : "none");
}
