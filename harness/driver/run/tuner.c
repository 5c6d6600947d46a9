#include "run/tuner.h"

#include "plan/clock_choice.h"
#include "plan/settings.h"

/* The frequencies to try for one clock, in rising order. One that cannot be set has only 0, for dynamic. */
static GArray *frequencies_to_try(const struct facts *facts, const struct mode *mode, enum domain domain)
{
    GArray *steps = clock_choice_steps(facts, mode, domain);
    if (!steps->len) {
        int64_t dynamic_hz = 0;
        g_array_append_val(steps, dynamic_hz);
    }
    return steps;
}

static void add_candidates(GArray *settings, const struct facts *facts, const struct mode *mode)
{
    g_autoptr(GArray) gpu_steps = frequencies_to_try(facts, mode, DOMAIN_GPU);
    g_autoptr(GArray) emc_steps = frequencies_to_try(facts, mode, DOMAIN_EMC);
    g_autoptr(GArray) cpu_steps = frequencies_to_try(facts, mode, DOMAIN_CPU);
    guint combination_count = gpu_steps->len * emc_steps->len * cpu_steps->len;
    /* A single combination would only repeat the mode's `max`. */
    if (combination_count == 1)
        return;
    for (guint cpu = 0; cpu < cpu_steps->len; cpu++) {
        for (guint emc = 0; emc < emc_steps->len; emc++) {
            for (guint gpu = 0; gpu < gpu_steps->len; gpu++) {
                struct setting setting = {.mode = mode, .clocking = CLOCKS_FIXED};
                setting.fixed_hz[DOMAIN_GPU] = g_array_index(gpu_steps, int64_t, gpu);
                setting.fixed_hz[DOMAIN_EMC] = g_array_index(emc_steps, int64_t, emc);
                setting.fixed_hz[DOMAIN_CPU] = g_array_index(cpu_steps, int64_t, cpu);
                setting.name = settings_name(&setting);
                g_array_append_val(settings, setting);
            }
        }
    }
}

struct tuner *tuner_new(const struct request *request, struct goal goal, int budget, GError **error)
{
    const struct board *board = request->control->board;
    const struct facts *facts = request_record(request)->run->facts;
    GArray *settings = settings_plan(request->config, board, control_home(request->control), facts, error);
    if (!settings)
        return NULL;
    struct tuner *tuner = g_new(struct tuner, 1);
    *tuner = (struct tuner){
        .goal = goal, .budget = budget, .settings = settings, .reference_count = settings->len};
    for (guint i = 0; i < tuner->reference_count; i++) {
        const struct setting *reference = tuner_setting_at(tuner, i);
        if (reference->clocking == CLOCKS_MAX)
            add_candidates(settings, facts, reference->mode);
    }
    return tuner;
}

void tuner_free(struct tuner *tuner)
{
    g_array_unref(tuner->settings);
    g_free(tuner);
}

const struct setting *tuner_setting_at(const struct tuner *tuner, guint index)
{
    return &g_array_index(tuner->settings, struct setting, index);
}

const struct setting *tuner_setting_named(const struct tuner *tuner, const char *name)
{
    for (guint i = 0; i < tuner->settings->len; i++) {
        const struct setting *setting = tuner_setting_at(tuner, i);
        if (setting->name == name)
            return setting;
    }
    return NULL;
}
