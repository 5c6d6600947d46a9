#include "doctor/checkup.h"

#include "util/text.h"
#include "util/version.h"

#include <pwd.h>
#include <unistd.h>

static void finding_free(gpointer data)
{
    struct finding *finding = data;
    g_free(finding->text);
    g_free(finding->fix);
    g_free(finding);
}

static char *fit_to_post(const char *text)
{
    g_autoptr(GRegex) home = g_regex_new("/home/[^/ ]+", 0, 0, NULL);
    g_autofree char *line = text_one_line(text);
    return g_regex_replace_literal(home, line, -1, 0, "~", 0, NULL);
}

/* A fix must work, so only the home that the reader's shell would expand ~ to is hidden. */
static char *fit_to_paste(const char *fix)
{
    const struct passwd *user = g_getenv("SUDO_USER") ? getpwnam(g_getenv("SUDO_USER")) : NULL;
    g_autofree char *escaped = g_regex_escape_string(user ? user->pw_dir : g_get_home_dir(), -1);
    g_autofree char *pattern = g_strdup_printf("(?<=^| )%s(?=/)", escaped);
    g_autoptr(GRegex) home = g_regex_new(pattern, 0, 0, NULL);
    g_autofree char *line = text_one_line(fix);
    return home ? g_regex_replace_literal(home, line, -1, 0, "~", 0, NULL) : g_steal_pointer(&line);
}

void checkup_add(struct checkup *checkup, enum grade grade, const char *check, const char *fix,
                 const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    struct finding *finding = g_new(struct finding, 1);
    *finding = (struct finding){grade, check, fit_to_post(text), fit_to_paste(fix)};
    g_ptr_array_add(checkup->findings, finding);
}

struct checkup *checkup_new(void)
{
    struct checkup *checkup = g_new0(struct checkup, 1);
    checkup->findings = g_ptr_array_new_with_free_func(finding_free);
    checkup->control = control_look();
    return checkup;
}

void checkup_free(struct checkup *checkup)
{
    control_release(checkup->control);
    machine_free(checkup->machine);
    g_ptr_array_unref(checkup->findings);
    g_free(checkup);
}

char *checkup_heading(const struct checkup *checkup)
{
    static const struct {
        const char *before;
        enum fact fact;
    } parts[] = {{"", FACT_MODEL}, {"module ", FACT_MODULE}, {"L4T ", FACT_L4T}, {"Linux ", FACT_LINUX}};
    const struct facts *facts = checkup->machine->facts;
    GString *line = g_string_new("jetmark " JETMARK_VERSION);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (facts_has(facts, parts[i].fact))
            text_append_item(line, ", ", "%s%s", parts[i].before, facts_get(facts, parts[i].fact));
    text_append_item(line, ", ", "%s", geteuid() == 0 ? "as root" : "without root");
    return g_string_free(line, FALSE);
}

const char *grade_word(enum grade grade)
{
    static const char *const words[] = {"pass", "warn", "fail", "unknown"};
    return words[grade];
}

void checkup_list(const struct checkup *checkup, GString *out)
{
    for (guint i = 0; i < checkup->findings->len; i++) {
        const struct finding *finding = checkup->findings->pdata[i];
        g_string_append_printf(out, "%-7s  %-12s %s\n", grade_word(finding->grade), finding->check,
                               finding->text);
        if (!text_empty(finding->fix))
            g_string_append_printf(out, "%21s fix: %s\n", "", finding->fix);
    }
}
