#include "program/speed_course.h"

#include "util/clock.h"

#include <math.h>
#include <string.h>

#define FIRST_STRIDE_NS (125 * NS_PER_MS)
#define SHORTEST_HANG_NS (2 * NS_PER_S)

enum {
    HANG_IN_GAPS = 3,
    MOST_STRETCHES = 1024,
    BATCH_FRAMES = 1000,
    /* Enough of a batch's longest times to hold its 99th percentile. */
    KEPT_TIMES = BATCH_FRAMES / 100 + 1
};

struct stretch {
    double frame_count;
    double p99_ns; /* 0 if no frame ended in it */
};

struct speed_course {
    int reference_count;
    int64_t start_ns;
    int64_t end_ns;
    int64_t stride_ns;
    int64_t longest_gap_ns; /* between two calls */
    struct stretch stretches[MOST_STRETCHES];
    /* The batch in hand, all of whose frames ended in the stretch of `end_ns`. */
    int batch_count;
    double longest_ns[KEPT_TIMES]; /* the longest first */
};

struct speed_course *speed_course_new(void)
{
    struct speed_course *course = g_new0(struct speed_course, 1);
    course->reference_count = 1;
    course->stride_ns = FIRST_STRIDE_NS;
    return course;
}

struct speed_course *speed_course_ref(struct speed_course *course)
{
    course->reference_count++;
    return course;
}

void speed_course_unref(struct speed_course *course)
{
    if (--course->reference_count == 0)
        g_free(course);
}

int64_t speed_course_end_ns(const struct speed_course *course)
{
    return course->end_ns;
}

static int64_t index_at(const struct speed_course *course, int64_t time_ns)
{
    return (time_ns - course->start_ns) / course->stride_ns;
}

static void close_batch(struct speed_course *course)
{
    struct stretch *stretch = &course->stretches[index_at(course, course->end_ns)];
    stretch->p99_ns = fmax(stretch->p99_ns, course->longest_ns[course->batch_count / 100]);
    course->batch_count = 0;
    memset(course->longest_ns, 0, sizeof course->longest_ns);
}

static void add_to_batch(struct speed_course *course, double time_ns)
{
    int place = KEPT_TIMES;
    while (place > 0 && time_ns > course->longest_ns[place - 1]) {
        if (place < KEPT_TIMES)
            course->longest_ns[place] = course->longest_ns[place - 1];
        place--;
    }
    if (place < KEPT_TIMES)
        course->longest_ns[place] = time_ns;
    if (++course->batch_count == BATCH_FRAMES)
        close_batch(course);
}

static void double_stride(struct speed_course *course)
{
    for (size_t i = 0; i < MOST_STRETCHES / 2; i++) {
        const struct stretch *pair = &course->stretches[2 * i];
        course->stretches[i] =
            (struct stretch){pair[0].frame_count + pair[1].frame_count, fmax(pair[0].p99_ns, pair[1].p99_ns)};
    }
    memset(&course->stretches[MOST_STRETCHES / 2], 0, sizeof course->stretches / 2);
    course->stride_ns *= 2;
}

/* Each stretch gets its share of a frame that spans several, so the rate has no steps at any pace. */
static void spread(struct speed_course *course, int64_t end_ns, double frame_count)
{
    double frames_per_ns = frame_count / (double)(end_ns - course->end_ns);
    while (course->end_ns < end_ns) {
        int64_t index = index_at(course, course->end_ns);
        int64_t until_ns = MIN(course->start_ns + (index + 1) * course->stride_ns, end_ns);
        course->stretches[index].frame_count += frames_per_ns * (double)(until_ns - course->end_ns);
        course->end_ns = until_ns;
    }
}

void speed_course_add(struct speed_course *course, int64_t end_ns, double frame_count, double time_ns)
{
    if (!course->start_ns) {
        course->start_ns = course->end_ns = end_ns;
        return;
    }
    if (index_at(course, end_ns) > index_at(course, course->end_ns))
        close_batch(course);
    while (index_at(course, end_ns) >= MOST_STRETCHES)
        double_stride(course);
    course->longest_gap_ns = MAX(course->longest_gap_ns, end_ns - course->end_ns);
    /* The frames of several threads come a little out of order. */
    if (end_ns > course->end_ns)
        spread(course, end_ns, frame_count);
    else
        course->stretches[index_at(course, course->end_ns)].frame_count += frame_count;
    if (!isnan(time_ns))
        add_to_batch(course, time_ns);
}

void speed_course_close(struct speed_course *course, int64_t until_ns)
{
    int64_t silence_ns = until_ns - course->end_ns;
    if (course->longest_gap_ns && silence_ns > MAX(SHORTEST_HANG_NS, HANG_IN_GAPS * course->longest_gap_ns))
        speed_course_add(course, until_ns, 0, NAN);
}

GArray *speed_course_points(const struct speed_course *course)
{
    GArray *points = g_array_new(FALSE, FALSE, sizeof(struct speed_point));
    for (int64_t i = 0; i < index_at(course, course->end_ns); i++) {
        const struct stretch *stretch = &course->stretches[i];
        struct speed_point point = {course->start_ns + i * course->stride_ns + course->stride_ns / 2,
                                    stretch->frame_count * NS_PER_S / (double)course->stride_ns,
                                    stretch->p99_ns > 0 ? stretch->p99_ns : NAN};
        g_array_append_val(points, point);
    }
    return points;
}
