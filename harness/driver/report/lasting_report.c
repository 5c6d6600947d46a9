#include "report/lasting_report.h"

#include "report/heat_words.h"
#include "util/text.h"

#include <math.h>

enum {
    S_PER_HOUR = 3600,
    S_PER_DAY = 24 * S_PER_HOUR
};

bool lasting_leads(const struct lasting *lasting)
{
    return lasting->settings->len && lasting->kind != SOAK_OF_CASES;
}

/* "the rate 'cam0'" */
static char *speed_name(const struct track *speed)
{
    const char *what = text_equal(speed->kind, KIND_RATE) ? "the rate" : "the p99";
    return text_equal(speed->sensor, SENSOR_FRAMES) ? g_strdup(what)
                                                    : g_strdup_printf("%s '%s'", what, speed->sensor);
}

static char *cause_text(const struct lasting_setting *setting)
{
    static const char *const causes[] = {
        [SLOWDOWN_UNSEEN] = "No sensor shows why, so look at the program and at what else ran",
        [SLOWDOWN_HEAT] = "The cause is heat",
        [SLOWDOWN_POWER_LIMIT] = "The cause is the GPU's power limit",
        [SLOWDOWN_OVER_CURRENT] = "The cause is over-current events",
        [SLOWDOWN_MEMORY] = "The cause is a lack of memory",
        [SLOWDOWN_CLOCK] = "No limit was seen"};
    const struct endurance *endurance = &setting->endurance;
    GString *text = g_string_new(causes[endurance->cause]);
    if (endurance->cause == SLOWDOWN_HEAT && setting->heat.temperature)
        g_string_append_printf(text, ": %s reached %.0f °C", setting->heat.temperature->sensor,
                               track_quantile(setting->heat.temperature, endurance->slow, 1));
    if (endurance->clock)
        g_string_append_printf(text, ", %s the %s clock fell from %.0f to %.0f MHz",
                               endurance->cause == SLOWDOWN_CLOCK ? "but" : "and", endurance->clock->sensor,
                               endurance->first_hz / 1e6, endurance->slow_hz / 1e6);
    return g_string_free(text, FALSE);
}

static char *slowdown_text(const struct lasting_setting *setting)
{
    const struct endurance *endurance = &setting->endurance;
    const char *unit = endurance->speed->unit;
    g_autofree char *name = speed_name(endurance->speed);
    g_autofree char *cause = cause_text(setting);
    g_autofree char *recovery =
        endurance->finding == ENDURANCE_DIPPED
            ? g_strdup_printf(" for %s, and then recovered", seconds_text(interval_s(endurance->slow)).text)
            : g_strdup("");
    return g_strdup_printf("The speed did not hold: after %s, %s %s from %s to %s%s. %s.",
                           seconds_text(endurance->slow.from_s - setting->course->start_s).text, name,
                           text_equal(endurance->speed->kind, KIND_RATE) ? "fell" : "rose",
                           figure_text(endurance->first_value, unit).text,
                           figure_text(endurance->slow_value, unit).text, recovery, cause);
}

static struct short_text memory_left_text(double left_s)
{
    if (left_s < 2 * S_PER_DAY)
        return minutes_text(left_s);
    struct short_text days;
    g_snprintf(days.text, sizeof days.text, "%.0f days", left_s / S_PER_DAY);
    return days;
}

/* Why a speed that held so far may not last; "" if nothing says so. */
static char *threat_text(const struct lasting_setting *setting, enum tone *tone)
{
    const struct heat *heat = &setting->heat;
    struct heat_outlook outlook =
        heat->finding == HEAT_FORECAST ? heat_outlook(heat, 0) : (struct heat_outlook){0};
    *tone = TONE_DOUBT;
    if (setting->misses_deadline)
        return g_strdup(", but its p99 misses the deadline");
    if (heat->finding == HEAT_THROTTLED)
        return g_strdup(", but the board was throttling for heat");
    if (outlook.margin_c < 0)
        return g_strdup_printf(", but the board is on its way to throttling, after about %s",
                               minutes_text(outlook.trip_s).text);
    if (!isnan(setting->growth.left_s))
        return g_strdup_printf(", but its memory keeps growing, and runs out in about %s",
                               memory_left_text(setting->growth.left_s).text);
    if (outlook.spare_c < 0)
        return g_strdup(", but the board will get near to throttling");
    if (outlook.boxed_spare_c < 0)
        return g_strdup(", but that is too short to show that a sealed box stays cool enough");
    if (heat->finding != HEAT_FORECAST)
        return g_strdup(", but it is not known how hot the board will get");
    *tone = TONE_GOOD;
    return g_strdup("");
}

static char *went_wrong_text(const struct lasting_setting *setting)
{
    const struct endurance *endurance = &setting->endurance;
    GString *text = g_string_new("The speed did not hold: the program went wrong");
    if (endurance->speed)
        g_string_append_printf(text, ", and gave its last figure after %s",
                               seconds_text(endurance->whole.until_s - setting->course->start_s).text);
    return g_string_free(g_string_append(text, ". A soak needs one that works until it is stopped."), FALSE);
}

static char *too_hot_text(const struct lasting_setting *setting)
{
    const struct track *temperature = setting->heat.temperature;
    return g_strdup_printf("The board got too hot: the soak was stopped after %s, with %s at %.0f °C.",
                           seconds_text(track_last(temperature).time_s - setting->course->start_s).text,
                           temperature->sensor, track_last(temperature).value);
}

static char *speed_text(const struct lasting_setting *setting, enum tone *tone)
{
    const struct endurance *endurance = &setting->endurance;
    *tone = TONE_BAD;
    if (setting->end == SOAK_WENT_WRONG && endurance->finding != ENDURANCE_FELL)
        return went_wrong_text(setting);
    if (endurance->finding > ENDURANCE_HELD)
        return slowdown_text(setting);
    if (setting->end == SOAK_INTERRUPTED && setting->heat.finding == HEAT_THROTTLED)
        return too_hot_text(setting);
    *tone = TONE_DOUBT;
    if (endurance->finding == ENDURANCE_UNKNOWN && (endurance->speed || setting->end == SOAK_INTERRUPTED))
        return g_strdup("Cannot tell whether the speed holds: too little of it was measured.");
    if (endurance->finding == ENDURANCE_UNKNOWN)
        return g_strdup("Cannot tell whether the speed holds: the program gave none over time; give "
                        "--find-frames, --frame or --metric.");
    struct short_text length = seconds_text(interval_s(endurance->whole));
    struct short_text speed = figure_text(endurance->first_value, endurance->speed->unit);
    if (setting->end == SOAK_INTERRUPTED)
        return g_strdup_printf("The speed held at %s until the soak was stopped, after %s.", speed.text,
                               length.text);
    g_autofree char *threat = threat_text(setting, tone);
    return g_strdup_printf("The speed held at %s for %s%s.", speed.text, length.text, threat);
}

static bool heat_is_the_verdict(const struct lasting *lasting, double room_c)
{
    return lasting->kind == SOAK_IN_A_LOG || !isnan(room_c);
}

static char *with_setting(const struct lasting *lasting, const struct lasting_setting *setting,
                          const char *text)
{
    return lasting->settings->len > 1 ? g_strconcat(setting->course->setting, ": ", text, NULL)
                                      : g_strdup(text);
}

void lasting_report_verdicts(struct document *document, const struct lasting *lasting, double room_c)
{
    if (!lasting_leads(lasting) && isnan(room_c))
        return;
    for (guint i = 0; i < lasting->settings->len; i++) {
        const struct lasting_setting *setting = lasting_at(lasting, i);
        enum tone tone;
        g_autofree char *answer = heat_is_the_verdict(lasting, room_c)
                                      ? heat_words_answer(setting->course->run, &setting->heat, room_c, &tone)
                                      : speed_text(setting, &tone);
        g_autofree char *text = with_setting(lasting, setting, answer);
        document_verdict(document, tone, "%s", text);
    }
}

/* One setting's details. */
struct speaker {
    struct advice *advice;
    const struct lasting *lasting;
    const struct lasting_setting *setting;
};

static void say(struct speaker speaker, const char *topic, const char *choice, struct advice_figure figure,
                const char *sentence)
{
    g_autofree char *text = with_setting(speaker.lasting, speaker.setting, sentence);
    figure.setting = speaker.setting->course->setting;
    speaker.advice->topic = topic;
    advice_say_figure(speaker.advice, choice, figure, text);
}

static void say_speed(struct speaker speaker)
{
    const struct endurance *endurance = &speaker.setting->endurance;
    bool has_fallen = endurance->finding > ENDURANCE_HELD;
    bool has_held = endurance->finding == ENDURANCE_HELD && speaker.setting->end == SOAK_FINISHED;
    enum tone tone;
    g_autofree char *text = speed_text(speaker.setting, &tone);
    struct advice_figure figure = {.value = NAN};
    if (has_fallen)
        figure = (struct advice_figure){.metric = "fell_after",
                                        .unit = "s",
                                        .value = endurance->slow.from_s - speaker.setting->course->start_s};
    const char *choice = tone == TONE_BAD ? "fell" : NULL;
    say(speaker, "soak", has_held ? "held" : choice, figure, text);
}

static void say_heat(struct speaker speaker, double room_c)
{
    const struct run *run = speaker.setting->course->run;
    const struct heat *heat = &speaker.setting->heat;
    enum tone tone;
    g_autofree char *answer = heat_words_answer(run, heat, room_c, &tone);
    struct advice_figure figure = {.metric = "temperature", .unit = "°C", .value = NAN};
    if (heat->finding == HEAT_FORECAST)
        figure.value = heat_outlook(heat, heat_words_shift_c(run, room_c)).steady_c;
    if (!heat_is_the_verdict(speaker.lasting, room_c) || document_is_for_programs(speaker.advice->document))
        say(speaker, "steady-temperature", NULL, figure, answer);
    if (heat->finding != HEAT_FORECAST)
        return;
    g_autofree char *room = heat_words_room(run, heat);
    figure.value = floor(facts_number(run->facts, FACT_AMBIENT_C) + floor(heat_outlook(heat, 0).spare_c));
    say(speaker, "warmest-room", NULL, figure, room);
}

static void say_growth(struct speaker speaker)
{
    struct memory_growth growth = speaker.setting->growth;
    if (isnan(growth.bytes_per_s))
        return;
    g_autoptr(GString) text =
        g_string_new(speaker.lasting->kind == SOAK_IN_A_LOG ? "The memory in use" : "The program's memory");
    g_string_append_printf(text, " keeps growing, by %s an hour.",
                           figure_text(growth.bytes_per_s * S_PER_HOUR, "bytes").text);
    if (!isnan(growth.left_s))
        g_string_append_printf(text, " At that rate it runs out in about %s.",
                               memory_left_text(growth.left_s).text);
    say(speaker, "memory-growth", NULL,
        (struct advice_figure){.metric = "time_left", .unit = "s", .value = growth.left_s}, text->str);
}

static void say_log(struct document *document, const struct lasting_setting *setting)
{
    const struct facts *facts = setting->course->run->facts;
    const struct track *breaks = course_track(setting->course, KIND_LOG, SENSOR_BREAK);
    struct interval load = setting->heat.load.interval;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "The log covers %s", seconds_text(facts_number(facts, FACT_DURATION_S)).text);
    if (facts_has(facts, FACT_LOG_INTERVAL_ASSUMED_S))
        g_string_append_printf(text,
                               ", assuming that its lines without a time stamp are %s s apart (if they are "
                               "closer, the answer may be too cool)",
                               facts_get(facts, FACT_LOG_INTERVAL_ASSUMED_S));
    if (breaks)
        g_string_append_printf(text, ", with %u gap%s or reboot%s", breaks->points->len,
                               text_plural(breaks->points->len), text_plural(breaks->points->len));
    g_string_append_c(text, '.');
    if (setting->heat.finding == HEAT_FORECAST)
        g_string_append_printf(text, " The answer is for its heaviest steady load, from %s to %s.",
                               seconds_text(load.from_s).text, seconds_text(load.until_s).text);
    g_string_append_printf(text,
                           " A log gives no trip point, so %s °C is assumed; 'jetmark info' on the board "
                           "gives its own as slowdown_c, which you can put in run.csv.",
                           facts_get(facts, FACT_SLOWDOWN_C));
    document_text(document, "%s", text->str);
}

void lasting_report_details(struct advice *advice, const struct lasting *lasting, double room_c)
{
    for (guint i = 0; i < lasting->settings->len; i++) {
        struct speaker speaker = {advice, lasting, lasting_at(lasting, i)};
        bool speed_is_unsaid =
            heat_is_the_verdict(lasting, room_c) || document_is_for_programs(advice->document);
        if (lasting->kind == SOAK_OF_A_PROGRAM && speed_is_unsaid)
            say_speed(speaker);
        say_heat(speaker, room_c);
        say_growth(speaker);
        if (lasting->kind == SOAK_IN_A_LOG)
            say_log(advice->document, speaker.setting);
    }
}
