#include "report/health_report.h"

#include "analysis/board_limiters.h"
#include "analysis/run_limiters.h"
#include "render/plot.h"
#include "report/generation_report.h"
#include "report/overview.h"
#include "report/section.h"
#include "store/board_name.h"
#include "util/text.h"

#include <math.h>
#include <string.h>

static const enum tone TONES[] = {
    [HEALTH_UNKNOWN] = TONE_PLAIN, [HEALTH_NORMAL] = TONE_GOOD, [HEALTH_LOW] = TONE_BAD};

/* Above 1 is better. */
static double share_of_expected(const struct vital_sign *sign)
{
    return sign->measured ? pow(sign->measured->median / sign->expected, series_direction(sign->measured))
                          : NAN;
}

/* The limiter to name with the verdict; NULL if nothing holds the board back. */
static const struct limiter *chief_of(const GArray *limiters)
{
    return limiters->len && limiters_at(limiters, 0)->kind != LIMITER_WARNING ? limiters_at(limiters, 0)
                                                                              : NULL;
}

/* For picking the setting that the verdict is on. */
static int concern(const struct result *result)
{
    g_autoptr(GArray) limiters = limiters_of(result);
    enum health health = health_of(result);
    if (health != HEALTH_NORMAL)
        return health == HEALTH_LOW ? 3 : 2;
    return chief_of(limiters) && chief_of(limiters)->kind == LIMITER_FAULT;
}

static void say_unknown(struct document *document, const struct result *result, const char *where)
{
    if (!result || (!health_sign(result, VITAL_BANDWIDTH).measured &&
                    !health_sign(result, VITAL_FP32).measured && !result->conditions.failed)) {
        document_verdict(
            document, TONE_PLAIN,
            "UNKNOWN: this run lacks the figures to judge by; 'jetmark health' measures them on a GPU.");
        return;
    }
    struct vital_sign doubt = health_doubt(result);
    g_autoptr(GArray) limiters = limiters_of(result);
    const struct limiter *chief = chief_of(limiters);
    g_autofree char *fault =
        chief && chief->kind == LIMITER_FAULT
            ? g_strdup_printf(" The board is held back by %s.", limiter_cause_words(chief->cause))
            : g_strdup("");
    document_verdict(document, TONE_DOUBT, "UNKNOWN: %s cannot be judged%s: %s.%s", doubt.label, where,
                     doubt.source, fault);
}

enum health health_report_verdict(struct document *document, const struct run *run)
{
    const struct result *worst = NULL;
    for (guint i = 0; i < run->results->len; i++)
        if (!worst || concern(run->results->pdata[i]) > concern(worst))
            worst = run->results->pdata[i];
    enum health health = worst ? health_of(worst) : HEALTH_UNKNOWN;
    g_autofree char *where =
        worst && run->results->len > 1 ? g_strconcat(" in ", worst->setting, NULL) : g_strdup("");
    if (health == HEALTH_UNKNOWN) {
        say_unknown(document, worst, where);
        return health;
    }
    g_autoptr(GArray) limiters = limiters_of(worst);
    const struct limiter *first = chief_of(limiters);
    if (health == HEALTH_NORMAL) {
        bool has_fault = first && first->kind == LIMITER_FAULT;
        bool is_held = has_fault || (first && run->results->len == 1);
        document_verdict(document, has_fault ? TONE_DOUBT : TONE_GOOD,
                         "NORMAL: this %s is as fast as its clocks allow%s%s%s.", board_name(run->facts),
                         is_held ? ", but is held back by " : "",
                         is_held ? limiter_cause_words(first->cause) : "", is_held ? where : "");
        return health;
    }
    struct vital_sign lowest = {0};
    for (enum vital vital = VITAL_BANDWIDTH; vital < VITAL_COUNT; vital++) {
        struct vital_sign sign = health_sign(worst, vital);
        if (sign.health == HEALTH_LOW && !(share_of_expected(&lowest) <= share_of_expected(&sign)))
            lowest = sign;
    }
    document_verdict(document, TONE_BAD, "LOW: %s is %s%s, where %s is expected. Likely cause: %s.",
                     lowest.label, series_text(lowest.measured).text, where,
                     figure_text(lowest.expected, lowest.measured ? lowest.measured->unit : "").text,
                     first ? limiter_cause_words(first->cause) : "unknown");
    return health;
}

void health_report_limiters(struct document *document, const struct run *run)
{
    bool several = run->results->len > 1;
    g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint r = 0; r < run->results->len; r++) {
        const struct result *result = run->results->pdata[r];
        g_autoptr(GArray) limiters = limiters_of(result);
        for (guint i = 0; i < limiters->len; i++) {
            const struct limiter *limiter = limiters_at(limiters, i);
            /* In a sweep, the low modes were asked for. */
            if (several && limiter->cause == CAUSE_MODE)
                continue;
            bool names_setting = several && !board_limiter_is_of_firmware(limiter);
            char *text = g_strdup_printf("%s%s%s Fix: %s", names_setting ? result->setting : "",
                                         names_setting ? ": " : "", limiter->evidence, limiter->fix);
            if (g_hash_table_add(said, text))
                document_item(document, "%s", text);
        }
    }
}

static void add_record(struct table *table, const struct result *result, const struct vital_sign *sign)
{
    g_autoptr(GArray) limiters = limiters_of(result);
    table_text(table, facts_get(result->run->facts, FACT_BOARD));
    table_text(table, result->setting);
    table_text(table, sign->label);
    table_text(table, sign->measured ? sign->measured->case_name : NULL);
    table_text(table, sign->measured ? sign->measured->unit : NULL);
    table_number(table, sign->measured ? sign->measured->median : NAN);
    table_number(table, sign->expected);
    table_number(table, sign->peak);
    table_text(table, health_word(sign->health));
    table_text(table, chief_of(limiters) ? limiter_cause_words(chief_of(limiters)->cause) : NULL);
    table_text(table, sign->basis);
    table_text(table, sign->source);
}

static void add_row(struct table *table, const struct result *result, const struct vital_sign *sign)
{
    bool several = result->run->results->len > 1;
    table_printf(table, "%s%s%s", several ? result->setting : "", several ? ": " : "", sign->label);
    table_series(table, sign->measured);
    table_printf(table, "%s%s", sign->is_upper_bound ? "under " : "",
                 figure_text(sign->expected, sign->measured ? sign->measured->unit : "").text);
    if (sign->measured && sign->peak > 0)
        table_printf(table, "%.0f%%", 100 * sign->measured->median / sign->peak);
    else
        table_text(table, "");
    table_text(table, health_word(sign->health))->tone = TONES[sign->health];
    table_text(table, sign->health ? sign->basis : sign->measured ? "" : sign->source);
}

static struct table *records_table(struct document *document)
{
    return document_records(
        document, "board,setting,figure,case,unit,measured,expected,peak,verdict,cause,basis,source");
}

/* Returns its table. */
static struct table *add_signs(struct document *document, const struct run *run, bool sources)
{
    bool for_programs = document_is_for_programs(document);
    struct table *table =
        for_programs ? records_table(document)
                     : document_table(document, "Health,>measured,>expected,>of the peak,verdict,basis");
    g_autoptr(GHashTable) said = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < run->results->len * (VITAL_COUNT - 1); i++) {
        const struct result *result = run->results->pdata[i / (VITAL_COUNT - 1)];
        struct vital_sign sign = health_sign(result, 1 + i % (VITAL_COUNT - 1));
        (for_programs ? add_record : add_row)(table, result, &sign);
        if (sources && !for_programs && sign.measured &&
            (g_hash_table_add(said, (gpointer)sign.source) || run->results->len == 1))
            document_item(document, "%s: %s.", sign.label, sign.source);
    }
    return table;
}

void health_report_signs(struct document *document, const struct run *run, bool sources)
{
    add_signs(document, run, sources);
}

static bool has_a_vital(const struct run *run)
{
    for (guint i = 0; i < run->results->len; i++)
        for (enum vital vital = VITAL_BANDWIDTH; vital < VITAL_COUNT; vital++)
            if (health_sign(run->results->pdata[i], vital).measured)
                return true;
    return false;
}

enum health health_report_all(struct document *document, const struct run *run)
{
    bool of_models = generation_is_asked_of(run);
    bool of_board = !of_models || has_a_vital(run);
    enum health models = of_models ? generation_report_verdict(document, run) : HEALTH_UNKNOWN;
    enum health board = of_board ? health_report_verdict(document, run) : HEALTH_UNKNOWN;
    overview_caveats(document, run, true);
    if (of_board)
        health_report_limiters(document, run);
    struct table *table = of_board ? add_signs(document, run, true) : NULL;
    if (of_models && document_is_for_programs(document))
        generation_report_records(table ? table : records_table(document), run);
    else if (of_models)
        generation_report_signs(document, run, !of_board);
    return MAX(models, board);
}

void health_report_chart(struct gallery *gallery, const struct result *result)
{
    g_autoptr(Plot) plot = plot_new("bars", "health", "Measured against expected",
                                    "Share of what these clocks should give (%)", "");
    plot_option(plot, "by_verdict", "");
    for (int i = 0; i < 4; i++)
        plot_series(plot, "");
    double row = 0;
    for (enum vital vital = VITAL_BANDWIDTH; vital < VITAL_LAUNCH; vital++) {
        struct vital_sign sign = health_sign(result, vital);
        if (!sign.health)
            continue;
        g_autofree char *text =
            g_strdup_printf("%.0f%%, %s", 100 * share_of_expected(&sign), health_word(sign.health));
        plot->timer = sign.measured->key.timer;
        plot->series = sign.health == HEALTH_LOW ? 1 : 3;
        plot_tick(plot, ++row, sign.label);
        plot_point(plot, row, 100 * share_of_expected(&sign), NAN, NAN);
        plot_mark(plot, row, 0, text);
    }
    plot_limit(plot, 100, 0);
    gallery_add(gallery, plot);
}
