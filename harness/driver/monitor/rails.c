#include "monitor/rails.h"

#include "board/sysfs.h"
#include "util/clock.h"
#include "util/text.h"

#include <math.h>

#define MOST_WATTS 1000.0
/* An INA3221 can be set to no more than about this. */
#define LONGEST_INTERVAL_MS 51000

/*
 * Some rails feed others, so adding them all would count twice. The first layout whose rails are all present
 * gives the total. Thor without its VIN has none: its other rails leave out a third of the power.
 */
static const char *const TOTALS[] = {
    "VIN",                                /* Thor */
    "POM_5V_IN",                          /* Nano */
    "VDD_IN",                             /* TX2, Xavier NX, Orin NX, Orin Nano */
    "VDD_GPU_SOC VDD_CPU_CV VIN_SYS_5V0", /* AGX Orin */
    "GPU CPU SOC CV VDDRQ SYS5V",         /* AGX Xavier */
};

static void rail_free(gpointer data)
{
    struct rail *rail = data;
    g_free(rail->power);
    g_free(rail->millivolts);
    g_free(rail->milliamps);
    g_free(rail);
}

/* NULL for a channel that is unused or has no name. */
static struct rail *add_rail(GPtrArray *rails, const char *label)
{
    if (!label || !text_is_name(label) || text_equal(label, "NC"))
        return NULL;
    struct rail *rail = g_new0(struct rail, 1);
    rail->name = g_intern_string(label);
    g_ptr_array_add(rails, rail);
    return rail;
}

/* JetPack 4 */
static void probe_iio(GPtrArray *rails, const char *chip)
{
    for (int channel = 0; channel <= 3; channel++) {
        g_autofree char *label = sysfs_text("%s/rail_name_%d", chip, channel);
        struct rail *rail = add_rail(rails, label);
        if (!rail)
            continue;
        rail->power = g_strdup_printf("%s/in_power%d_input", chip, channel);
        rail->watts_per_count = 1e-3;
    }
}

/* A reading is the mean over one interval, and stands throughout the next. */
static int64_t hwmon_lag_ns(const char *chip)
{
    int64_t interval_ms = sysfs_number("%s/update_interval", chip);
    return 2 * CLAMP(interval_ms, 0, LONGEST_INTERVAL_MS) * NS_PER_MS;
}

/* Channels above 3 are shunt voltages and sums. */
static void probe_ina3221(GPtrArray *rails, const char *chip)
{
    int64_t lag_ns = hwmon_lag_ns(chip);
    for (int channel = 1; channel <= 3; channel++) {
        g_autofree char *label = sysfs_text("%s/in%d_label", chip, channel);
        struct rail *rail = add_rail(rails, label);
        if (!rail)
            continue;
        rail->millivolts = g_strdup_printf("%s/in%d_input", chip, channel);
        rail->milliamps = g_strdup_printf("%s/curr%d_input", chip, channel);
        rail->lag_ns = lag_ns;
    }
}

static void probe_ina238(GPtrArray *rails, const char *chip)
{
    static const char *const label_files[] = {"label", "power1_label", "in1_label"};
    g_autofree char *name = sysfs_text("%s/name", chip);
    struct rail *rail = NULL;
    for (size_t i = 0; !rail && text_equal(name, "ina238") && i < G_N_ELEMENTS(label_files); i++) {
        g_autofree char *label = sysfs_text("%s/%s", chip, label_files[i]);
        rail = add_rail(rails, label);
    }
    if (!rail)
        return;
    rail->power = g_strdup_printf("%s/power1_input", chip);
    rail->watts_per_count = 1e-6;
    rail->lag_ns = hwmon_lag_ns(chip);
}

static void probe_each(GPtrArray *rails, const char *pattern, void (*probe)(GPtrArray *, const char *))
{
    g_autoptr(GPtrArray) chips = sysfs_glob(pattern);
    for (guint i = 0; i < chips->len; i++)
        probe(rails, chips->pdata[i]);
}

static bool mark_total(GPtrArray *rails, const char *layout)
{
    g_auto(GStrv) wanted = text_split(layout, " ");
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    guint count = 0;
    for (guint i = 0; i < rails->len; i++) {
        const struct rail *rail = rails->pdata[i];
        count += text_has_word(layout, rail->name);
        if (text_has_word(layout, rail->name))
            g_hash_table_add(seen, (gpointer)rail->name);
    }
    bool fits = count == g_strv_length(wanted) && count == g_hash_table_size(seen);
    for (guint i = 0; fits && i < rails->len; i++)
        ((struct rail *)rails->pdata[i])->in_total =
            text_has_word(layout, ((struct rail *)rails->pdata[i])->name);
    return fits;
}

void rails_mark_total(GPtrArray *rails)
{
    for (size_t i = 0; i < G_N_ELEMENTS(TOTALS); i++)
        if (mark_total(rails, TOTALS[i]))
            return;
}

GPtrArray *rails_probe(void)
{
    GPtrArray *rails = g_ptr_array_new_with_free_func(rail_free);
    probe_each(rails, "/sys/bus/i2c/drivers/ina3221x/*-00*/iio:device*", probe_iio);
    probe_each(rails, "/sys/bus/i2c/drivers/ina3221/*-00*/hwmon/hwmon*", probe_ina3221);
    probe_each(rails, "/sys/class/hwmon/hwmon*", probe_ina238);
    rails_mark_total(rails);
    return rails;
}

static double count_in(const char *path)
{
    int64_t count = sysfs_number("%s", path);
    return count < 0 ? NAN : (double)count;
}

double rail_watts(const struct rail *rail)
{
    double watts = rail->power ? count_in(rail->power) * rail->watts_per_count
                               : count_in(rail->millivolts) * count_in(rail->milliamps) * 1e-6;
    return watts < MOST_WATTS ? watts : NAN;
}

char *rails_total_name(const GPtrArray *rails)
{
    GString *name = g_string_new(NULL);
    for (guint i = 0; i < rails->len; i++)
        if (((const struct rail *)rails->pdata[i])->in_total)
            text_append_item(name, "+", "%s", ((const struct rail *)rails->pdata[i])->name);
    return g_string_free(name, FALSE);
}
