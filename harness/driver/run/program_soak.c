#include "run/program_soak.h"

#include "program/printed.h"
#include "store/course.h"
#include "store/store.h"
#include "util/clock.h"
#include "util/error.h"
#include "util/interrupt.h"
#include "util/kernel_counts.h"
#include "util/text.h"

#include <math.h>

enum {
    /* About so many means of the sensors are stored. */
    MEAN_COUNT = 900
};

#define SHORTEST_STRIDE_NS (100 * NS_PER_MS)

struct program_soak {
    struct program_job *job;
    const char *setting;
    int repeat;
    struct usage_watch *usage;
    int64_t start_ns;
    int64_t stored_ns;
    int64_t running_ns; /* the latest tick before any signal, after which the program winds down */
    bool has_failed;    /* to store, which has been said */
};

struct program_soak *program_soak_begin(struct program_job *job, const struct step *step,
                                        struct usage_watch *usage)
{
    struct program_soak *soak = g_new(struct program_soak, 1);
    *soak =
        (struct program_soak){job, step->setting->name, step->repeat, usage, clock_now_ns(), clock_now_ns()};
    return soak;
}

static void put(const struct program_soak *soak, GString *out, int64_t time_ns, struct channel channel)
{
    int64_t elapsed_ns = time_ns - soak->job->subject->record->telemetry.origin_ns;
    telemetry_put(out, soak->setting, soak->repeat, elapsed_ns, &channel);
}

static void store(struct program_soak *soak, const GString *lines)
{
    g_autoptr(GError) error = NULL;
    if (store_append_optional(soak->job->subject->record->folder, "telemetry.csv", lines, &error) ||
        soak->has_failed)
        return;
    soak->has_failed = true;
    notice("%s (the soak goes on, with a gap in its readings)", error->message);
}

static void put_memory(const struct program_soak *soak, GString *out, int64_t time_ns)
{
    double used_bytes = (double)usage_watch_own_bytes(soak->usage);
    g_autofree char *counts = kernel_counts_read("/proc/meminfo");
    put(soak, out, time_ns,
        (struct channel){KIND_MEMORY, SENSOR_USED, "bytes", used_bytes > 0 ? used_bytes : NAN});
    put(soak, out, time_ns,
        (struct channel){KIND_MEMORY, SENSOR_AVAILABLE, "bytes", kernel_count(counts, "MemAvailable")});
}

static void store_means(struct program_soak *soak)
{
    struct reading mean;
    if (!monitor_condense(soak->job->measurer->monitor, &mean))
        return;
    g_autoptr(GString) lines = g_string_new(NULL);
    for (guint c = 0; c < mean.channels->len; c++)
        put(soak, lines, mean.time_ns, g_array_index(mean.channels, struct channel, c));
    put_memory(soak, lines, mean.time_ns);
    store(soak, lines);
    /* So that the end of the repeat does not store them again. */
    soak->job->subject->record->telemetry.next_ns = mean.time_ns + 1;
}

/* A soak may outlast its duration by far, as it waits for --ready. */
static int64_t stride_ns(const struct program_soak *soak, int64_t now_ns)
{
    const struct subject *subject = soak->job->subject;
    int64_t length_ns =
        MAX(subject->program->skip_ns + subject->program->duration_ns, now_ns - soak->start_ns);
    return MAX(MAX(length_ns / MEAN_COUNT, subject->record->telemetry.spacing_ns), SHORTEST_STRIDE_NS);
}

void program_soak_tick(void *context)
{
    struct program_soak *soak = context;
    int64_t now_ns = clock_now_ns();
    if (!interrupt_signal())
        soak->running_ns = now_ns;
    if (now_ns - soak->stored_ns < stride_ns(soak, now_ns))
        return;
    soak->stored_ns = now_ns;
    store_means(soak);
}

/* `rate_unit` is NULL for a course that has only times. */
static void put_course(const struct program_soak *soak, GString *out, struct speed_course *course,
                       const char *name, const char *rate_unit)
{
    speed_course_close(course, MIN(soak->job->last.window_end_ns, soak->running_ns));
    g_autoptr(GArray) points = speed_course_points(course);
    for (guint i = 0; i < points->len; i++) {
        const struct speed_point *point = &g_array_index(points, struct speed_point, i);
        if (rate_unit)
            put(soak, out, point->middle_ns, (struct channel){KIND_RATE, name, rate_unit, point->per_s});
        put(soak, out, point->middle_ns, (struct channel){KIND_P99, name, "ns", point->p99_ns});
    }
}

void program_soak_end(struct program_soak *soak)
{
    const GArray *kinds = soak->job->last.frames.kinds;
    const GPtrArray *printed = soak->job->printed;
    g_autoptr(GString) lines = g_string_new(NULL);
    for (guint i = 0; kinds && i < kinds->len; i++) {
        const struct frame_figures *kind = &g_array_index(kinds, struct frame_figures, i);
        g_autofree char *name = kinds->len > 1 ? program_case_word(kind->name) : g_strdup(SENSOR_FRAMES);
        if (kind->course)
            put_course(soak, lines, kind->course, name, "frames/s");
    }
    for (guint i = 0; i < printed->len; i++) {
        const struct printed_figure *figure = printed->pdata[i];
        if (figure->course)
            put_course(soak, lines, figure->course, figure->name,
                       text_equal(figure->unit, "ns") ? NULL : figure->unit);
    }
    store(soak, lines);
    struct record *record = soak->job->subject->record;
    telemetry_note_time(&record->telemetry, record->run->facts);
    g_free(soak);
}
