#include "report/bound_report.h"

#include "analysis/bound.h"
#include "util/text.h"

static const char *const CLOCK_WORDS[] = {
    [DOMAIN_GPU] = "GPU", [DOMAIN_EMC] = "memory", [DOMAIN_CPU] = "CPU"};
static const char *const CHOICES[] = {[DOMAIN_GPU] = "gpu", [DOMAIN_EMC] = "emc", [DOMAIN_CPU] = "cpu"};

/* "GPU and memory" */
static char *clocks_that(const struct bound *bound, enum clock_variation variation)
{
    GString *text = g_string_new(NULL);
    for (enum domain domain = 0; domain < DOMAIN_COUNT; domain++)
        if (bound->variations[domain] == variation)
            text_append_item(text, " and ", "%s", CLOCK_WORDS[domain]);
    return g_string_free(text, FALSE);
}

/* " About 70% of its time follows the GPU's clock, 20% the memory's."; "" if no clock moved apart. */
static char *shares_text(const struct bound *bound)
{
    GString *text = g_string_new(NULL);
    for (enum domain domain = 0; domain < DOMAIN_COUNT; domain++) {
        if (bound->variations[domain] != CLOCK_MOVED_APART)
            continue;
        if (text->len)
            g_string_append_printf(text, ", %.0f%% the %s's", 100 * bound->shares[domain],
                                   CLOCK_WORDS[domain]);
        else
            g_string_printf(text, " About %.0f%% of its time follows the %s's clock",
                            100 * bound->shares[domain], CLOCK_WORDS[domain]);
    }
    if (text->len)
        g_string_append_c(text, '.');
    return g_string_free(text, FALSE);
}

static char *why_unknown(const struct bound *bound)
{
    bool moved_together = bound->finding == BOUND_CLOCKS_MOVED_TOGETHER;
    g_autofree char *clocks = clocks_that(bound, moved_together ? CLOCK_MOVED_WITH_OTHERS : CLOCK_UNVARIED);
    if (moved_together)
        return g_strdup_printf("the %s clock moved only together with another", clocks);
    if (bound->finding == BOUND_CLOCK_UNVARIED)
        return g_strdup_printf("none of them varies the %s clock", clocks);
    if (bound->finding == BOUND_TOO_NOISY)
        return g_strdup("its repeats differ by more than the clocks would make them");
    return g_strdup("too few have locked clocks and the same cores");
}

void bound_report(struct advice *advice, const struct result *result)
{
    struct bound bound = bound_of(result);
    if (bound.finding == BOUND_UNASKED)
        return;
    g_autofree char *shares = shares_text(&bound);
    advice->topic = "bound";
    if (bound.finding == BOUND_BY_CLOCK) {
        advice_say(advice, CHOICES[bound.domain], bound.figure,
                   "In %s the program is bound by the %s clock.%s", result->setting,
                   CLOCK_WORDS[bound.domain], shares);
    } else if (bound.finding == BOUND_BY_NO_CLOCK) {
        advice_say(advice, "none", bound.figure,
                   "In %s the program is bound by none of the clocks: its time hardly follows them.",
                   result->setting);
    } else {
        g_autofree char *why = why_unknown(&bound);
        advice_say(advice, NULL, bound.figure,
                   "These settings cannot tell which clock the program follows in %s: %s.%s To find out, %s.",
                   result->setting, why, bound.finding == BOUND_CLOCK_UNVARIED ? shares : "",
                   bound.finding == BOUND_TOO_NOISY ? "give more --repeats"
                                                    : "vary each clock by itself, as 'jetmark tune' does");
    }
}
