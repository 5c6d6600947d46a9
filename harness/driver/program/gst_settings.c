#include "program/gst_settings.h"

#include <glib.h>
#include <string.h>

/* GST_DEBUG is a list such as "2,v4l2*:5". A later pattern overrides an earlier one, and any a bare level. */
static int level_in(const char *debug, const char *category)
{
    int default_level = 0;
    int own_level = -1;
    g_auto(GStrv) entries = g_strsplit(debug, ",", -1);
    for (char **entry = entries; *entry; entry++) {
        char *colon = strchr(*entry, ':');
        if (!colon) {
            default_level = gst_line_level(g_strstrip(*entry));
            continue;
        }
        *colon = '\0';
        if (g_pattern_match_simple(g_strstrip(*entry), category))
            own_level = gst_line_level(g_strstrip(colon + 1));
    }
    return own_level >= 0 ? own_level : default_level;
}

struct gst_settings gst_settings_of_user(void)
{
    const char *debug = g_getenv("GST_DEBUG");
    const char *tracers = g_getenv("GST_TRACERS");
    return (struct gst_settings){.tracer_level = debug ? level_in(debug, "GST_TRACER") : 0,
                                 .performance_level = debug ? level_in(debug, "GST_PERFORMANCE") : 0,
                                 .names_tracers = tracers && *tracers,
                                 .names_stats =
                                     tracers && g_regex_match_simple("(^|;)stats($|[;(])", tracers, 0, 0)};
}

static char **append(char **environment, const char *name, const char *separator, const char *addition)
{
    const char *own = g_environ_getenv(environment, name);
    g_autofree char *value = own && *own ? g_strconcat(own, separator, addition, NULL) : g_strdup(addition);
    return g_environ_setenv(environment, name, value, TRUE);
}

/*
 * The latency tracer would seem the closer fit. But in 1.14 it times no element, it counts no buffers, and it
 * works by sending events of its own through the pipeline. The stats tracer only watches.
 */
char **gst_settings_extend(const struct gst_settings *settings, char **environment, const char *folder)
{
    if (!settings->names_stats)
        environment = append(environment, "GST_TRACERS", ";", "stats");
    environment = append(environment, "GST_DEBUG", ",", "GST_TRACER:7");
    if (settings->performance_level < GST_DEBUG_LEVEL)
        environment = append(environment, "GST_DEBUG", ",", "GST_PERFORMANCE:5");
    /* GStreamer puts in the process id and a random number. The id alone would recur after an exec. */
    g_autofree char *path = g_build_filename(folder, "%p.%r", NULL);
    return g_environ_setenv(environment, "GST_DEBUG_FILE", path, TRUE);
}

bool gst_settings_ask_for(const struct gst_settings *settings, const struct gst_line *line)
{
    bool is_within_level = line->level <= settings->tracer_level;
    switch (line->kind) {
    case GST_LINE_DEBUG:
        return true;
    case GST_LINE_PERFORMANCE:
    case GST_LINE_SINK_DISCARDS:
    case GST_LINE_SINK_RELENTS:
        return line->level <= settings->performance_level;
    case GST_LINE_ABOUT_TRACERS:
        return is_within_level;
    case GST_LINE_OTHER_TRACER:
        /* A tracer that the user's settings do not name is one that the program has asked for. */
        return is_within_level || !settings->names_tracers;
    default:
        return is_within_level && settings->names_stats;
    }
}
