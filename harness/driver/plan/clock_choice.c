#include "plan/clock_choice.h"

#include "board/clocks.h"
#include "board/sysfs.h"
#include "util/error.h"
#include "util/text.h"
#include "util/units.h"

#include <string.h>

enum {
    MOST_SCAN_STEPS = 8
};

struct term {
    enum {
        TERM_ABSENT,
        TERM_FIXED,
        TERM_TOP,
        TERM_SCAN
    } kind;
    int64_t hz;
};

struct choice {
    enum clocking clocking;
    struct term terms[DOMAIN_COUNT];
};

static bool parse_term(const char *text, struct choice *choice)
{
    for (enum domain domain = 0; domain < DOMAIN_COUNT; domain++) {
        struct term *term = &choice->terms[domain];
        if (g_ascii_strncasecmp(text, DOMAIN_NAMES[domain], 3) != 0 || term->kind != TERM_ABSENT)
            continue;
        const char *rest = text + 3;
        term->kind = text_equal_nocase(rest, "-scan")  ? TERM_SCAN
                     : text_equal_nocase(rest, "-max") ? TERM_TOP
                                                       : TERM_FIXED;
        return term->kind != TERM_FIXED || parse_frequency(rest, &term->hz);
    }
    return false;
}

static bool parse(const char *text, struct choice *choice, GError **error)
{
    *choice = (struct choice){0};
    while (choice->clocking < CLOCKS_FIXED && !text_equal_nocase(text, CLOCKING_WORDS[choice->clocking]))
        choice->clocking++;
    g_auto(GStrv) terms = g_strsplit(text, "+", -1);
    for (char **term = terms; choice->clocking == CLOCKS_FIXED && *term; term++)
        if (!parse_term(g_strstrip(*term), choice))
            return fail(
                error, EXIT_BAD_INPUT,
                "'%s' is not a choice of clocks; use dynamic, max, found, or for each of gpu, emc and cpu "
                "one of gpu612, gpu-max and gpu-scan, joined by +",
                text);
    return true;
}

bool clock_choice_check(const char *text, GError **error)
{
    struct choice choice;
    return parse(text, &choice, error);
}

/* Evenly spread over the steps, with both ends. */
static void scan(const GArray *allowed, GArray *picked)
{
    guint count = MIN(allowed->len, MOST_SCAN_STEPS);
    for (guint i = 0; i < count; i++) {
        guint index = count > 1 ? (i * (allowed->len - 1) + (count - 1) / 2) / (count - 1) : 0;
        g_array_append_vals(picked, &g_array_index(allowed, int64_t, index), 1);
    }
}

/* A step may be named by its whole MHz, cut short or rounded. */
static bool find_step(const GArray *steps, bool listed, enum domain domain, int64_t *hz, GError **error)
{
    int64_t below_hz = steps_at_most(steps, *hz);
    int64_t above_hz = steps_at_least(steps, *hz);
    int64_t nearest_hz = !below_hz || (above_hz && above_hz - *hz < *hz - below_hz) ? above_hz : below_hz;
    if (ABS(nearest_hz - *hz) < 1000000) {
        *hz = nearest_hz;
        return true;
    }
    /* Where the board lists no steps, the reading back decides. */
    if (!listed && below_hz && above_hz)
        return true;
    const char *name = DOMAIN_NAMES[domain];
    return fail(
        error, EXIT_BAD_INPUT,
        "this board's %s clock has no step at %s MHz; the nearest is %s%d ('jetmark info' lists them)", name,
        number_text((double)*hz / 1e6).text, name, clocks_mhz(nearest_hz));
}

/* With no mode to go by, the present limit is the cap. */
static int64_t cap_hz(const struct clocks *clocks, const struct mode *mode, enum domain domain)
{
    int64_t hz = mode_limit_hz(mode, domain, "MAX_FREQ");
    if (!mode && domain == DOMAIN_EMC)
        hz = clocks_read_hz(clocks->emc.cap, 1);
    for (guint i = 0; !mode && i < clocks->scalers->len; i++) {
        const struct scaler *scaler = clocks->scalers->pdata[i];
        int64_t max_hz = scaler->domain == domain ? scaler_hz(scaler, "max_freq") : 0;
        hz = max_hz && (!hz || max_hz < hz) ? max_hz : hz;
    }
    return hz ? hz : G_MAXINT64;
}

static GArray *steps_of(const struct facts *facts, enum domain domain)
{
    GArray *steps = g_array_new(FALSE, FALSE, sizeof(int64_t));

    g_auto(GStrv) words = text_split(facts_get(facts, DOMAIN_STEP_FACTS[domain]), " ");
    int64_t hz;
    for (char **word = words; *word; word++)
        if (parse_frequency(*word, &hz))
            g_array_append_val(steps, hz);
    return steps;
}

GArray *clock_choice_steps(const struct facts *facts, const struct mode *mode, enum domain domain)
{
    g_autoptr(Clocks) clocks = clocks_probe();
    g_autoptr(GArray) steps = steps_of(facts, domain);
    int64_t top_hz = steps_at_most(steps, cap_hz(clocks, mode, domain));
    /* A slow memory clock under GPU load can stall a board. */
    int64_t floor_hz =
        domain == DOMAIN_EMC ? steps_at_most(steps, G_MAXINT64) / 4 : mode_limit_hz(mode, domain, "MIN_FREQ");
    GArray *allowed = g_array_new(FALSE, FALSE, sizeof(int64_t));
    for (int64_t hz = steps_at_least(steps, MIN(floor_hz, top_hz)); hz && hz <= top_hz;
         hz = steps_at_least(steps, hz + 1))
        g_array_append_val(allowed, hz);
    return allowed;
}

/* The frequencies that one term stands for; 0 for a clock that is left dynamic. */
static bool resolve(struct term term, enum domain domain, const struct facts *facts, const struct mode *mode,
                    GArray *picked, char **beyond_cap, GError **error)
{
    g_autoptr(Clocks) clocks = clocks_probe();
    g_autoptr(GArray) listed = clocks_listed_steps(clocks, domain);
    g_autoptr(GArray) steps = steps_of(facts, domain);
    int64_t top_hz = steps_at_most(steps, cap_hz(clocks, mode, domain));
    if (term.kind != TERM_ABSENT && !top_hz)
        return fail(error, EXIT_INCOMPLETE, "cannot read the steps of the %s clock; %s", DOMAIN_NAMES[domain],
                    domain == DOMAIN_EMC && !sysfs_may_change()
                        ? "they need root"
                        : "leave that clock out, or use dynamic and max");
    if (term.kind == TERM_FIXED && !find_step(steps, listed->len, domain, &term.hz, error))
        return false;
    g_autoptr(GArray) allowed = clock_choice_steps(facts, mode, domain);
    if (term.kind == TERM_SCAN)
        scan(allowed, picked);
    else if (term.hz <= top_hz)
        g_array_append_vals(picked, term.kind == TERM_TOP ? &top_hz : &term.hz, 1);
    else if (!*beyond_cap)
        *beyond_cap =
            g_strdup_printf("%s%d is above the %d MHz that %s allows", DOMAIN_NAMES[domain],
                            clocks_mhz(term.hz), clocks_mhz(top_hz), mode ? mode->name : "the board");
    return true;
}

bool clock_choice_expand(const char *text, const struct facts *facts, const struct mode *mode,
                         GArray *settings, char **beyond_cap, GError **error)
{
    struct choice choice;
    if (!parse(text, &choice, error))
        return false;
    g_autoptr(GArray) made = g_array_new(FALSE, FALSE, sizeof(struct setting));
    g_array_append_vals(made, &(struct setting){.mode = mode, .clocking = choice.clocking}, 1);
    for (enum domain domain = 0; choice.clocking == CLOCKS_FIXED && domain < DOMAIN_COUNT; domain++) {
        g_autoptr(GArray) picked = g_array_new(FALSE, FALSE, sizeof(int64_t));
        if (!resolve(choice.terms[domain], domain, facts, mode, picked, beyond_cap, error))
            return false;
        guint before = made->len;
        for (guint i = 0; i < before * picked->len; i++) {
            struct setting setting = g_array_index(made, struct setting, i / picked->len);
            setting.fixed_hz[domain] = g_array_index(picked, int64_t, i % picked->len);
            g_array_append_val(made, setting);
        }
        g_array_remove_range(made, 0, before);
    }
    g_array_append_vals(settings, made->data, made->len);
    return true;
}
