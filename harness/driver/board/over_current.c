#include "board/over_current.h"

#include "board/identity.h"
#include "board/sysfs.h"
#include "util/text.h"

#include <math.h>
#include <string.h>

#define INTERRUPTS "/proc/interrupts"
#define INTERRUPT_NAME "soctherm_edp"

#define BATCH_S 2.0
/* Measured by owners of an Orin Nano Super and of a Thor. */
#define LOST_S_PER_EVENT 0.0005
#define THOR_LOST_S_PER_EVENT 0.000215
#define MOST_NORMAL_COST 0.02

static void counter_free(gpointer data)
{
    g_free(((struct over_current_counter *)data)->path);
    g_free(data);
}

static void add_counter(GPtrArray *counters, const char *name, const char *path, bool is_of_supply)
{
    struct over_current_counter *counter = g_new(struct over_current_counter, 1);
    *counter = (struct over_current_counter){g_intern_string(name), g_strdup(path), is_of_supply};
    g_ptr_array_add(counters, counter);
}

/* A line is "75:", a count for each core, and then words. */
static double count_interrupts(void)
{
    g_autofree char *path = sysfs_path(INTERRUPTS);
    g_autofree char *table = NULL;
    char *name = g_file_get_contents(path, &table, NULL, NULL) ? strstr(table, INTERRUPT_NAME) : NULL;
    if (!name)
        return NAN;
    *name = '\0';
    g_auto(GStrv) words = text_split(strrchr(table, '\n') ? strrchr(table, '\n') : table, " \n");
    double count = 0;
    for (int i = 1; words[0] && words[i] && g_ascii_isdigit(*words[i]); i++)
        count += g_ascii_strtod(words[i], NULL);
    return count;
}

const char *over_current_supply_counter(const struct facts *facts)
{
    const char *soc = facts_get(facts, FACT_SOC);
    /* Xavier NX, by NVIDIA's forum threads 204815 and 307919. */
    if (g_str_has_prefix(facts_get(facts, FACT_MODULE), "p3668"))
        return "oc2_";
    if (text_equal(soc, "tegra186") || text_equal(soc, "tegra194"))
        return NULL;
    /* On a Nano or TX1 the interrupt nearly always means the supply or its cable. */
    return text_equal(soc, "tegra210") ? INTERRUPT_NAME : "oc1_";
}

GPtrArray *over_current_probe(void)
{
    g_autoptr(Facts) identity = facts_new();
    identity_facts(identity);
    const char *supply = over_current_supply_counter(identity);
    GPtrArray *counters = g_ptr_array_new_with_free_func(counter_free);
    /* Orin and Thor call them event_cnt. Xavier and TX2 call them irq_cnt. */
    g_autoptr(GPtrArray) files = sysfs_glob("/sys/class/hwmon/hwmon*/oc[0-9]_*_cnt");
    for (guint i = 0; i < files->len; i++) {
        const char *name = strrchr(files->pdata[i], '/') + 1;
        add_counter(counters, name, files->pdata[i], supply && g_str_has_prefix(name, supply));
    }

    if (!counters->len && !isnan(count_interrupts()))
        add_counter(counters, INTERRUPT_NAME, INTERRUPTS, text_equal(supply, INTERRUPT_NAME));
    return counters;
}

double over_current_read(const struct over_current_counter *counter)
{
    if (text_equal(counter->path, INTERRUPTS))
        return count_interrupts();
    int64_t count = sysfs_number("%s", counter->path);
    return count < 0 ? NAN : (double)count;
}

double over_current_per_s(double events, double duration_s)
{
    return events / (duration_s + BATCH_S);
}

double over_current_cost(const struct facts *facts, double per_s)
{
    return per_s *
           (text_equal(facts_get(facts, FACT_SOC), "tegra264") ? THOR_LOST_S_PER_EVENT : LOST_S_PER_EVENT);
}

bool over_current_is_costly(const struct facts *facts, double per_s)
{
    return over_current_cost(facts, per_s) > MOST_NORMAL_COST;
}
