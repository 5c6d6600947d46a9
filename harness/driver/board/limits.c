#include "board/limits.h"

#include "board/clocks.h"
#include "board/sysfs.h"
#include "util/text.h"

#include <string.h>

static void add_cores(GString *limits)
{
    g_autoptr(GPtrArray) cores = sysfs_glob(CPU_FOLDER "/cpu[0-9]*");
    g_autoptr(GString) online = g_string_new(NULL);
    for (guint i = 0; i < cores->len; i++)
        if (sysfs_number("%s/online", (char *)cores->pdata[i]) != 0)
            text_append_item(online, "+", "%s", (char *)cores->pdata[i] + strlen(CPU_FOLDER "/cpu"));
    if (online->len)
        text_append_item(limits, " ", "cores=%s", online->str);
}

static void add_scaler(GString *limits, const struct scaler *scaler)
{
    g_autofree char *core = g_path_get_dirname(scaler->folder);
    const char *name = scaler->domain == DOMAIN_CPU   ? strrchr(core, '/') + 1
                       : scaler->domain == DOMAIN_GPU ? "gpu"
                                                      : "bwmgr";
    int64_t least = scaler_hz(scaler, "min_freq") / scaler->unit_hz;
    int64_t most = scaler_hz(scaler, "max_freq") / scaler->unit_hz;
    g_autofree char *governor_file = scaler_file(scaler, "governor");
    g_autofree char *governor = sysfs_text("%s", governor_file);
    if (least && most)
        text_append_item(limits, " ", "%s=%" G_GINT64_FORMAT ":%" G_GINT64_FORMAT ":%s", name, least, most,
                         governor && text_is_name(governor) ? governor : "");
}

static bool is_further_limit(const struct mode_line *line)
{
    bool is_cap =
        text_equal(line->argument, "MAX_FREQ") && line->domain != DOMAIN_GPU && line->domain != DOMAIN_CPU;
    bool is_a_scalers = line->path && strstr(line->path, "/bwmgr/");
    return line->path && !is_a_scalers && (is_cap || g_str_has_suffix(line->param, "_POWER_GATING"));
}

char *limits_now(const struct mode *mode)
{
    GString *limits = g_string_new(NULL);
    g_autoptr(Clocks) clocks = clocks_probe();
    add_cores(limits);
    for (guint i = 0; i < clocks->scalers->len; i++)
        add_scaler(limits, clocks->scalers->pdata[i]);
    for (guint i = 0; mode && i < mode->lines->len; i++) {
        const struct mode_line *line = &g_array_index(mode->lines, struct mode_line, i);
        int64_t value = is_further_limit(line) ? sysfs_number("%s", line->path) : UNKNOWN;
        g_autofree char *item =
            g_strdup_printf("%s.%s=%" G_GINT64_FORMAT, line->param, line->argument, value);
        if (value >= 0 && limits_are_well_formed(item))
            text_append_item(limits, " ", "%s", item);
    }
    return g_string_free(limits, FALSE);
}

bool limits_are_well_formed(const char *limits)
{
    return g_regex_match_simple(
        "^( ?(cores=[0-9+]+|(gpu|bwmgr|cpu[0-9]+)=[0-9]+:[0-9]+:[\\w-]*|\\w+\\.\\w+=[0-9]+)(?= |$))*$",
        limits, G_REGEX_DOLLAR_ENDONLY | G_REGEX_RAW, 0);
}
