/* Feeds text to the readers of what a program prints and records. It must return, whatever that is. */
#pragma once

#include "analysis/cures.h"
#include "program/death_notice.h"
#include "program/frames.h"
#include "program/gst_pipeline.h"
#include "program/kernel_name.h"
#include "program/known_tools.h"
#include "program/printed.h"
#include "program/printed_stall.h"
#include "program/traced_account.h"
#include "program/wait_loop.h"
#include "util/clock.h"
#include "util/text.h"

/* As a program's output, which a rule on its first line is also tried on; and as the names of its ranges. */
static void feed_printed(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    g_autoptr(MetricRule) own = lines[0] ? metric_rule_parse(lines[0], NULL) : NULL;
    g_autoptr(MetricRule) any = metric_rule_parse("any:ms=(\\S+) ms", NULL);
    g_autoptr(GPtrArray) printed = printed_new();
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    struct tool_reader reader = {0};
    struct frame_tally *tally = frame_tally_new("*", 0);
    tally->window_start_ns = 0;
    for (char **line = lines; *line; line++) {
        tool_reader_take(&reader, *line, printed);
        struct printed_line heard = {*line, 1 + (line - lines) * NS_PER_S, IN_WINDOW, true};
        printed_match(printed, any, heard);
        heard.moment = line[1] ? IN_WINDOW : AFTER_WINDOW;
        if (own)
            printed_match(printed, own, heard);
        g_ptr_array_add(names, *line);
        death_notice_in(*line);
        struct frame_event event = {.start_ns = heard.at_ns - 1, .end_ns = heard.at_ns};
        g_strlcpy(event.name, *line, sizeof event.name);
        frame_tally_add(tally, &event);
    }
    tool_reader_clear(&reader);
    frame_tally_settle(tally);
    struct frames frames = frames_of_tally(tally, "*", (struct due_time){0});
    frames_clear(&frames);
    frame_tally_free(tally);
    g_free(printed_find_stall(printed, (struct printing_time){{1, 1000 * NS_PER_S}, 1}).stall);
    printed_end_execution(printed, 1, 1000 * NS_PER_S);
    g_free(text_for_display(text));
    g_ptr_array_unref(kernel_name_labels(names));
    /* A figure that was counted and has no value would fail for no reason. */
    for (guint i = 0; i < printed->len; i++) {
        const struct printed_figure *figure = printed->pdata[i];
        g_assert_true(figure->values->len || !figure->count);
    }
}

static void feed_gstreamer(char **lines)
{
    struct gst_flow *flow = gst_flow_new(1000000);
    frame_tally_set_window(flow->tally, 0, INT64_MAX);
    for (char **text = lines; *text; text++) {
        struct gst_line line = gst_line_read(*text);
        gst_flow_take(flow, line.process_id % 2, 1, &line);
    }
    gst_flow_settle(flow);
    struct frames frames = frames_of_tally(flow->tally, "sink", (struct due_time){0});
    if (!frames.failure)
        frames.pipeline = gst_pipeline_of(flow, frames.until_ns - frames.from_ns);
    frames_clear(&frames);
    gst_flow_free(flow);
}

/* The binary records are spelt as text: "WHAT START END ID LANE SIZE NAME". */
struct spelt_record {
    int64_t start_ns;
    int64_t end_ns;
    uint32_t id;
    uint32_t lane;
    uint64_t size;
    char what;
    char name[TRACE_FUNCTION_NAME_BYTES];
};

static bool spelt_record_read(const char *line, struct spelt_record *record)
{
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    if (g_strv_length(words) != 7)
        return false;
    *record = (struct spelt_record){.what = words[0][0],
                                    .start_ns = g_ascii_strtoll(words[1], NULL, 10),
                                    .end_ns = g_ascii_strtoll(words[2], NULL, 10),
                                    .id = (uint32_t)g_ascii_strtoull(words[3], NULL, 10),
                                    .lane = (uint32_t)g_ascii_strtoull(words[4], NULL, 10),
                                    .size = g_ascii_strtoull(words[5], NULL, 10)};
    g_strlcpy(record->name, words[6], sizeof record->name);
    return true;
}

static void diagnose_frames(struct activity *activity, const GArray *spans)
{
    activity_settle(activity);
    g_autoptr(GArray) covered = frames_covered(spans, activity);
    for (int are_periods = 0; are_periods < 2 && covered->len >= FEWEST_ACCOUNTED_FRAMES; are_periods++) {
        struct account account = traced_account(activity, covered, are_periods);
        account_remove_tracing(&account, 0.8 * account_frame_ns(&account), 100);
        diagnose(&account, (struct cure_context){.is_period = are_periods});
    }
}

/* WHAT is a digit for that enum trace_event_kind, or f for a frame. */
static void feed_calls(char **lines)
{
    static struct trace_file file;
    static struct trace_events events;
    g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(struct frame_span));
    uint32_t count = 0;
    for (char **line = lines; *line && count < TRACE_FUNCTIONS; line++) {
        struct spelt_record record;
        if (!spelt_record_read(*line, &record))
            continue;
        struct frame_span span = {record.start_ns, record.end_ns, record.lane};
        if (record.what == 'f' && span.start_ns > 0 && span.end_ns > span.start_ns)
            g_array_append_val(spans, span);
        g_strlcpy(events.functions[count], record.name, TRACE_FUNCTION_NAME_BYTES);
        events.ring[count] = (struct trace_event){.start_ns = record.start_ns,
                                                  .end_ns = record.end_ns,
                                                  .bytes = record.size,
                                                  .correlation_id = record.id,
                                                  .lane = record.lane,
                                                  .name = count,
                                                  .kind = (uint32_t)(record.what - '0')};
        count++;
    }
    events.count = count;
    g_autoptr(Activity) activity = activity_new();
    activity_take_file(activity, &file, &events);
    diagnose_frames(activity, spans);
}

/* WHAT is w, ID the launches so far, and SIZE the signature. */
static void feed_waits(char **lines)
{
    g_autoptr(GArray) waits = g_array_new(FALSE, FALSE, sizeof(struct gpu_wait));
    for (char **line = lines; *line; line++) {
        struct spelt_record record;
        if (!spelt_record_read(*line, &record) || record.what != 'w')
            continue;
        struct gpu_wait wait = {record.start_ns, record.end_ns, record.size,
                                record.lane / 4, record.lane,   record.id};
        if (wait.start_ns > 0 && wait.end_ns >= wait.start_ns)
            g_array_append_val(waits, wait);
    }
    if (waits->len)
        wait_loop_find(&g_array_index(waits, struct gpu_wait, 0), waits->len);
}

static void feed_program(const uint8_t *data, size_t size_bytes)
{
    g_autofree char *text = g_strndup(size_bytes ? (const char *)data : "", size_bytes);
    feed_printed(text);
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    feed_gstreamer(lines);
    feed_calls(lines);
    feed_waits(lines);
}
