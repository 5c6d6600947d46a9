#include "board/board.h"

#include "board/identity.h"
#include "board/nvpmodel.h"
#include "board/readback.h"
#include "board/remedy.h"
#include "board/sysfs.h"
#include "util/text.h"
#include "util/units.h"

#include <math.h>

double board_peak_gb_per_s(const struct facts *facts, double memory_hz)
{
    return memory_hz > 0 ? memory_hz * 2 * facts_number(facts, FACT_MEMORY_BUS_BITS) / 8 / 1e9 : NAN;
}

static void step_facts(struct board *board, const struct clocks *clocks, enum domain domain)
{
    g_autoptr(GArray) steps = clocks_steps(clocks, board->modes, domain);
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < steps->len; i++)
        text_append_item(list, " ", "%s", number_text((double)g_array_index(steps, int64_t, i) / 1e6).text);

    facts_set(board->facts, DOMAIN_STEP_FACTS[domain], list->str);
}

/* The fastest that the memory may run in the present mode. */
static int64_t memory_top_hz(const struct board *board, const struct clocks *clocks)
{
    g_autoptr(GArray) steps = clocks_steps(clocks, board->modes, DOMAIN_EMC);
    int64_t top_hz = steps_at_most(steps, G_MAXINT64);
    int64_t cap_hz = clocks_read_hz(clocks_emc_cap_file(clocks, board->modes), 1);
    if (!cap_hz && !board->not_in_force)
        cap_hz = mode_limit_hz(board->mode, DOMAIN_EMC, "MAX_FREQ");
    return cap_hz && (cap_hz < top_hz || !top_hz) ? cap_hz : top_hz;
}

/* The list of steps may end at the present cap, so a mode with no cap allows at least what any other does. */
static int64_t gpu_cap_hz(const struct board *board, const struct clocks *clocks, const struct mode *mode)
{
    int64_t cap_hz = mode_limit_hz(mode, DOMAIN_GPU, "MAX_FREQ");
    if (cap_hz)
        return cap_hz;
    g_autoptr(GArray) steps = clocks_steps(clocks, board->modes, DOMAIN_GPU);
    int64_t top_hz = steps_at_most(steps, G_MAXINT64);
    for (guint i = 0; i < board->modes->len; i++)
        top_hz = MAX(top_hz, mode_limit_hz(board->modes->pdata[i], DOMAIN_GPU, "MAX_FREQ"));
    return top_hz;
}

static int64_t emc_cap_hz(const struct board *board, const struct clocks *clocks, const struct mode *mode)
{
    g_autoptr(GArray) steps = clocks_steps(clocks, board->modes, DOMAIN_EMC);
    int64_t top_hz = steps_at_most(steps, G_MAXINT64);
    int64_t cap_hz = mode_limit_hz(mode, DOMAIN_EMC, "MAX_FREQ");
    return cap_hz && (cap_hz < top_hz || !top_hz) ? cap_hz : top_hz;
}

/* Of the first cluster, which no mode takes offline. 0 if unknown. */
static int64_t cpu_top_hz(const struct clocks *clocks, const struct mode *mode)
{
    for (guint i = 0; i < clocks->scalers->len; i++) {
        const struct scaler *cluster = clocks->scalers->pdata[i];
        struct range range;
        if (cluster->domain == DOMAIN_CPU)
            return readback_range(cluster, mode, &range, NULL) ? range.top_hz : 0;
    }
    return 0;
}

/* "15W:612:2133:1497 MAXN:1020:3199:1728", and the cap that is in force, which may be another's doing. */
static void cap_facts(struct board *board, const struct clocks *clocks)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; board->modes && i < board->modes->len; i++) {
        const struct mode *mode = board->modes->pdata[i];
        text_append_item(list, " ", "%s:%d:%d:%d", mode->name, clocks_mhz(gpu_cap_hz(board, clocks, mode)),
                         clocks_mhz(emc_cap_hz(board, clocks, mode)), clocks_mhz(cpu_top_hz(clocks, mode)));
    }
    facts_set(board->facts, FACT_MODE_CAPS_MHZ, list->str);
    facts_set(board->facts, FACT_GPU_CAP_HZ,
              clocks->gpu ? number_text((double)scaler_hz(clocks->gpu, "max_freq")).text : NULL);
}

/* "15W:6 7W:4" */
static void core_facts(struct board *board, guint fitted_count)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; fitted_count && board->modes && i < board->modes->len; i++) {
        const struct mode *mode = board->modes->pdata[i];
        text_append_item(list, " ", "%s:%d", mode->name, (int)fitted_count - mode_offline_count(mode));
    }
    facts_set(board->facts, FACT_CPU_CORES_FITTED, fitted_count ? number_text(fitted_count).text : NULL);
    facts_set(board->facts, FACT_MODE_CPU_CORES, list->str);
}

/* Of the cluster that is furthest below what the mode allows it. */
static void cpu_cap_facts(struct board *board, const struct clocks *clocks)
{
    double cap_hz = NAN;
    double modes_hz = NAN;
    for (guint i = 0; board->mode && i < clocks->scalers->len; i++) {
        const struct scaler *cluster = clocks->scalers->pdata[i];
        struct range range;
        if (cluster->domain != DOMAIN_CPU || !readback_range(cluster, board->mode, &range, NULL))
            continue;
        g_autofree char *governor_file = scaler_file(cluster, "governor");
        g_autofree char *governor = sysfs_text("%s", governor_file);
        double own_hz =
            (double)scaler_hz(cluster, text_equal(governor, "powersave") ? "min_freq" : "max_freq");
        if (isnan(cap_hz) || own_hz / (double)range.top_hz < cap_hz / modes_hz) {
            cap_hz = own_hz;
            modes_hz = (double)range.top_hz;
        }
    }
    facts_set_number(board->facts, FACT_CPU_CAP_HZ, cap_hz);
    facts_set_number(board->facts, FACT_CPU_MODE_CAP_HZ, modes_hz);
}

static void clock_facts(struct board *board)
{
    g_autoptr(Clocks) clocks = clocks_probe();
    int64_t locked_hz[DOMAIN_COUNT];
    readback_locked_hz(locked_hz);
    g_autoptr(GString) locked = g_string_new(NULL);
    for (enum domain domain = 0; domain < DOMAIN_COUNT; domain++) {
        step_facts(board, clocks, domain);
        if (locked_hz[domain])
            text_append_item(locked, "+", "%s%d", DOMAIN_NAMES[domain], clocks_mhz(locked_hz[domain]));
    }
    cap_facts(board, clocks);
    cpu_cap_facts(board, clocks);
    facts_set(board->facts, FACT_CLOCKS_LOCKED, locked->len ? locked->str : clocks->gpu ? "no" : NULL);
    facts_set(board->facts, FACT_PEAK_GB_PER_S,
              number_text(board_peak_gb_per_s(board->facts, (double)memory_top_hz(board, clocks))).text);
}

void board_refresh(struct board *board)
{
    board->mode = nvpmodel_current(board->modes);
    g_autofree char *difference = board->mode ? readback_mode_difference(board->modes, board->mode) : NULL;
    g_free(board->not_in_force);
    board->not_in_force = difference ? readback_not_in_force_text(board->mode, difference) : NULL;
    if (!board->is_jetson)
        return;
    g_autofree char *modes = modes_list(board->modes);
    g_autoptr(GPtrArray) cores = sysfs_glob(CPU_FOLDER "/cpu[0-9]*");
    core_facts(board, cores->len);
    facts_set(board->facts, FACT_MODES, modes);
    facts_set(board->facts, FACT_MODE, board->mode ? board->mode->name : NULL);
    facts_set(board->facts, FACT_MODE_IN_FORCE, !board->mode ? NULL : difference ? "no" : "yes");
    facts_set(board->facts, FACT_MODE_DIFFERS_IN, difference);
    facts_set(board->facts, FACT_SETTING_DEPLOYED, remedy_setting_is_deployed() ? "yes" : NULL);
    clock_facts(board);
}

struct board *board_probe(void)
{
    struct board *board = g_new0(struct board, 1);
    g_autoptr(GError) error = NULL;
    g_autoptr(Clocks) clocks = clocks_probe();
    board->facts = facts_new();
    identity_facts(board->facts);
    board->modes = modes_load(&error);
    board->is_jetson = facts_has(board->facts, FACT_SOC) || clocks->gpu || board->modes;
    g_autofree char *remedy = remedy_missing(remedy_nvpmodel_packages());
    if (!board->modes)
        board->no_modes = error ? g_strdup(error->message)
                          : board->is_jetson
                              ? g_strconcat("there is no " MODES_CONF "; ", remedy, NULL)
                              : g_strdup("this is no Jetson, and jetmark changes no other machine's clocks");
    board_refresh(board);
    return board;
}

void board_free(struct board *board)
{
    if (!board)
        return;
    facts_free(board->facts);
    g_clear_pointer(&board->modes, g_ptr_array_unref);
    g_free(board->no_modes);
    g_free(board->not_in_force);
    g_free(board);
}
