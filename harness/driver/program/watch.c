#include "program/watch.h"

#include "program/frame_channel.h"
#include "program/gst_frames.h"
#include "program/line_frames.h"
#include "program/memory_death.h"
#include "program/printed.h"
#include "program/stage_ranges.h"
#include "program/wait_frames.h"
#include "util/clock.h"

#include <signal.h>

/* For the tracer to fetch the window's last records before Ctrl-C comes. */
#define TRACER_WAIT_NS (300 * NS_PER_MS)

static void open_window(struct watch *watch)
{
    const struct program *program = watch->spec->program;
    watch->from_ns = clock_now_ns() + program->skip_ns;
    watch->until_ns = program->duration_ns ? watch->from_ns + program->duration_ns : FRAME_NEVER;
    for (guint i = 0; i < watch->frame_sources->len; i++) {
        struct frame_source *source = watch->frame_sources->pdata[i];
        source->set_window(source, watch->from_ns, watch->until_ns);
    }
}

/* Takes NULL for a source that could not be opened. */
static bool add_source(struct watch *watch, struct frame_source *source)
{
    if (source)
        g_ptr_array_add(watch->frame_sources, source);
    return source != NULL;
}

/* They finish in this order, and each sees what those before it have found. */
static bool open_frame_sources(struct watch *watch, GError **error)
{
    const struct program *program = watch->spec->program;
    if (program_leaves_out_startup(program) && !add_source(watch, frame_channel_open(program, error)))
        return false;
    if (program->frame_line)
        add_source(watch, line_frames_open(program));
    if (program->stages && !add_source(watch, stage_ranges_open(program, error)))
        return false;
    struct program_output output = {watch_take_output, watch};
    if (program->finds_frames &&
        !add_source(watch, gst_frames_open(program, watch->spec->as_root, output, error)))
        return false;
    bool watches_waits =
        program->finds_frames || (watch->spec->looks_for_a_loop && wait_frames_are_possible());
    return !watches_waits || add_source(watch, wait_frames_open(program, error));
}

bool watch_begin(struct watch *watch, const struct execution_spec *spec, GError **error)
{
    *watch = (struct watch){.spec = spec, .from_ns = FRAME_NEVER, .until_ns = FRAME_NEVER};
    watch->memory_deaths_before = memory_death_count();
    if (!log_open(&watch->log, spec->folder, spec->heading, error))
        return false;
    for (int stream = 0; stream < OUTPUT_COUNT; stream++) {
        line_reader_init(&watch->lines[stream]);
        watch->tools[stream].rules = spec->program->metrics;
    }
    watch->frame_sources = g_ptr_array_new();
    if (!open_frame_sources(watch, error)) {
        watch_end(watch, true);
        return false;
    }
    if (!spec->program->ready)
        open_window(watch);
    return true;
}

static void match_metrics(struct watch *watch, const char *text)
{
    const struct program *program = watch->spec->program;
    struct printed_line line = {text, watch->read_ns, IN_WINDOW, !program_start_is_given(program)};
    if (line.at_ns < watch->from_ns)
        line.moment = BEFORE_WINDOW;
    else if (line.at_ns > watch->until_ns)
        line.moment = AFTER_WINDOW;
    for (guint i = 0; i < program->metrics->len; i++)
        printed_match(watch->spec->printed, program->metrics->pdata[i], line);
}

static void take_line(struct watch *watch, int stream, const char *line)
{
    /* After Ctrl-C, launchers report the deaths that we asked for. */
    if (!watch->sent_ctrl_c)
        watch->death = MAX(watch->death, death_notice_in(line));
    if (watch->spec->printed) {
        match_metrics(watch, line);
        tool_reader_take(&watch->tools[stream], line, watch->spec->printed);
    }
    for (guint i = 0; i < watch->frame_sources->len; i++) {
        struct frame_source *source = watch->frame_sources->pdata[i];
        if (source->take_line)
            source->take_line(source, line, watch->read_ns);
    }
    bool awaits_ready = watch->from_ns == FRAME_NEVER;
    if (awaits_ready && g_regex_match(watch->spec->program->ready, line, 0, NULL)) {
        open_window(watch);
        /* What follows in the same piece of output was printed after that line. */
        watch->read_ns = clock_now_ns();
    }
}

static void take_byte(struct watch *watch, int stream, char byte)
{
    g_autofree char *line = line_reader_add(&watch->lines[stream], byte);
    if (line)
        take_line(watch, stream, line);
}

void watch_take_output(int stream, const char *bytes, size_t size_bytes, void *context)
{
    struct watch *watch = context;
    watch->read_ns = clock_now_ns();
    log_add(&watch->log, bytes, size_bytes);
    for (size_t i = 0; i < size_bytes; i++)
        take_byte(watch, stream, bytes[i]);
}

static void let_sources_catch_up(const struct watch *watch)
{
    for (guint i = 0; i < watch->frame_sources->len; i++) {
        struct frame_source *source = watch->frame_sources->pdata[i];
        if (source->catch_up)
            source->catch_up(source);
    }
}

/* Returns the signal that is due to the supervisor, or 0. */
int watch_take_tick(void *context)
{
    struct watch *watch = context;
    let_sources_catch_up(watch);
    if (watch->spec->on_tick)
        watch->spec->on_tick(watch->spec->tick_context);
    if (watch->spec->devices)
        device_watch_look(watch->spec->devices, watch->spec->program->service);
    if (watch->sent_ctrl_c || watch->timed_out)
        return 0;
    int64_t now_ns = clock_now_ns();
    bool is_traced = watch->spec->variables != NULL;
    int64_t wait_ns = is_traced ? TRACER_WAIT_NS : 0;
    if (now_ns - wait_ns >= watch->until_ns) {
        watch->sent_ctrl_c = true;
        return SIGINT;
    }
    /* The process's own time-out has a grace for stopping it after its window. One that never got ready gets
     * none. */
    watch->timed_out = watch->from_ns == FRAME_NEVER && now_ns > watch->give_up_ns;
    return watch->timed_out ? SIGTERM : 0;
}

void watch_take_last_lines(struct watch *watch)
{
    let_sources_catch_up(watch);
    for (int stream = 0; stream < OUTPUT_COUNT; stream++)
        take_byte(watch, stream, '\n');
}

struct frames watch_take_frames(struct watch *watch, struct due_time due)
{
    struct frames frames = {0};
    for (guint i = 0; i < watch->frame_sources->len; i++) {
        struct frame_source *source = watch->frame_sources->pdata[i];
        source->finish(source, due, &frames);
    }
    g_ptr_array_set_size(watch->frame_sources, 0);
    return frames;
}

void watch_end(struct watch *watch, bool has_failed)
{
    /* A program that could not be started has left its sources open. */
    struct frames unused = watch_take_frames(watch, (struct due_time){0});
    frames_clear(&unused);
    g_ptr_array_unref(watch->frame_sources);
    for (int stream = 0; stream < OUTPUT_COUNT; stream++) {
        line_reader_clear(&watch->lines[stream]);
        tool_reader_clear(&watch->tools[stream]);
    }
    log_close(&watch->log, has_failed);
}
