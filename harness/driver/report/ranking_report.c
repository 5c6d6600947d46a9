#include "report/ranking_report.h"

#include "analysis/causes.h"
#include "report/findings.h"
#include "util/text.h"

enum {
    MOST_LABELS = 8
};

static void put_reservations(GString *line, const struct rank *rank)
{
    g_autofree char *reservations = findings_brief(rank->assessment.reservations);
    if (*reservations)
        g_string_append_printf(line, " (%s: %s)", rank->result->label, reservations);
}

/* The one to give the fastest's speed against. */
static const struct rank *rival_of(const struct ranking *ranking, const struct result *reference)
{
    if (!reference)
        return ranking_at(ranking, ranking->ranked_count - 1);
    for (guint place = 1; place < ranking->ranked_count; place++)
        if (ranking_at(ranking, place)->result == reference)
            return ranking_at(ranking, place);
    return ranking_at(ranking, 1);
}

static void put_fastest(GString *line, const struct ranking *ranking, const struct result *reference,
                        double threshold)
{
    const struct rank *fastest = ranking_at(ranking, 0);
    guint close_count = ranking_count_close(ranking, threshold);
    if (ranking->ranked_count == 1) {
        g_string_printf(line, "%s is the only one that can be ranked", fastest->result->label);
    } else if (close_count) {
        g_string_printf(line, "%s and %s are the fastest, within %g%% of each other", fastest->result->label,
                        ranking_at(ranking, 1)->result->label, 100 * threshold);
        if (close_count > 1)
            g_string_append_printf(line, " and of %u more", close_count - 1);
    } else {
        const struct rank *rival = rival_of(ranking, reference);
        g_string_printf(line, "%s is the fastest, at %s× the speed of %s", fastest->result->label,
                        digits_text(rival->slowness / fastest->slowness).text, rival->result->label);
        if (ranking_lead_is_unclear(ranking))
            g_string_append_printf(line, ", but its lead over %s is within the noise",
                                   ranking_at(ranking, 1)->result->label);
    }
    put_reservations(line, fastest);
    g_string_append_c(line, '.');
}

static bool rails_differ(const struct ranking *ranking)
{
    const char *rail = causes_rail(ranking_at(ranking, 0)->result);
    for (guint place = 1; place < ranking->ranked_count; place++)
        if (causes_rail(ranking_at(ranking, place)->result) != rail)
            return true;
    return false;
}

static void put_most_per_watt(GString *line, const struct ranking *ranking, double threshold)
{
    const struct rank *best = ranking_most_per_watt(ranking, NULL);
    const struct rank *next = best ? ranking_most_per_watt(ranking, best) : NULL;
    if (!next)
        return;
    if (next->relative_energy < (1 + threshold) * best->relative_energy)
        g_string_append_printf(line, " %s and %s do the most per watt, within %g%% of each other",
                               best->result->label, next->result->label, 100 * threshold);
    else
        g_string_append_printf(line, " %s does the most per watt", best->result->label);
    g_string_append(line, rails_differ(ranking) ? ", but power is measured on different rails." : ".");
}

void ranking_report_verdict(struct document *document, const struct ranking *ranking,
                            const struct result *reference, double threshold)
{
    const struct rank *first = ranking_at(ranking, 0);
    if (flags_any(first->assessment.faults)) {
        g_autofree char *faults = findings_brief(first->assessment.faults);
        document_verdict(document, TONE_BAD, "None can be ranked (%s: %s).", first->result->label, faults);
        return;
    }
    if (!ranking->ranked_count)
        return;
    g_autoptr(GString) line = g_string_new(NULL);
    put_fastest(line, ranking, reference, threshold);
    put_most_per_watt(line, ranking, threshold);
    guint unranked_count = ranking->ranks->len - ranking->ranked_count;
    if (unranked_count)
        g_string_append_printf(line, " %u of %u cannot be ranked.", unranked_count, ranking->ranks->len);
    document_verdict(document, unranked_count ? TONE_DOUBT : TONE_PLAIN, "%s", line->str);
}

void ranking_report_unranked(struct document *document, const struct ranking *ranking)
{
    g_autoptr(GArray) findings = g_array_new(FALSE, FALSE, sizeof(struct finding_of));
    for (guint place = 0; place < ranking->ranks->len; place++) {
        const struct rank *rank = ranking_at(ranking, place);
        if (flags_any(rank->assessment.faults))
            g_array_append_vals(findings, &(struct finding_of){rank->result->label, rank->assessment.faults},
                                1);
    }
    if (findings->len)
        document_text(document, "Not ranked:");
    findings_explain(document, findings);
}

char *ranking_report_basis(const struct ranking *ranking, bool per_watt)
{
    const GPtrArray *labels = per_watt ? ranking->watt_labels : ranking->speed_labels;
    g_autofree char *list = text_join(labels, ", ", MOST_LABELS);
    return g_strdup_printf("%s %s%s.", per_watt ? "Speed per watt is" : "Speed is",
                           labels->len > 1 ? "the geometric mean of: " : "by ", list);
}
