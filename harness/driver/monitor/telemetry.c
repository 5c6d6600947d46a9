#include "monitor/telemetry.h"

#include "files/csv.h"
#include "store/store.h"
#include "util/clock.h"

#include <math.h>

/* With 25 sensors, a fifth of the lines that a reader takes. */
enum {
    KEPT_READINGS = 4000
};

struct telemetry telemetry_begin(const struct facts *run_facts, double expected_ns)
{
    double before_s = fmin(fmax(facts_number(run_facts, FACT_DURATION_S), 0), 1e9);
    return (struct telemetry){.origin_ns = clock_now_ns() - (int64_t)(before_s * NS_PER_S),
                              .spacing_ns = (int64_t)((expected_ns + before_s * NS_PER_S) / KEPT_READINGS)};
}

void telemetry_put(GString *out, const char *setting, int repeat, int64_t elapsed_ns,
                   const struct channel *channel)
{
    if (isnan(channel->value))
        return;
    csv_put_text(out, setting);
    csv_put_number(out, repeat);
    csv_put_number(out, round((double)elapsed_ns / NS_PER_MS) / 1000);
    csv_put_text(out, channel->kind);
    csv_put_text(out, channel->name);
    csv_put_text(out, channel->unit);
    csv_put_number(out, channel->value);
    csv_end_row(out);
}

bool telemetry_store(struct telemetry *telemetry, const struct folder *folder, const char *setting,
                     int repeat, const GArray *readings, GError **error)
{
    g_autoptr(GString) out = g_string_new(NULL);
    for (guint r = 0; r < readings->len; r++) {
        const struct reading *reading = &g_array_index(readings, struct reading, r);
        int64_t elapsed_ns = reading->time_ns - telemetry->origin_ns;
        if (reading->time_ns < telemetry->next_ns)
            continue;
        /* The second term bounds a run that outlasts its estimate. */
        telemetry->next_ns = reading->time_ns + MAX(telemetry->spacing_ns, elapsed_ns / KEPT_READINGS * 2);
        for (guint c = 0; c < reading->channels->len; c++)
            telemetry_put(out, setting, repeat, elapsed_ns,
                          &g_array_index(reading->channels, struct channel, c));
    }
    return store_append_optional(folder, "telemetry.csv", out, error);
}

void telemetry_note_time(const struct telemetry *telemetry, struct facts *run_facts)
{
    facts_printf(run_facts, FACT_DURATION_S, "%.1f",
                 ceil((double)(clock_now_ns() - telemetry->origin_ns) / 1e8) / 10);
}
