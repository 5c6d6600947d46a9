/*
 * The ends of periods wander among the launches, so frames are not compared one with another. The launches of
 * them all are held against themselves, shifted by about a frame's number.
 */
#include "program/frame_changes.h"

#include <math.h>

/* How far the best shift may be from the mean number in a frame, which an odd frame moves. */
#define SHIFT_SLACK_SHARE 0.05

/* The share of the stretches of that length which differ from the one before. */
static double share_differing(const GArray *signatures, guint length)
{
    guint stretch_count = signatures->len / length;
    if (stretch_count < 2)
        return 1;
    guint differing = 0;
    for (guint i = 1; i < stretch_count; i++) {
        const uint64_t *stretch = &g_array_index(signatures, uint64_t, (size_t)i * length);
        if (memcmp(stretch, stretch - length, length * sizeof *stretch) != 0)
            differing++;
    }
    return (double)differing / (stretch_count - 1);
}

double frame_changes_share(const struct activity *activity, int64_t from_ns, int64_t until_ns,
                           guint frame_count)
{
    g_autoptr(GArray) signatures = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    for (guint i = 0; i < activity->operations->len; i++) {
        const struct operation *call = activity_at(activity, i);
        if (call->work_kind && call->start_ns >= from_ns && call->start_ns < until_ns)
            g_array_append_val(signatures, call->work_signature);
    }
    double mean_count = (double)signatures->len / frame_count;
    guint shortest = (guint)fmax(round(mean_count * (1 - SHIFT_SLACK_SHARE)), 1);
    guint longest = (guint)round(mean_count * (1 + SHIFT_SLACK_SHARE));
    double share = 1;
    for (guint length = shortest; length <= longest; length++)
        share = fmin(share, share_differing(signatures, length));
    return share;
}
