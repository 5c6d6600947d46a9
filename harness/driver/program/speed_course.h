/* A program's rate and tail over time, in a fixed amount of memory: the stretches get longer as it runs. */
#pragma once

#include <glib.h>
#include <stdint.h>

struct speed_course *speed_course_new(void);
/* It is counted by references. */
struct speed_course *speed_course_ref(struct speed_course *course);
void speed_course_unref(struct speed_course *course);

/*
 * Notes that so many frames were done between the last call's time and this one, and that the one that ended
 * now took `time_ns`, which is NaN if it is not known. The first call only starts the course.
 */
void speed_course_add(struct speed_course *course, int64_t end_ns, double frame_count, double time_ns);

/* Notes that nothing was done from the last call until this time, if that is far longer than its pace. */
void speed_course_close(struct speed_course *course, int64_t until_ns);

/* The time of the latest call; 0 before the first. */
int64_t speed_course_end_ns(const struct speed_course *course);

struct speed_point {
    int64_t middle_ns;
    double per_s;
    double p99_ns; /* of a stretch of over a thousand frames, the highest of each thousand's; NaN if none
                      ended in it */
};

/* An array of struct speed_point, for the stretches that are complete. */
GArray *speed_course_points(const struct speed_course *course);
