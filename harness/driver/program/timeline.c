#include "program/timeline.h"

#include "program/kernel_name.h"
#include "program/traced_frame.h"
#include "util/text.h"

#define FOLDER_NAME "timelines"
#define HEADER "frame,lane_kind,lane,part,start_ns,length_ns,name\n"

enum {
    /* These keep a file under 2 MB. */
    MOST_OPERATIONS_IN_A_FRAME = 3000,
    LONGEST_NAME_BYTES = 120
};

static const char *const LANE_WORDS[] = {
    [LANE_FRAME] = "frame", [LANE_THREAD] = "thread", [LANE_STREAM] = "stream"};

static char *file_name_of(const char *setting)
{
    g_autofree char *slug = text_slug(setting);
    return g_strconcat(slug, ".csv", NULL);
}

static void put_event(GString *out, const struct timeline_event *event)
{
    csv_put_text(out, event->frame);
    csv_put_text(out, LANE_WORDS[event->lane_kind]);
    g_string_append_printf(out, "%.0f,", event->lane);
    csv_put_text(out, event->lane_kind == LANE_FRAME ? "" : account_metric(event->part));
    g_string_append_printf(out, "%.0f,%.0f,", event->start_ns, event->length_ns);
    csv_put_text(out, event->name);
    csv_end_row(out);
}

/* What reaches beyond the frame is cut at its ends. */
static void put_operation(GString *out, const char *frame, struct frame_span span,
                          const struct operation *operation)
{
    g_autofree char *full_name = kernel_name_demangle(operation->name);
    g_autofree char *name = text_shorten(full_name, LONGEST_NAME_BYTES);
    int64_t start_ns = MAX(operation->start_ns, span.start_ns);
    int64_t end_ns = MIN(operation->end_ns, span.end_ns);
    struct timeline_event event = {frame,
                                   operation->kind == EVENT_CALL ? LANE_THREAD : LANE_STREAM,
                                   operation->lane,
                                   operation_part(operation),
                                   (double)(start_ns - span.start_ns),
                                   (double)(end_ns - start_ns),
                                   name};
    put_event(out, &event);
}

static void put_frame(GString *out, const char *frame, struct frame_span span,
                      const struct activity *activity)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    guint count = 0;
    for (guint i = 0; i < activity->operations->len; i++) {
        const struct operation *operation = activity_at(activity, i);
        if (operation_reaches_into(operation, span) && count++ < MOST_OPERATIONS_IN_A_FRAME)
            put_operation(lines, frame, span, operation);
    }
    g_autoptr(GString) name = g_string_new(NULL);
    g_string_printf(name, "the %s frame, as traced", frame);
    if (count > MOST_OPERATIONS_IN_A_FRAME)
        g_string_append_printf(name, "; the first %d of its %u operations", MOST_OPERATIONS_IN_A_FRAME,
                               count);
    put_event(out,
              &(struct timeline_event){frame, LANE_FRAME, .length_ns = (double)(span.end_ns - span.start_ns),
                                       .name = name->str});
    g_string_append(out, lines->str);
}

bool timeline_store(const struct folder *run, const char *setting, const struct activity *activity,
                    const GArray *by_length, GError **error)
{
    const struct frame_span *spans = &g_array_index(by_length, struct frame_span, 0);
    g_autoptr(GString) content = g_string_new(HEADER);
    put_frame(content, TIMELINE_TYPICAL, spans[by_length->len / 2], activity);
    put_frame(content, TIMELINE_SLOWEST, spans[by_length->len - 1], activity);
    put_frame(content, TIMELINE_FASTEST, spans[0], activity);
    g_autoptr(Folder) folder = folder_open_inside(run, FOLDER_NAME, error);
    g_autofree char *name = file_name_of(setting);
    return folder && folder_write(folder, name, content, error);
}

struct side_file *timeline_load(const struct result *result)
{
    static const char *const required[] = {"frame", "lane_kind", "start_ns", "length_ns", NULL};
    static const char *const numeric[] = {"lane", "start_ns", "length_ns", NULL};
    g_autofree char *folder = g_build_filename(result->run->path, FOLDER_NAME, NULL);
    g_autofree char *name = file_name_of(result->setting);
    return side_file_load(folder, name, required, numeric);
}

bool timeline_event_at(const struct side_file *file, guint row, struct timeline_event *event)
{
    *event = (struct timeline_event){.frame = side_file_text(file, row, "frame"),
                                     .lane = side_file_number(file, row, "lane"),
                                     .start_ns = side_file_number(file, row, "start_ns"),
                                     .length_ns = side_file_number(file, row, "length_ns"),
                                     .name = side_file_text(file, row, "name")};
    while (event->lane_kind < LANE_STREAM &&
           !text_equal(side_file_text(file, row, "lane_kind"), LANE_WORDS[event->lane_kind]))
        event->lane_kind++;
    while (event->part < PART_CPU &&
           !text_equal(side_file_text(file, row, "part"), account_metric(event->part)))
        event->part++;
    return event->lane >= 0 && event->start_ns >= 0 && event->length_ns >= 0;
}
