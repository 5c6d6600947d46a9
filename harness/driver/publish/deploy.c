#include "publish/deploy.h"

#include "board/limits.h"
#include "files/textfile.h"
#include "util/bounds.h"
#include "util/error.h"
#include "util/paths.h"
#include "util/shell.h"
#include "util/text.h"

#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FOLDER "deploy"
#define SCRIPT "jetmark-setting"
#define UNIT SCRIPT ".service"
#define MODE_FILE "nvpmodel-mode.conf"
#define BLANK_VALUES "MODULE='' MODE_ID='' CLOCKS='' GPU_HZ='' EMC_HZ='' CPU_KHZ='' LIMITS=''"

/* NULL if there is none. */
static const char *obstacle(const struct result *result)
{
    const struct conditions *seen = &result->conditions;
    bool has_clocks = true;
    for (enum domain domain = 0; domain < DOMAIN_COUNT; domain++)
        has_clocks &= (seen->requested_hz[domain] > 0) ==
                      (strstr(result->setting + strlen(result->mode), DOMAIN_NAMES[domain]) != NULL);
    /* The run may be a stranger's, and the script is for root. */
    if (!g_regex_match_simple("^p[0-9]{4}-[0-9]{4}$", facts_get(result->run->facts, FACT_BOARD), 0, 0))
        return "the run names no Jetson module";
    if (!(seen->mode_id >= 0) || (result->clocking == CLOCKS_FIXED && !has_clocks))
        return "its settings.csv does not say which mode and clocks were asked for";
    if (!limits_are_well_formed(seen->limits))
        return "the limits in its settings.csv are not as jetmark writes them";
    return result->clocking == CLOCKS_FOUND && !result_is_unlocked(result)
               ? "its clocks were locked by something else; measure with --clocks dynamic,max"
               : NULL;
}

static GString *template_of(const char *name, GError **error)
{
    g_autofree char *folder = paths_data("deploy");
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = textfile_read(path, LIMIT_CONFIG_BYTES, error);
    return text ? g_string_new(text) : NULL;
}

/* A run that has not stored its limits at least shows where its GPU was locked. */
static char *limits_of(const struct result *result)
{
    const struct conditions *seen = &result->conditions;
    if (*seen->limits || result->clocking != CLOCKS_MAX || !(seen->hz[DOMAIN_GPU] > 0))
        return g_strdup(seen->limits);
    return g_strdup_printf("gpu=%.0f:%.0f:", seen->hz[DOMAIN_GPU], seen->hz[DOMAIN_GPU]);
}

static const char *clocks_word(enum clocking clocking)
{
    if (clocking == CLOCKS_MAX)
        return "max";
    return clocking == CLOCKS_FIXED ? "fixed" : "dynamic";
}

static GString *script_for(const struct result *result, GError **error)
{
    const struct conditions *seen = &result->conditions;
    GString *script = template_of(SCRIPT, error);
    const char *place = script ? strstr(script->str, BLANK_VALUES) : NULL;
    if (!place)
        return script;
    double emc_hz = result->clocking == CLOCKS_MAX ? seen->hz[DOMAIN_EMC] : seen->requested_hz[DOMAIN_EMC];
    g_autofree char *limits = limits_of(result);
    g_autofree char *values = g_strdup_printf(
        "# The setting is %s.\nMODULE=%s MODE_ID=%.0f CLOCKS=%s GPU_HZ='%s' EMC_HZ='%s' "
        "CPU_KHZ='%s'\nLIMITS='%s'",
        result->setting, facts_get(result->run->facts, FACT_BOARD), seen->mode_id,
        clocks_word(result->clocking), number_text(seen->requested_hz[DOMAIN_GPU]).text,
        number_text(emc_hz).text, number_text(round(seen->requested_hz[DOMAIN_CPU] / 1000)).text, limits);
    gssize at = place - script->str;
    return g_string_insert(g_string_erase(script, at, strlen(BLANK_VALUES)), at, values);
}

static void say_install(struct document *document, const char *mode, const struct folder *folder,
                        const char *name, const char *target)
{
    g_autoptr(GString) line = g_string_new("sudo install -m");
    g_autofree char *path = g_build_filename(*folder->path == '-' ? "." : "", folder->path, name, NULL);
    shell_append(line, mode);
    shell_append(line, path);
    shell_append(line, target);
    document_code(document, line->str);
}

/* Each file that jetmark writes, and a line by which it is told from a user's own of that name. */
static const struct own_file {
    const char *name;
    const char *mark;
} OWN_FILES[] = {{SCRIPT, "jetmark wrote it, but it needs no jetmark."},
                 {UNIT, "The power mode and clocks that jetmark recommended"},
                 {MODE_FILE, " as a mode. Put it above the line with PM_CONFIG"}};

static bool is_own(const struct folder *folder, const struct own_file *file)
{
    g_autoptr(GString) content = folder_read(folder, file->name, LIMIT_CONFIG_BYTES, NULL);
    return content && strstr(content->str, file->mark);
}

bool deploy_withdraw(struct document *document, const struct folder *output, GError **error)
{
    struct stat info;
    if (fstatat(output->fd, FOLDER, &info, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISDIR(info.st_mode))
        return true;
    g_autoptr(Folder) folder = folder_open_inside(output, FOLDER, error);
    if (!folder)
        return false;
    bool removed_any = false;
    for (size_t i = 0; i < G_N_ELEMENTS(OWN_FILES); i++) {
        if (!is_own(folder, &OWN_FILES[i]))
            continue;
        if (!folder_remove(folder, OWN_FILES[i].name, error))
            return false;
        removed_any = true;
    }
    if (!removed_any)
        return true;
    /* This fails, as it should, if the user keeps anything there. */
    unlinkat(output->fd, FOLDER, AT_REMOVEDIR);
    if (document)
        document_text(document, "The script of an earlier answer is removed from %s.", folder->path);
    return true;
}

bool deploy_write(struct document *document, const struct result *result, const struct folder *output,
                  GError **error)
{
    if (obstacle(result)) {
        if (*result->mode)
            document_text(document, "No script for it is written, because %s.", obstacle(result));
        return deploy_withdraw(document, output, error);
    }
    g_autoptr(GString) script = script_for(result, error);
    g_autoptr(GString) unit = template_of(UNIT, error);
    if (!script || !unit || !deploy_withdraw(NULL, output, error))
        return false;
    g_autoptr(Folder) folder = folder_open_inside(output, FOLDER, error);
    if (!folder || !folder_write(folder, SCRIPT, script, error) || !folder_write(folder, UNIT, unit, error))
        return false;
    int fd = folder_open_for_append(folder, SCRIPT, error);
    if (fd >= 0) {
        fchmod(fd, 0755);
        close(fd);
    }
    document_text(document, "To put the board in %s now and after each boot:", result->setting);
    say_install(document, "755", folder, SCRIPT, "/usr/local/sbin/");
    say_install(document, "644", folder, UNIT, "/etc/systemd/system/");
    document_code(document, "sudo systemctl enable " SCRIPT " && sudo " SCRIPT " apply");
    document_text(document, "To undo that:");
    document_code(document, "sudo " SCRIPT " undo");
    if (!*result->conditions.limits)
        document_text(document,
                      "This run has not stored the mode's limits, so the script cannot tell if " MODES_CONF
                      " is edited; one from a new run can.");
    return true;
}

static GString *mode_text(const struct result *result, const struct mode *base, int id)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text,
                    "# %s as a mode. Put it above the line with PM_CONFIG in /etc/nvpmodel.conf.\n< "
                    "POWER_MODEL ID=%d NAME=TUNED_%d >\n",
                    result->setting, id, id);
    for (guint i = 0; i < base->lines->len; i++) {
        const struct mode_line *line = &g_array_index(base->lines, struct mode_line, i);
        bool is_limit = line->domain < DOMAIN_COUNT && text_has_word("MIN_FREQ MAX_FREQ", line->argument);
        double hz = is_limit ? result->conditions.requested_hz[line->domain] : NAN;
        g_string_append_printf(text, "%s %s %s\n", line->param, line->argument,
                               hz > 0 ? number_text(line->domain == DOMAIN_CPU ? round(hz / 1000) : hz).text
                                      : line->value);
    }
    return text;
}

bool deploy_write_mode(struct document *document, const struct result *result, const GPtrArray *modes,
                       const struct folder *output, GError **error)
{
    const struct mode *base =
        obstacle(result) ? NULL : modes_by_id(modes, (int64_t)result->conditions.mode_id);
    if (base && result->clocking != CLOCKS_FIXED)
        document_text(document,
                      result->clocking == CLOCKS_MAX
                          ? "It needs no mode of its own: it is %s with jetson_clocks, whose lock and idle "
                            "states no mode can hold."
                          : "It needs no mode of its own: it is mode %s, unchanged.",
                      base->name);
    if (!base || result->clocking != CLOCKS_FIXED)
        return true;
    int id = 0;
    for (guint i = 0; i < modes->len; i++)
        id = MAX(id, ((const struct mode *)modes->pdata[i])->id + 1);
    g_autoptr(GString) text = mode_text(result, base, id);
    g_autoptr(Folder) folder = folder_open_inside(output, FOLDER, error);
    if (!folder || !folder_write(folder, MODE_FILE, text, error))
        return false;
    document_text(
        document,
        "%s/" MODE_FILE
        " has it as nvpmodel mode %d. A mode can cap the memory clock but not hold it up, so frames may be "
        "slower in it; measure it with --modes before you ship it.",
        folder->path, id);
    return true;
}
