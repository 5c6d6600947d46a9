/* A frame's account as a bar, and a typical frame as a timeline. */
#include "benchmarks/program/view_frame.h"

#include "program/timeline.h"
#include "util/text.h"

#include <math.h>

enum {
    CPU_ROW = 1,
    GPU_ROW = 2,
    /* The timeline is drawn to about a pixel. */
    TIMELINE_COLUMNS = 500
};

static void draw_account(struct gallery *gallery, const struct frame_findings *findings)
{
    struct scale scale = unit_for_reading("ns", findings->frame->median);
    g_autofree char *x_label = g_strdup_printf("Time (%s)", scale.unit);
    g_autoptr(Plot) plot = plot_new("stages", "frame-account", "Where a frame's time goes", x_label, "");
    double reached = 0;
    for (enum account_entry part = 0; part < PART_COUNT; part++) {
        double length = findings->account.of[part] / scale.factor;
        if (length == 0)
            continue;
        plot_series_in(plot, FRAME_PART_LABELS[part], part == PART_ASLEEP ? PLOT_GREY : (int)part + 1);
        plot_point(plot, 1, length, reached, reached + length);
        reached += length;
    }
    plot_tick(plot, 1, "untraced");
    plot_mark(plot, 1, reached, series_text(findings->frame).text);
    g_string_assign(plot->caption, "While the GPU works, the time is the GPU's. The other parts are what the "
                                   "CPU does while the GPU idles.");
    gallery_add(gallery, plot);
}

/* Joins operations that are less than a column apart, so that the plot stays small. */
static void add_boxes(struct plot *plot, const GArray *events, enum account_entry part, double frame_ns,
                      double factor)
{
    for (int row = CPU_ROW; row <= GPU_ROW; row++) {
        enum lane_kind kind = row == CPU_ROW ? LANE_THREAD : LANE_STREAM;
        double start_ns = NAN;
        double end_ns = NAN;
        for (guint i = 0; i < events->len; i++) {
            const struct timeline_event *event = &g_array_index(events, struct timeline_event, i);
            if (event->part != part || event->lane_kind != kind)
                continue;
            if (!(event->start_ns - end_ns < frame_ns / TIMELINE_COLUMNS)) {
                plot_point(plot, row, (end_ns - start_ns) / factor, start_ns / factor, end_ns / factor);
                start_ns = event->start_ns;
            }
            end_ns = fmax(end_ns, event->start_ns + event->length_ns);
        }
        plot_point(plot, row, (end_ns - start_ns) / factor, start_ns / factor, end_ns / factor);
    }
}

static bool has_part(const GArray *events, enum account_entry part)
{
    for (guint i = 0; i < events->len; i++)
        if (g_array_index(events, struct timeline_event, i).part == part)
            return true;
    return false;
}

static void draw_timeline(struct gallery *gallery, const struct result *result)
{
    g_autoptr(SideFile) file = timeline_load(result);
    g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(struct timeline_event));
    struct timeline_event frame = {0};
    for (guint row = 0; file && row < file->csv->row_count; row++) {
        struct timeline_event event;
        if (!timeline_event_at(file, row, &event) || !text_equal(event.frame, TIMELINE_TYPICAL))
            continue;
        if (event.lane_kind == LANE_FRAME)
            frame = event;
        else
            g_array_append_val(events, event);
    }
    if (frame.length_ns == 0)
        return;
    struct scale scale = unit_for_reading("ns", frame.length_ns);
    g_autofree char *x_label = g_strdup_printf("Time into the frame (%s)", scale.unit);
    g_autoptr(Plot) plot = plot_new("frame", "frame-timeline", "A typical frame, traced", x_label, "");
    for (enum account_entry part = 0; part < PART_CPU; part++) {
        if (!has_part(events, part))
            continue;
        plot_series_in(plot, FRAME_PART_LABELS[part], (int)part + 1);
        add_boxes(plot, events, part, frame.length_ns, scale.factor);
    }
    plot_tick(plot, CPU_ROW, "CUDA calls");
    plot_tick(plot, GPU_ROW, "GPU");
    plot_mark(plot, GPU_ROW, frame.length_ns / scale.factor, figure_text(frame.length_ns, "ns").text);
    g_string_printf(plot->caption,
                    "This is %s. Tracing stretches the calls, and not the GPU's work. timeline.json has it "
                    "for Perfetto, with the slowest.",
                    frame.name);
    gallery_add(gallery, plot);
}

void frame_draw(struct gallery *gallery, const struct frame_findings *findings)
{
    draw_account(gallery, findings);
    draw_timeline(gallery, findings->frame->result);
}
