#include "report/timeline_json.h"

#include "program/timeline.h"
#include "render/formats.h"
#include "util/clock.h"

#include <math.h>

/* The frames were not neighbours, so they are set apart by this share of the one before. */
#define GAP_SHARE 0.2

/* The viewer shows each kind of lane as a process, and each lane as a thread of it. */
static const char *const PROCESS_NAMES[] = {
    [LANE_FRAME] = "Frames", [LANE_THREAD] = "CUDA calls", [LANE_STREAM] = "GPU"};
static const char *const LANE_NAMES[] = {
    [LANE_FRAME] = "frame", [LANE_THREAD] = "thread", [LANE_STREAM] = "stream"};

enum {
    FIRST_THREAD_ID = 10
};

/* One row of the viewer. Its slices must not overlap, so a stream whose kernels do gets further rows. */
struct track {
    enum lane_kind kind;
    double lane;
    double free_from_ns;
};

static void put_name(GString *out, const char *what, enum lane_kind kind, guint thread_id, const char *name)
{
    g_string_append_printf(out,
                           "{\"ph\":\"M\",\"name\":\"%s\",\"pid\":%d,\"tid\":%u,\"args\":{\"name\":", what,
                           (int)kind + 1, thread_id);
    json_put_text(out, name);
    g_string_append(out, "}},\n");
}

static guint take_track(GString *out, GArray *tracks, const struct timeline_event *event)
{
    guint index = 0;
    for (; index < tracks->len; index++) {
        const struct track *track = &g_array_index(tracks, struct track, index);
        if (track->kind == event->lane_kind && track->lane == event->lane &&
            track->free_from_ns <= event->start_ns)
            break;
    }
    if (index == tracks->len) {
        g_array_append_vals(tracks, &(struct track){event->lane_kind, event->lane}, 1);
        g_autofree char *name = g_strdup_printf("%s %.0f", LANE_NAMES[event->lane_kind], event->lane);
        put_name(out, "thread_name", event->lane_kind, FIRST_THREAD_ID + index,
                 event->lane_kind == LANE_FRAME ? "frames" : name);
    }
    g_array_index(tracks, struct track, index).free_from_ns = event->start_ns + event->length_ns;
    return FIRST_THREAD_ID + index;
}

static void put_slice(GString *out, const struct timeline_event *event, guint thread_id)
{
    char start_us[G_ASCII_DTOSTR_BUF_SIZE];
    char length_us[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(start_us, sizeof start_us, "%.3f", event->start_ns / NS_PER_US);
    g_ascii_formatd(length_us, sizeof length_us, "%.3f", event->length_ns / NS_PER_US);
    const char *category = event->lane_kind == LANE_FRAME ? "frame" : account_metric(event->part);
    g_string_append_printf(
        out, "{\"ph\":\"X\",\"cat\":\"%s\",\"pid\":%d,\"tid\":%u,\"ts\":%s,\"dur\":%s,\"name\":", category,
        (int)event->lane_kind + 1, thread_id, start_us, length_us);
    json_put_text(out, event->name);
    g_string_append(out, "},\n");
}

bool timeline_json_write(const struct result *result, const struct folder *output, GError **error)
{
    g_autoptr(SideFile) file = timeline_load(result);
    if (!file)
        return true;
    g_autoptr(GString) out = g_string_new("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n");
    for (enum lane_kind kind = LANE_FRAME; kind <= LANE_STREAM; kind++)
        put_name(out, "process_name", kind, kind + 1, PROCESS_NAMES[kind]);
    g_autoptr(GArray) tracks = g_array_new(FALSE, FALSE, sizeof(struct track));
    double frame_start_ns = 0;
    double next_frame_ns = 0;
    for (guint row = 0; row < file->csv->row_count; row++) {
        struct timeline_event event;
        if (!timeline_event_at(file, row, &event))
            continue;
        if (event.lane_kind == LANE_FRAME) {
            frame_start_ns = next_frame_ns;
            next_frame_ns += round(event.length_ns * (1 + GAP_SHARE));
        }
        event.start_ns += frame_start_ns;
        put_slice(out, &event, take_track(out, tracks, &event));
    }
    g_string_truncate(out, out->len - strlen(",\n"));
    g_string_append(out, "\n]}\n");
    return folder_write_derived(output, "timeline.json", out, error);
}
