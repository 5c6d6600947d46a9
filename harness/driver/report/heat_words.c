#include "report/heat_words.h"

#include "util/clock.h"

#include <math.h>

#define CANNOT_TELL "Cannot tell where the temperature is going: "
/* Smaller ripples are within the estimate's doubt. */
#define NAMED_RIPPLE_C 1.0
#define SEALED_BOX_SOAK_S 3600.0
/* A stranger's file may hold any time. */
#define LONGEST_TIME_S 1e9

struct short_text seconds_text(double time_s)
{
    return time_left_text((int64_t)(fmin(fmax(time_s, 0), LONGEST_TIME_S) * NS_PER_S));
}

struct short_text minutes_text(double time_s)
{
    double minutes = fmax(ceil(time_s / 60), 1);
    if (minutes >= 60)
        return seconds_text(60 * minutes);
    struct short_text text;
    g_snprintf(text.text, sizeof text.text, "%.0f min", minutes);
    return text;
}

double heat_words_shift_c(const struct run *run, double room_c)
{
    return isnan(room_c) ? 0 : room_c - facts_number(run->facts, FACT_AMBIENT_C);
}

static double highest_c(const struct heat *heat)
{
    return track_quantile(heat->peaks, track_interval(heat->peaks), 1);
}

static char *trip_text(const struct run *run, const struct heat *heat)
{
    return g_strdup_printf("%s trip point of %g °C", run_is_of_a_log(run) ? "an assumed" : "its",
                           heat->trip_c);
}

static const char *sealed_box_soak_text(const struct heat *heat)
{
    return 2 * interval_s(heat->load.interval) <= SEALED_BOX_SOAK_S ? "an hour" : "twice as long";
}

static char *forecast_text(const struct run *run, const struct heat *heat, double room_c, enum tone *tone)
{
    struct heat_outlook outlook = heat_outlook(heat, heat_words_shift_c(run, room_c));
    g_autofree char *trip = trip_text(run, heat);
    double shown_room_c = isnan(room_c) ? facts_number(run->facts, FACT_AMBIENT_C) : room_c;
    GString *text = g_string_new(NULL);
    if (isnan(heat->load.watts))
        g_string_append(text, "If the load was steady");
    else
        g_string_printf(text, "At %s", figure_text(heat->load.watts, "W").text);
    if (!isnan(shown_room_c))
        g_string_append_printf(text, ", in a room at %g °C", shown_room_c);
    g_string_append_printf(text, ", %s %s at about %.0f °C (estimated)", heat->temperature->sensor,
                           outlook.margin_c < 0 ? "would settle" : "settles", outlook.steady_c);
    if (heat->ripple_c >= NAMED_RIPPLE_C)
        g_string_append_printf(text, ", with peaks of %.0f °C", outlook.steady_c + heat->ripple_c);

    if (isnan(outlook.margin_c)) {
        *tone = TONE_PLAIN;
        g_string_append(text, ". No trip point is known for it.");
    } else if (outlook.margin_c < 0) {
        *tone = TONE_BAD;
        g_string_append_printf(text, ". So it throttles: it reaches %s about %s after the load begins.", trip,
                               minutes_text(outlook.trip_s).text);
    } else if (outlook.spare_c < 0) {
        *tone = TONE_DOUBT;
        g_string_append_printf(text, ". That is too near to %s to be sure that it holds.", trip);
    } else if (outlook.boxed_spare_c < 0) {
        *tone = TONE_DOUBT;
        g_string_append_printf(text,
                               ", which is %.0f °C under %s. Cannot tell whether it holds in a sealed box, "
                               "which may warm too slowly to show in %s; soak one for %s.",
                               outlook.margin_c, trip, minutes_text(interval_s(heat->load.interval)).text,
                               sealed_box_soak_text(heat));
    } else {
        *tone = TONE_GOOD;
        g_string_append_printf(text, ", which is %.0f °C under %s.", outlook.margin_c, trip);
    }
    return g_string_free(text, FALSE);
}

static char *unsettled_text(const struct heat *heat)
{
    static const char *const reasons[] = {[WARMING_TOO_SHORT] = "that is too short to show its curve",
                                          [WARMING_NOT_BENT] = "its curve has not bent enough to show an end",
                                          [WARMING_UNSURE] =
                                              "curves that end more than 2 °C apart fit it as well"};
    struct interval load = heat->load.interval;
    if (heat->warming.finding == WARMING_WANDERS)
        return g_strdup_printf(CANNOT_TELL "it follows no curve of warming, so the room, the fan or the load "
                                           "changed; %s got to %.0f °C. Keep those steady for a soak.",
                               heat->temperature->sensor, highest_c(heat));
    return g_strdup_printf(
        CANNOT_TELL "%s was at %.0f °C after %s of steady load, and %s. Run it for at least %s longer.",
        heat->temperature->sensor,
        track_mean(heat->temperature, (struct interval){load.until_s, load.until_s}),
        seconds_text(interval_s(load)).text, reasons[heat->warming.finding],
        minutes_text(heat->warming.more_s).text);
}

static char *throttled_text(const struct run *run, const struct heat *heat)
{
    struct interval whole = track_interval(heat->temperature);
    g_autofree char *trip = trip_text(run, heat);
    g_autoptr(GString) sign = g_string_new("the board was already throttling");
    if (run_is_of_a_log(run) && highest_c(heat) >= heat->trip_c - AT_TRIP_C)
        g_string_printf(sign, "the board was at %s, and so may have been throttling,", trip);
    else if (run_is_of_a_log(run))
        g_string_assign(
            sign, "the board's clock or watts fell as it levelled off, so it may have been throttling,");
    return g_strdup_printf(
        "With %s at up to %.0f °C, this load %s more cooling or a lower setting. " CANNOT_TELL "%s after %s.",
        heat->temperature->sensor, highest_c(heat), run_is_of_a_log(run) ? "probably needs" : "needs",
        sign->str, seconds_text(heat->throttled_s - whole.from_s).text);
}

char *heat_words_answer(const struct run *run, const struct heat *heat, double room_c, enum tone *tone)
{
    *tone = TONE_DOUBT;
    switch (heat->finding) {
    case HEAT_FORECAST:
        return forecast_text(run, heat, room_c, tone);
    case HEAT_UNSETTLED:
        return unsettled_text(heat);
    case HEAT_LOAD_CHANGED:
        return g_strdup_printf(CANNOT_TELL "the load kept changing, and was steady for %s at the most; %s "
                                           "got to %.0f °C. Keep one load on for at least 10 min.",
                               seconds_text(interval_s(heat->load.interval)).text, heat->temperature->sensor,
                               highest_c(heat));
    case HEAT_HOTTER_ELSEWHERE:
        return g_strdup_printf(
            CANNOT_TELL "%s got to %.0f °C after %s, outside its steady load. Keep what ran then on for at "
                        "least 10 min, by itself.",
            heat->temperature->sensor, highest_c(heat),
            seconds_text(track_first_at_least(heat->peaks, track_interval(heat->peaks), highest_c(heat)) -
                         track_at(heat->peaks, 0).time_s)
                .text);
    case HEAT_RISING_AGAIN:
        return g_strdup_printf(CANNOT_TELL
                               "%s had levelled off near %.0f °C, and at the end rose to %.0f °C. Check the "
                               "fan and the load, and run it for at least 10 min longer.",
                               heat->temperature->sensor, heat->warming.curve.end_value, heat_last_c(heat));
    case HEAT_FAN_SPEEDING_UP:
        return g_strdup_printf(CANNOT_TELL "the fan was still speeding up. Run it for at least %s longer.",
                               minutes_text(interval_s(heat->load.interval) / 2).text);
    case HEAT_THROTTLED:
        *tone = TONE_BAD;
        return throttled_text(run, heat);
    default:
        return g_strdup(CANNOT_TELL "no temperature of the chip was read.");
    }
}

static void append_sealed_box(GString *text, const struct heat *heat)
{
    struct heat_outlook outlook = heat_outlook(heat, 0);
    struct short_text length = minutes_text(interval_s(heat->load.interval));
    if (heat->warming.unseen_c <= WARMING_WITHIN_C)
        return;
    if (outlook.boxed_spare_c >= 0)
        g_string_append_printf(text, " A sealed box could add up to %.0f °C", ceil(heat->warming.unseen_c));
    else
        g_string_append(text, " A sealed box could add more");
    g_string_append_printf(text, " by warming too slowly to show in %s, so soak one for %s.", length.text,
                           sealed_box_soak_text(heat));
}

char *heat_words_room(const struct run *run, const struct heat *heat)
{
    double spare_c = floor(heat_outlook(heat, 0).spare_c);
    double ambient_c = facts_number(run->facts, FACT_AMBIENT_C);
    GString *text = g_string_new(NULL);
    if (!isnan(spare_c + ambient_c))
        g_string_printf(text, "The warmest room in which this load holds is about %.0f °C. ",
                        floor(ambient_c + spare_c));
    else if (spare_c >= 0)
        g_string_printf(text, "This load holds in a room that is up to %.0f °C warmer. ", spare_c);
    else if (spare_c < 0)
        g_string_printf(text, "This load needs a room that is %.0f °C cooler. ", -spare_c);
    g_string_append_printf(text, "The estimate is for this enclosure and this fan, to within about %g °C.",
                           WARMING_WITHIN_C);
    append_sealed_box(text, heat);
    if (!isnan(spare_c))
        g_string_append_printf(
            text, " In a warmer room, %s.",
            heat->fan_follows
                ? "a fan that can speed up gains some degrees, and the chip's leakage costs some"
                : "the chip's leakage may cost some degrees more");
    return g_string_free(text, FALSE);
}
