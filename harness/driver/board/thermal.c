#include "board/thermal.h"

#include "board/fan.h"
#include "board/sysfs.h"
#include "util/text.h"

#include <math.h>
#include <string.h>

static void zone_free(gpointer data)
{
    g_free(((struct zone *)data)->folder);
    g_free(data);
}

/* A block that is powered off reads -256 °C on JetPack 5, and a sensor that is not ready exactly 0. */
bool thermal_is_believable(double celsius)
{
    return celsius > -60 && celsius < 200 && celsius != 0;
}

bool thermal_zone_is_real(const char *name)
{
    return g_ascii_strncasecmp(name, "PMIC", 4) != 0;
}

static double believable_celsius(int64_t thousandths)
{
    double celsius = (double)thousandths / 1000;
    return thermal_is_believable(celsius) ? celsius : NAN;
}

/* Of the zone's trip points of this type, the one that `pick` prefers. */
static double trip_celsius(const char *folder, const char *wanted_type, double (*pick)(double, double))
{
    g_autofree char *pattern = g_strconcat(folder, "/trip_point_*_type", NULL);
    g_autoptr(GPtrArray) trips = sysfs_glob(pattern);
    double celsius = NAN;
    for (guint i = 0; i < trips->len; i++) {
        const char *path = trips->pdata[i];
        g_autofree char *type = sysfs_text("%s", path);
        if (text_equal(type, wanted_type))
            celsius =
                pick(celsius, believable_celsius(sysfs_number("%.*stemp", (int)strlen(path) - 4, path)));
    }
    return celsius;
}

GPtrArray *thermal_probe(void)
{
    GPtrArray *zones = g_ptr_array_new_with_free_func(zone_free);
    g_autoptr(GPtrArray) folders = sysfs_glob("/sys/class/thermal/thermal_zone*");
    for (guint i = 0; i < folders->len; i++) {
        const char *folder = folders->pdata[i];
        g_autofree char *type = sysfs_text("%s/type", folder);
        if (!type || !text_is_name(type) || !thermal_zone_is_real(type))
            continue;
        struct zone *zone = g_new(struct zone, 1);
        /* Orin's lower passive trip point, at 70 °C, only warns of a hot surface. */
        *zone = (struct zone){g_intern_string(type), g_strdup(folder),
                              g_regex_match_simple("^([bm]?cpu|tj)", type, G_REGEX_CASELESS, 0),
                              trip_celsius(folder, "critical", fmin), trip_celsius(folder, "passive", fmax)};
        g_ptr_array_add(zones, zone);
    }
    return zones;
}

double zone_celsius(const struct zone *zone)
{
    return believable_celsius(sysfs_number("%s/temp", zone->folder));
}

bool zone_reads_zero(const struct zone *zone)
{
    return sysfs_number("%s/temp", zone->folder) == 0;
}

GPtrArray *thermal_brake_files(void)
{
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) devices = sysfs_glob("/sys/class/thermal/cooling_device*");
    for (guint i = 0; i < devices->len; i++) {
        g_autofree char *type = sysfs_text("%s/type", (char *)devices->pdata[i]);
        if (type && (strstr(type, "cpufreq") || strstr(type, "devfreq") || strstr(type, "balanced")))
            g_ptr_array_add(files, g_strconcat(devices->pdata[i], "/cur_state", NULL));
    }
    return files;
}

bool thermal_is_braking(void)
{
    g_autoptr(GPtrArray) files = thermal_brake_files();
    for (guint i = 0; i < files->len; i++)
        if (sysfs_number("%s", (char *)files->pdata[i]) > 0)
            return true;
    return false;
}

char *thermal_fan_file(void)
{
    if (sysfs_number("%s", FAN_SPEED_FILE) >= 0)
        return g_strdup(FAN_SPEED_FILE);
    g_autoptr(GPtrArray) chips = sysfs_glob("/sys/class/hwmon/hwmon*");
    for (guint i = 0; i < chips->len; i++) {
        g_autofree char *name = sysfs_text("%s/name", (char *)chips->pdata[i]);
        if (text_equal(name, "pwmfan"))
            return g_strconcat(chips->pdata[i], "/pwm1", NULL);
    }
    return NULL;
}
