#include "analysis/gate.h"

#include "analysis/difference.h"
#include "util/error.h"
#include "util/text.h"
#include "view/view.h"

#include <string.h>

struct gate *gate_load(const char *config_name, const char *const *runs, GError **error)
{
    g_autoptr(Config) config = config_name ? config_load(config_name, error) : NULL;
    if (config_name && !config)
        return NULL;
    for (; !config && *runs; runs++) {
        g_autofree char *path = g_build_filename(*runs, "config.ini", NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS) && !(config = config_load(path, error)))
            return NULL;
    }
    return gate_of_config(config);
}

struct gate *gate_of_config(const struct config *config)
{
    struct gate *gate = g_new(struct gate, 1);
    *gate = (struct gate){.source = config ? g_strdup(config->path) : NULL,
                          .patterns = text_split(config ? config->gate : NULL, ","),
                          .threshold = config ? config->threshold : CONFIG_DEFAULT_THRESHOLD,
                          .rules = threshold_rules_parse(config ? config->thresholds : NULL, NULL)};
    return gate;
}

void gate_free(struct gate *gate)
{
    g_free(gate->source);
    g_strfreev(gate->patterns);
    g_array_unref(gate->rules);
    g_free(gate);
}

bool gate_override(struct gate *gate, const char *percent, GError **error)
{
    g_autoptr(Config) config = config_parse("", "", error);
    if (!config_override(config, "threshold", percent, error))
        return false;
    if (percent) {
        gate->threshold = config->threshold;
        g_array_set_size(gate->rules, 0);
    }
    return true;
}

struct gate *gate_for_check(struct gate_choice choice, const GPtrArray *baselines, const struct run *run,
                            GError **error)
{
    /* The baseline comes first, so that a run cannot loosen its own gate. */
    const struct run *newest = baselines->pdata[baselines->len - 1];
    g_autoptr(Gate) gate =
        gate_load(choice.config_name, (const char *[]){newest->path, run->path, NULL}, error);
    return gate && gate_override(gate, choice.percent, error) ? g_steal_pointer(&gate) : NULL;
}

bool gate_is_tail(const struct series *series)
{
    if (view_of(series->key.benchmark)->cases_are_named_by_user)
        return flags_has(series->flags, FLAG_TAIL);
    return g_str_has_prefix(series->key.metric, "p9") || strstr(series->key.metric, "_p9");
}

static bool only_on_request(const struct series *series)
{
    const char *metric = series->key.metric;
    bool is_worst = !view_of(series->key.benchmark)->cases_are_named_by_user &&
                    (text_equal(metric, "max") || g_str_has_suffix(metric, "_max"));
    return is_worst || gate_is_tail(series) || view_picks(view_of(series->key.benchmark)->ungated, series) ||
           flags_weigh(series->flags, FOR_GATE, WEIGHT_ON_REQUEST);
}

bool gate_selects(const struct gate *gate, const struct series *series)
{
    if (!series_direction(series) || flags_weigh(series->flags, FOR_GATE, WEIGHT_NEGLIGIBLE))
        return false;
    if (!*gate->patterns)
        return !only_on_request(series);
    for (char **pattern = gate->patterns; *pattern; pattern++)
        if ((strchr(*pattern, ':') || !only_on_request(series)) && series_matches(series, *pattern))
            return true;
    return false;
}

bool gate_takes(const struct gate *gate, const struct series *series)
{
    return level_exists(series) && gate_selects(gate, series);
}

double gate_threshold(const struct gate *gate, const struct series *series)
{
    for (guint i = gate->rules->len; i-- > 0;)
        if (series_matches(series, g_array_index(gate->rules, struct threshold_rule, i).pattern))
            return g_array_index(gate->rules, struct threshold_rule, i).threshold;
    return gate->threshold;
}
