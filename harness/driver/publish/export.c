#include "publish/export.h"

#include "analysis/assessment.h"
#include "files/csv.h"
#include "files/date.h"
#include "protocol/names.h"
#include "render/formats.h"
#include "util/text.h"

#include <math.h>

/* Whether a tracker would take the row for a good figure though it is none. A rate of 0 speaks for itself. */
static bool is_misleading(const struct series *series, struct flags program_faults)
{
    if (series->status != STATUS_OK || series_has_zero_rate(series))
        return false;
    flags_remove(&program_faults, FLAG_ZERO_RATE);
    struct assessment assessment = {0};
    assess_row(&assessment, series, FOR_GATE);
    return flags_any(assessment.faults) || (workload_faults_reach(series) && flags_any(program_faults));
}

/* The rows that are ok and valid; or with `misleading`, those that are ok and not valid. */
static GPtrArray *rows_of(const struct run *run, bool misleading)
{
    GPtrArray *rows = g_ptr_array_new();
    for (guint r = 0; r < run->results->len; r++) {
        const struct result *result = run->results->pdata[r];
        struct flags program_faults = workload_faults(result, NULL);
        for (guint i = 0; i < result->series->len; i++) {
            struct series *series = result->series->pdata[i];
            /* A tracker would alert on a part of a frame that grew, though the frame got shorter. */
            if (text_equal(series->key.benchmark, FRAME_BENCHMARK))
                continue;
            if (series->status == STATUS_OK && is_misleading(series, program_faults) == misleading)
                g_ptr_array_add(rows, series);
        }
    }
    return rows;
}

guint export_count_invalid(const struct run *run)
{
    g_autoptr(GPtrArray) rows = rows_of(run, true);
    return rows->len;
}

void export_csv(const struct run *run, GString *out)
{
    int64_t started_s;
    g_autoptr(GDateTime) started = date_parse(facts_get(run->facts, FACT_STARTED), &started_s, NULL)
                                       ? g_date_time_new_from_unix_utc(started_s)
                                       : NULL;
    g_autofree char *date = started ? g_date_time_format(started, "%Y-%m-%dT%H:%M:%SZ") : g_strdup("");
    g_autoptr(GPtrArray) invalid = rows_of(run, true);
    for (guint i = 0; i < run->series->len; i++) {
        const struct series *series = run->series->pdata[i];
        const char *names[] = {date,
                               facts_get(run->facts, FACT_BOARD),
                               series->key.setting,
                               series->case_name,
                               series->key.metric,
                               series->key.timer,
                               series->unit,
                               status_name(series->status)};
        const double figures[] = {series->values->len, series->median, series->ci_low, series->ci_high};
        for (size_t n = 0; n < G_N_ELEMENTS(names); n++)
            csv_put_text(out, names[n]);
        for (size_t f = 0; f < G_N_ELEMENTS(figures); f++)
            csv_put_number(out, figures[f]);
        csv_put_text(out, run->name);
        g_autofree char *label = text_for_display(facts_get(run->facts, FACT_LABEL));
        csv_put_text(out, label);
        bool is_valid = series->status == STATUS_OK && !g_ptr_array_find(invalid, series, NULL);
        csv_put_text(out, is_valid ? "yes" : "no");
        csv_put_text(out, flags_text(series->flags));
        csv_end_row(out);
    }
}

/* Figures from different timers must never share a history. */
static void put_name(GString *out, const struct series *series)
{
    g_autofree char *name = g_strdup_printf("%s %s %s (%s)", series->key.setting, series->case_name,
                                            series->key.metric, series->key.timer);
    json_put_text(out, name);
}

void export_bencher(const struct run *run, GString *out)
{
    const char *separator = "{";
    g_autoptr(GPtrArray) rows = rows_of(run, false);
    for (guint i = 0; i < rows->len; i++) {
        const struct series *series = rows->pdata[i];
        /* A measure has one unit and one direction, and Bencher's own "latency" is in nanoseconds. */
        g_autofree char *words = g_strconcat(series_direction(series) > 0 ? "throughput " : "",
                                             text_equal(series->unit, "%") ? "percent" : series->unit, NULL);
        g_autofree char *slug = text_slug(text_equal(series->unit, "ns")  ? "latency"
                                          : text_equal(series->unit, "J") ? "joules"
                                          : text_equal(series->unit, "W") ? "watts"
                                                                          : words);
        g_autofree char *measure = g_ascii_strdown(slug, -1);
        g_string_append_printf(out, "%s\n  ", separator);
        put_name(out, series);
        g_string_append_printf(out, ": {\"%s\": {\"value\": %s", measure, number_text(series->median).text);
        if (isfinite(series->ci_low) && isfinite(series->ci_high))
            g_string_append_printf(out, ", \"lower_value\": %s, \"upper_value\": %s",
                                   number_text(series->ci_low).text, number_text(series->ci_high).text);
        g_string_append(out, "}}");
        separator = ",";
    }
    g_string_append(out, *separator == '{' ? "{}\n" : "\n}\n");
}

static void export_github(const struct run *run, int direction, GString *out)
{
    const char *separator = "[";
    g_autoptr(GPtrArray) rows = rows_of(run, false);
    for (guint i = 0; i < rows->len; i++) {
        const struct series *series = rows->pdata[i];
        if (series_direction(series) != direction)
            continue;
        g_string_append_printf(out, "%s\n  {\"name\": ", separator);
        put_name(out, series);
        json_put_text(g_string_append(out, ", \"unit\": "), series->unit);
        g_string_append_printf(out, ", \"value\": %s", number_text(series->median).text);
        if (isfinite(series->ci_high - series->ci_low))
            g_string_append_printf(out, ", \"range\": \"± %s\"",
                                   digits_text((series->ci_high - series->ci_low) / 2).text);
        g_string_append_printf(out, ", \"extra\": \"median of %u repeat%s\"}", series->values->len,
                               text_plural(series->values->len));
        separator = ",";
    }
    g_string_append(out, *separator == '[' ? "[]\n" : "\n]\n");
}

void export_github_smaller(const struct run *run, GString *out)
{
    export_github(run, -1, out);
}

void export_github_bigger(const struct run *run, GString *out)
{
    export_github(run, 1, out);
}

/* Prometheus wants base units, named in the metric. The first that fits counts. */
static const struct family {
    const char *unit;
    const char *name;
    double factor;
} FAMILIES[] = {{"ns", "time_seconds", 1e-9},
                {"GB/s", "bandwidth_bytes_per_second", 1e9},
                {"G*OP/s", "operations_per_second", 1e9},
                {"W", "power_watts", 1},
                {"J", "energy_joules", 1},
                {"%", "share_ratio", 0.01},
                {"*/s", "rate_per_second", 1},
                {"*", "figure", 1}};

static const struct family *family_of(const struct series *series)
{
    const struct family *family = FAMILIES;
    while (!g_pattern_match_simple(family->unit, series->unit))
        family++;
    return family;
}

/* A label is escaped as a JSON string is, once it is on one line. */
static void put_sample(GString *out, const char *name, const struct run *run, const struct series *series,
                       double value)
{
    json_put_text(g_string_append(g_string_append(out, name), "{board="), facts_get(run->facts, FACT_BOARD));
    if (series) {
        const char *labels[][2] = {{"setting", series->key.setting},
                                   {"case", series->case_name},
                                   {"metric", series->key.metric},
                                   {"timer", series->key.timer}};
        for (size_t i = 0; i < G_N_ELEMENTS(labels); i++) {
            g_string_append_printf(out, ",%s=", labels[i][0]);
            json_put_text(out, labels[i][1]);
        }
    }
    g_string_append_printf(out, "} %.10g\n", value);
}

static void put_family(GString *out, const struct run *run, const GPtrArray *rows,
                       const struct family *family, int part)
{
    static const char *const parts[][2] = {{"", "The median of the repeats"},
                                           {"ci_low_", "The lower end of the 95% interval"},
                                           {"ci_high_", "The upper end of the 95% interval"}};
    g_autofree char *name = g_strconcat("jetmark_", parts[part][0], family->name, NULL);
    bool is_begun = false;
    for (guint i = 0; i < rows->len; i++) {
        const struct series *series = rows->pdata[i];
        double value = ((const double[]){series->median, series->ci_low, series->ci_high})[part];
        if (!isfinite(value) || family_of(series) != family)
            continue;
        if (!is_begun)
            g_string_append_printf(out, "# HELP %s %s.\n# TYPE %s gauge\n", name, parts[part][1], name);
        is_begun = true;
        put_sample(out, name, run, series, value * family->factor);
    }
}

void export_prometheus(const struct run *run, GString *out)
{
    g_autoptr(GPtrArray) rows = rows_of(run, false);
    for (size_t f = 0; f < G_N_ELEMENTS(FAMILIES); f++)
        for (int part = 0; part < 3; part++)
            put_family(out, run, rows, &FAMILIES[f], part);
    g_string_append(
        out, "# HELP jetmark_failed_rows Rows of the run that failed.\n# TYPE jetmark_failed_rows gauge\n");
    put_sample(out, "jetmark_failed_rows", run, NULL, run_count(run, STATUS_FAILED));
    g_string_append(out,
                    "# HELP jetmark_invalid_rows Rows that are left out because the program went wrong.\n"
                    "# TYPE jetmark_invalid_rows gauge\n");
    put_sample(out, "jetmark_invalid_rows", run, NULL, export_count_invalid(run));
    int64_t started_s;
    if (!date_parse(facts_get(run->facts, FACT_STARTED), &started_s, NULL))
        return;
    g_string_append(
        out,
        "# HELP jetmark_start_time_seconds When the run began.\n# TYPE jetmark_start_time_seconds gauge\n");
    put_sample(out, "jetmark_start_time_seconds", run, NULL, (double)started_s);
}
