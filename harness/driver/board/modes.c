#include "board/modes.h"

#include "board/remedy.h"
#include "board/sysfs.h"
#include "files/textfile.h"
#include "util/bounds.h"
#include "util/error.h"
#include "util/text.h"
#include "util/units.h"

#include <string.h>

const enum fact DOMAIN_STEP_FACTS[DOMAIN_COUNT] = {FACT_GPU_STEPS_MHZ, FACT_EMC_STEPS_MHZ,
                                                   FACT_CPU_STEPS_MHZ};
const char *const DOMAIN_NAMES[DOMAIN_COUNT] = {"gpu", "emc", "cpu"};

struct parser {
    GPtrArray *modes;
    GHashTable *paths; /* "PARAM ARGUMENT" to an interned path */
    const char *param; /* the section being read is this parameter's, */
    struct mode *mode; /* or this mode's, or neither */
};

static void mode_free(gpointer data)
{
    struct mode *mode = data;
    g_free(mode->name);
    g_free(mode->gating);
    g_array_unref(mode->lines);
    g_free(mode);
}

static const char *attribute(char *const *words, const char *prefix)
{
    for (; *words; words++)
        if (g_str_has_prefix(*words, prefix))
            return *words + strlen(prefix);
    return "";
}

static bool begin_mode(struct parser *parser, char *const *words, GError **error)
{
    int64_t id;
    const char *name = attribute(words, "NAME=");
    if (!parse_integer(attribute(words, "ID="), 0, 9999, &id) || !*name)
        return fail(error, EXIT_INCOMPLETE, "a POWER_MODEL needs an ID and a NAME");
    if (modes_by_id(parser->modes, id))
        return fail(error, EXIT_INCOMPLETE, "a second mode has ID %d", (int)id);
    struct mode *mode = g_new0(struct mode, 1);
    mode->id = (int)id;
    mode->name =
        text_is_name(name) && g_ascii_isalnum(*name) && !strchr(name, '/') ? g_strdup(name) : text_slug(name);
    mode->lines = g_array_new(FALSE, FALSE, sizeof(struct mode_line));
    /* Owners copy a mode and forget to rename it; rows of the two must still be told apart. */
    for (guint i = 0; i < parser->modes->len; i++) {
        g_autofree char *numbered = g_strdup_printf("%s.%d", mode->name, mode->id);
        if (text_equal(((struct mode *)parser->modes->pdata[i])->name, mode->name))
            text_assign(&mode->name, numbered);
    }
    g_ptr_array_add(parser->modes, parser->mode = mode);
    return true;
}

/* A _KNEXT twin is the path on the next kernel; whichever exists is the one in use. */
static const char *path_of(const struct parser *parser, const char *param, const char *argument)
{
    g_autofree char *key = g_strdup_printf("%s %s", param, argument);
    g_autofree char *next_key = g_strconcat(key, "_KNEXT", NULL);
    const char *path = g_hash_table_lookup(parser->paths, key);
    const char *next_path = g_hash_table_lookup(parser->paths, next_key);
    return next_path && (!path || !sysfs_exists(path)) ? next_path : path;
}

static bool add_line(struct parser *parser, char *const *words, GError **error)
{
    int64_t number;
    if (!words[1] || !words[2])
        return fail(error, EXIT_INCOMPLETE, "a mode's line needs a parameter, an argument and a value");
    struct mode_line line = {g_intern_string(words[0]), g_intern_string(words[1]), g_intern_string(words[2]),
                             path_of(parser, words[0], words[1]), DOMAIN_COUNT};
    bool is_frequency = text_equal(line.argument, "MAX_FREQ") || text_equal(line.argument, "MIN_FREQ");
    if (is_frequency && !g_ascii_string_to_signed(line.value, 10, -1, G_MAXINT64, &number, NULL))
        return fail(error, EXIT_INCOMPLETE, "'%s' is not a frequency", line.value);
    if (is_frequency)
        line.domain = text_equal(line.param, "GPU")          ? DOMAIN_GPU
                      : text_equal(line.param, "EMC")        ? DOMAIN_EMC
                      : g_str_has_prefix(line.param, "CPU_") ? DOMAIN_CPU
                                                             : DOMAIN_COUNT;
    g_array_append_val(parser->mode->lines, line);
    return true;
}

static bool parse_line(struct parser *parser, const char *text, GError **error)
{
    bool is_header = *text == '<';
    g_auto(GStrv) words = text_split(text, is_header ? " \t<>" : " \t");
    if (!*words || *text == '#')
        return true;
    if (is_header) {
        parser->mode = NULL;
        parser->param = text_equal(words[0], "PARAM") ? g_intern_string(attribute(words, "NAME=")) : NULL;
        return !text_equal(words[0], "POWER_MODEL") || begin_mode(parser, words, error);
    }
    if (parser->param && words[1])
        g_hash_table_insert(parser->paths, g_strdup_printf("%s %s", parser->param, words[0]),
                            (gpointer)g_intern_string(words[1]));
    return !parser->mode || add_line(parser, words, error);
}

static char *gating_of(const struct mode *mode)
{
    g_autoptr(GPtrArray) masks = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < mode->lines->len; i++) {
        const struct mode_line *line = &g_array_index(mode->lines, struct mode_line, i);
        if (g_str_has_suffix(line->param, "_POWER_GATING"))
            g_ptr_array_add(masks, g_strdup_printf("%s=%s", line->argument, line->value));
    }
    text_sort(masks);
    g_ptr_array_add(masks, NULL);
    return g_strjoinv(" ", (char **)masks->pdata);
}

GPtrArray *modes_parse(const char *text, GError **error)
{
    g_autoptr(GPtrArray) modes = g_ptr_array_new_with_free_func(mode_free);
    g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct parser parser = {modes, paths};
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (guint i = 0; lines[i]; i++) {
        g_autoptr(GError) cause = NULL;
        if (!parse_line(&parser, g_strstrip(lines[i]), &cause)) {
            error_set(error, EXIT_INCOMPLETE, MODES_CONF ":%u: %s; mend that line", i + 1, cause->message);
            return NULL;
        }
    }
    for (guint i = 0; i < modes->len; i++)
        ((struct mode *)modes->pdata[i])->gating = gating_of(modes->pdata[i]);
    if (modes->len)
        return g_steal_pointer(&modes);
    g_autofree char *remedy = remedy_missing(remedy_nvpmodel_packages());
    error_set(error, EXIT_INCOMPLETE, MODES_CONF " defines no mode; %s", remedy);
    return NULL;
}

GPtrArray *modes_load(GError **error)
{
    if (!sysfs_exists(MODES_CONF))
        return NULL;
    g_autofree char *path = sysfs_path(MODES_CONF);
    g_autofree char *text = textfile_read(path, LIMIT_CONFIG_BYTES, error);
    return text ? modes_parse(text, error) : NULL;
}

const struct mode *modes_by_id(const GPtrArray *modes, int64_t id)
{
    for (guint i = 0; modes && i < modes->len; i++)
        if (((const struct mode *)modes->pdata[i])->id == id)
            return modes->pdata[i];
    return NULL;
}

char *modes_list(const GPtrArray *modes)
{
    GString *list = g_string_new(NULL);
    for (guint i = 0; modes && i < modes->len; i++) {
        const struct mode *mode = modes->pdata[i];
        text_append_item(list, ", ", "%d %s", mode->id, mode->name);
    }
    return g_string_free(list, FALSE);
}

static const char *without_prefix(const char *name)
{
    return g_ascii_strncasecmp(name, "MODE_", 5) == 0 ? name + 5 : name;
}

/* Lower is closer; G_MAXINT is no match. */
static int closeness(const struct mode *mode, const char *word)
{
    int64_t id;
    if (parse_integer(word, 0, G_MAXINT, &id))
        return id == mode->id ? 0 : G_MAXINT;
    if (text_equal_nocase(mode->name, word))
        return 0;
    const char *bare = without_prefix(word);
    if (g_ascii_strncasecmp(without_prefix(mode->name), bare, strlen(bare)) != 0)
        return G_MAXINT;
    return without_prefix(mode->name)[strlen(bare)] ? 2 : 1;
}

const struct mode *modes_find(const GPtrArray *modes, const char *word, GError **error)
{
    int closest = G_MAXINT - 1;
    for (guint i = 0; i < modes->len; i++)
        closest = MIN(closest, closeness(modes->pdata[i], word));
    g_autoptr(GPtrArray) matches = g_ptr_array_new();
    for (guint i = 0; i < modes->len; i++)
        if (closeness(modes->pdata[i], word) == closest)
            g_ptr_array_add(matches, modes->pdata[i]);
    if (matches->len == 1)
        return matches->pdata[0];
    g_autofree char *candidates = modes_list(matches->len ? matches : modes);
    error_set(error, EXIT_BAD_INPUT, "%s '%s'; name one of: %s",
              matches->len ? "several modes fit" : "this board has no mode", word, candidates);
    return NULL;
}

int64_t mode_line_hz(const struct mode_line *line)
{
    int64_t value = g_ascii_strtoll(line->value, NULL, 10);
    /* -1 is the largest number, which nvpmodel itself prints in 32 or 64 bits. */
    if (value < 0 || value == G_MAXINT32 || value > G_MAXINT64 / 1000)
        return text_equal(line->argument, "MIN_FREQ") ? G_MAXINT64 : 0;
    return line->domain == DOMAIN_CPU ? value * 1000 : value;
}

int64_t mode_limit_hz(const struct mode *mode, enum domain domain, const char *argument)
{
    bool is_cap = text_equal(argument, "MAX_FREQ");
    int64_t limit_hz = 0;
    for (guint i = 0; mode && i < mode->lines->len; i++) {
        const struct mode_line *line = &g_array_index(mode->lines, struct mode_line, i);
        int64_t hz = line->domain == domain && text_equal(line->argument, argument) ? mode_line_hz(line) : 0;
        if (hz && (!limit_hz || (hz < limit_hz) == is_cap))
            limit_hz = hz;
    }
    return limit_hz;
}

bool mode_needs_reboot(const struct mode *from, const struct mode *to)
{
    return from && to && !text_equal(from->gating, to->gating);
}

int mode_offline_count(const struct mode *mode)
{
    int count = 0;
    for (guint i = 0; i < mode->lines->len; i++) {
        const struct mode_line *line = &g_array_index(mode->lines, struct mode_line, i);
        count += text_equal(line->param, "CPU_ONLINE") && text_equal(line->value, "0");
    }
    return count;
}
