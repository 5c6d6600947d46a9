/* Whether a board will stay clear of throttling under the load of a soak or a log. */
#pragma once

#include "analysis/steady_load.h"
#include "analysis/warming.h"

/* A governor holds the chip just around its trip point. */
#define AT_TRIP_C 1.0

enum heat_finding {
    HEAT_UNREAD, /* no temperature was */
    HEAT_FORECAST,
    /* These cannot tell. */
    HEAT_UNSETTLED, /* the warming says why */
    HEAT_LOAD_CHANGED,
    HEAT_HOTTER_ELSEWHERE, /* than its steady load explains */
    HEAT_RISING_AGAIN,     /* at the end of that load, as when a fan fails */
    HEAT_FAN_SPEEDING_UP,
    HEAT_THROTTLED
};

struct heat {
    enum heat_finding finding;
    const struct track *temperature; /* of the zone that is nearest to its trip point */
    const struct track *peaks;       /* the same, unless its points are means */
    double trip_c;                   /* NaN if none is known */
    struct steady_load load;
    struct warming warming;
    double ripple_c;    /* by which the peaks stand above a forecast */
    double room_gain;   /* degrees for each degree of the room: over 1 if a hotter chip drew more */
    double throttled_s; /* from when the board was held back, or seems to have been; else NaN */
    bool fan_follows;   /* the temperature, or may: it was not seen at full speed */
};

struct heat heat_of(const struct course *course);

/* The temperature as the steady load ends. */
double heat_last_c(const struct heat *heat);

/* Of a forecast, in a room that is `room_shift_c` warmer than the run's. */
struct heat_outlook {
    double steady_c;
    double margin_c;      /* from its peaks to the trip point; NaN if that is not known */
    double trip_s;        /* after the load begins; NaN unless the margin is below 0 */
    double spare_c;       /* by how much the room may be warmer still, beyond the forecast's doubt */
    double boxed_spare_c; /* the same, if an enclosure is warming as much as the readings could hide */
};

struct heat_outlook heat_outlook(const struct heat *heat, double room_shift_c);

/* By how much the setting's last measurement warmed the board, if that was still going on; else NaN. */
double heat_still_rising_c(const struct course *course);
