#include "plan/config.h"

#include "files/ini.h"
#include "files/textfile.h"
#include "plan/config_key.h"
#include "protocol/frame_file.h"
#include "util/bounds.h"
#include "util/clock.h"
#include "util/error.h"
#include "util/folder.h"
#include "util/paths.h"
#include "util/text.h"

#include <string.h>

#define HOUR_NS (3600 * NS_PER_S)
#define IN_CONFIG(field) offsetof(struct config, field)
#define IN_SELECTION(field) offsetof(struct selection, field)

static const struct config_key KEYS[] = {
    {"run", "repeats", KEY_INTEGER, IN_CONFIG(repeats), "5", 1, LIMIT_REPEATS},
    {"run", "precision", KEY_PERCENT, IN_CONFIG(precision)},
    {"run", "most_repeats", KEY_INTEGER, IN_CONFIG(most_repeats), NULL, 2, LIMIT_REPEATS},
    {"run", "timer", KEY_WORD, IN_CONFIG(timer), "auto", .words = "auto, cupti, events"},
    {"run", "gpu", KEY_WORD, IN_CONFIG(gpu), "required", .words = "required, optional"},
    {"run", "seed", KEY_INTEGER, IN_CONFIG(seed), "1", 0, G_MAXINT32},
    {"run", "warmup", KEY_DURATION, IN_CONFIG(warmup_ns), "5ms", 0, HOUR_NS},
    {"run", "sample_time", KEY_DURATION, IN_CONFIG(sample_ns), "20ms", 0, HOUR_NS},
    {"run", "case_limit", KEY_DURATION, IN_CONFIG(limit_ns), "20s", NS_PER_MS, HOUR_NS},
    {"run", "governor_limit", KEY_DURATION, IN_CONFIG(governor_ns), "4s", 0, HOUR_NS},
    {"run", "memory_budget", KEY_SIZE, IN_CONFIG(memory_bytes)},
    {"sweep", "modes", KEY_LIST, IN_CONFIG(modes)},
    {"sweep", "clocks", KEY_LIST, IN_CONFIG(clocks)},
    {"sweep", "probe_time", KEY_DURATION, IN_CONFIG(probe_ns), "600ms", 0, HOUR_NS},
    {"sweep", "cool_limit", KEY_DURATION, IN_CONFIG(cool_ns), "30s", 0, HOUR_NS},
    {"sweep", "settle_limit", KEY_DURATION, IN_CONFIG(settle_ns), "3min", 0, HOUR_NS},
    {"power", "cases", KEY_LIST, IN_CONFIG(power_cases)},
    {"power", "load_time", KEY_DURATION, IN_CONFIG(load_ns), "3s", NS_PER_MS, 24 * HOUR_NS},
    {"power", "idle_time", KEY_DURATION, IN_CONFIG(idle_ns), "1s", 0, HOUR_NS},
    {"power", "interval", KEY_DURATION, IN_CONFIG(interval_ns), "100ms", NS_PER_MS, 2 * NS_PER_S},
    {"program", "warmup_runs", KEY_INTEGER, IN_CONFIG(program_warmups), "1", 0, 1000},
    {"program", "name", KEY_TEXT, IN_CONFIG(program_name), .max = 100},
    {"program", "frame", KEY_TEXT, IN_CONFIG(frame), .max = FRAME_PATTERN_BYTES - 1},
    {"program", "frame_line", KEY_REGEX, IN_CONFIG(frame_line)},
    {"program", "find_frames", KEY_WORD, IN_CONFIG(find_frames), .words = "yes, no"},
    {"program", "soak", KEY_WORD, IN_CONFIG(soak), .words = "yes, no"},
    {"program", "stages", KEY_TEXT, IN_CONFIG(stages)},
    {"program", "deadline", KEY_DURATION, IN_CONFIG(deadline_ns), NULL, 1, HOUR_NS},
    {"program", "ready", KEY_REGEX, IN_CONFIG(ready)},
    {"program", "skip", KEY_DURATION, IN_CONFIG(skip_ns), NULL, 0, 24 * HOUR_NS},
    {"program", "duration", KEY_DURATION, IN_CONFIG(duration_ns), NULL, NS_PER_MS, 24 * HOUR_NS},
    {"program", "max_pause", KEY_DURATION, IN_CONFIG(max_pause_ns), NULL, NS_PER_MS, 24 * HOUR_NS},
    {"check", "threshold", KEY_PERCENT, IN_CONFIG(threshold)},
    {"check", "thresholds", KEY_THRESHOLDS, IN_CONFIG(thresholds)},
    {"check", "gate", KEY_LIST, IN_CONFIG(gate)},
    {0},
};

static const struct config_key SELECTION_KEYS[] = {
    {"", "variants", KEY_LIST, IN_SELECTION(variants)},
    {"", "sizes", KEY_SIZES, IN_SELECTION(sizes)},
    {"", "warmup", KEY_DURATION, IN_SELECTION(warmup_ns), NULL, 0, HOUR_NS},
    {"", "sample_time", KEY_DURATION, IN_SELECTION(sample_ns), NULL, 0, HOUR_NS},
    {0},
};

static const struct config_key *find_key(const struct config_key *keys, const char *section, const char *name)
{
    for (const struct config_key *key = keys; key->name; key++)
        if ((!section || text_equal(key->section, section)) && (!name || text_equal(key->name, name)))
            return key;
    return NULL;
}

void config_add_section_names(GPtrArray *names)
{
    for (const struct config_key *key = KEYS; key->name; key++)
        g_ptr_array_add(names, (gpointer)key->section);
}

static const char *nearest_key(const struct config_key *keys, const char *section, const char *name)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const struct config_key *key = keys; key->name; key++)
        if (!section || text_equal(key->section, section))
            g_ptr_array_add(names, (gpointer)key->name);
    return text_nearest(name, names);
}

static bool unknown_key(const struct config *config, const struct ini_section *section,
                        const struct ini_entry *entry, const char *nearest, GError **error)
{
    const struct config_key *elsewhere = find_key(KEYS, NULL, entry->key);
    if (elsewhere)
        return fail(error, EXIT_BAD_INPUT, "%s:%u: '%s' is not a key of [%s]; it belongs under [%s]",
                    config->path, entry->line, entry->key, section->name, elsewhere->section);
    return fail(error, EXIT_BAD_INPUT, "%s:%u: unknown key '%s' in [%s]; did you mean '%s'?", config->path,
                entry->line, entry->key, section->name, nearest);
}

/* A later metric replaces an earlier one of the same name. */
static bool add_metric(struct config *config, const char *value, GError **error)
{
    enum {
        MOST_METRICS = 32
    };
    g_autofree char *text = NULL;
    if (!config_key_set(&(struct config_key){.type = KEY_METRIC}, &text, value, error))
        return false;
    for (guint i = config->metrics->len; i-- > 0;)
        if (strncmp(config->metrics->pdata[i], text, strcspn(text, ":") + 1) == 0)
            g_ptr_array_remove_index(config->metrics, i);
    g_ptr_array_add(config->metrics, g_steal_pointer(&text));
    return config->metrics->len <= MOST_METRICS ||
           fail(error, EXIT_BAD_INPUT, "more than %d metrics; give fewer", MOST_METRICS);
}

static bool read_section(struct config *config, const struct ini_section *section,
                         const struct config_key *keys, void *holder, GError **error)
{
    const char *scope = keys == KEYS ? section->name : NULL;
    for (guint i = 0; i < section->entries->len; i++) {
        const struct ini_entry *entry = section->entries->pdata[i];
        const struct config_key *key = find_key(keys, scope, entry->key);
        /* A key is given once, so further metrics are metric2, metric_fps and so on. */
        bool is_metric = text_equal(scope, "program") && g_str_has_prefix(entry->key, "metric");
        if (!key && !is_metric)
            return unknown_key(config, section, entry, nearest_key(keys, scope, entry->key), error);
        if (!(key ? config_key_set(key, holder, entry->value, error)
                  : add_metric(config, entry->value, error))) {
            g_prefix_error(error, "%s:%u: %s: ", config->path, entry->line, entry->key);
            return false;
        }
        if (key == &SELECTION_KEYS[0])
            ((struct selection *)holder)->variants_line = entry->line;
    }
    return true;
}

static void selection_free(gpointer data)
{
    struct selection *selection = data;
    g_free(selection->benchmark);
    g_free(selection->variants);
    g_clear_pointer(&selection->sizes, g_array_unref);
    g_free(selection);
}

/* Anything after the benchmark's name only tells two of its sections apart: [memcpy large] */
static bool read_selection(struct config *config, const struct ini_section *section, GError **error)
{
    struct selection *selection = g_new(struct selection, 1);
    *selection = (struct selection){.benchmark = g_strndup(section->name, strcspn(section->name, " \t")),
                                    .line = section->line,
                                    .warmup_ns = -1,
                                    .sample_ns = -1};
    g_ptr_array_add(config->selections, selection);
    return read_section(config, section, SELECTION_KEYS, selection, error);
}

struct config *config_parse(const char *path, const char *text, GError **error)
{
    g_autoptr(GPtrArray) sections = ini_parse(path, text, error);
    if (!sections)
        return NULL;
    g_autoptr(Config) config = g_new0(struct config, 1);
    config->path = g_strdup(path);
    config->threshold = CONFIG_DEFAULT_THRESHOLD;
    config->metrics = g_ptr_array_new_with_free_func(g_free);
    config->selections = g_ptr_array_new_with_free_func(selection_free);
    for (const struct config_key *key = KEYS; key->name; key++)
        if (key->initial)
            config_key_set(key, config, key->initial, NULL);
    for (guint i = 0; i < sections->len; i++) {
        const struct ini_section *section = sections->pdata[i];
        bool ok = find_key(KEYS, section->name, NULL) ? read_section(config, section, KEYS, config, error)
                                                      : read_selection(config, section, error);
        if (!ok)
            return NULL;
    }
    return g_steal_pointer(&config);
}

/* A bare name means the shipped config even if a file or folder here happens to share it. */
static char *locate(const char *name_or_path, GError **error)
{
    if (strchr(name_or_path, '/'))
        return g_strdup(name_or_path);
    g_autofree char *folder = paths_data("configs");
    g_autofree char *shipped = g_strdup_printf("%s/%s.ini", folder, name_or_path);
    if (g_file_test(shipped, G_FILE_TEST_IS_REGULAR))
        return g_steal_pointer(&shipped);
    if (g_file_test(name_or_path, G_FILE_TEST_EXISTS))
        return g_strdup(name_or_path);
    g_autoptr(GPtrArray) files = folder_list(folder);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < files->len; i++) {
        const char *file = files->pdata[i];
        if (!g_str_has_suffix(file, ".ini"))
            continue;
        g_ptr_array_add(names, g_strndup(file, strlen(file) - strlen(".ini")));
        text_append_item(list, ", ", "%s", (char *)names->pdata[names->len - 1]);
    }
    if (names->len)
        error_set(error, EXIT_BAD_INPUT,
                  "there is no config or file '%s'; did you mean '%s'? (jetmark has: %s)", name_or_path,
                  text_nearest(name_or_path, names), list->str);
    else
        error_set(error, EXIT_BAD_INPUT, "there is no file '%s', and no configs in %s; install jetmark again",
                  name_or_path, folder);
    return NULL;
}

struct config *config_load(const char *name_or_path, GError **error)
{
    g_autofree char *path = locate(name_or_path, error);
    g_autofree char *text = path ? textfile_read(path, LIMIT_CONFIG_BYTES, error) : NULL;
    return text ? config_parse(path, text, error) : NULL;
}

void config_free(struct config *config)
{
    if (!config)
        return;
    for (const struct config_key *key = KEYS; key->name; key++)
        if (key->type >= KEY_WORD)
            g_free(G_STRUCT_MEMBER(char *, config, key->offset));
    g_free(config->path);
    g_ptr_array_unref(config->metrics);
    g_ptr_array_unref(config->selections);
    g_free(config);
}

int config_most_repeats(const struct config *config)
{
    enum {
        USUAL_MOST_REPEATS = 60
    };
    int64_t bound = config->most_repeats ? config->most_repeats : USUAL_MOST_REPEATS;
    return (int)MAX(config->repeats, config->precision > 0 ? bound : 0);
}

bool config_override(struct config *config, const char *key, const char *value, GError **error)
{
    g_autofree char *name = g_strdelimit(g_strdup(key), "-", '_');
    const struct config_key *known = find_key(KEYS, NULL, name);
    if (!value || (known ? config_key_set(known, config, value, error) : add_metric(config, value, error)))
        return true;
    g_prefix_error(error, "--%s: ", key);
    return false;
}

void config_write(const struct config *config, GString *out)
{
    const char *section = NULL;
    for (const struct config_key *key = KEYS; key->name; key++) {
        g_autofree char *value = config_key_text(key, config);
        if (!value)
            continue;
        if (!text_equal(section, key->section))
            g_string_append_printf(out, "\n[%s]\n", key->section);
        section = key->section;
        g_string_append_printf(out, "%s = %s\n", key->name, value);
        for (guint i = 0; key->offset == IN_CONFIG(program_warmups) && i < config->metrics->len; i++) {
            g_autofree char *quoted = config_quote(config->metrics->pdata[i]);
            g_string_append_printf(out, "metric%u = %s\n", i + 1, quoted);
        }
    }
}
