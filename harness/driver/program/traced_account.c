#include "program/traced_account.h"

#include "program/frame_changes.h"
#include "program/frame_split.h"
#include "program/kernel_name.h"
#include "stats/order.h"
#include "util/text.h"

#include <math.h>

enum {
    MOST_SPLIT_FRAMES = 48,
    /*
     * PyTorch takes three to six times as long to get to a launch as the call takes, and for some of its
     * kernels ten times that again. Where the usual gap is longer than the first of these, it is the
     * program's own work.
     */
    LONGEST_USUAL_LEAD_IN_CALLS = 10,
    LONGEST_LEAD_IN_USUAL_LEADS = 12,
    PLAIN_LEAD_IN_CALLS = 3,
    /* With this many frames, the first half is left to warming up. */
    PLENTY_OF_FRAMES = 20,
    TOP_KERNELS = 3
};

static struct frame_span span_at(const GArray *spans, guint index)
{
    return g_array_index(spans, struct frame_span, index);
}

static int earliest_first(gconstpointer a, gconstpointer b)
{
    int64_t x = ((const struct frame_span *)a)->start_ns;
    int64_t y = ((const struct frame_span *)b)->start_ns;
    return (x > y) - (x < y);
}

static int shortest_first(gconstpointer a, gconstpointer b)
{
    const struct frame_span *x = a;
    const struct frame_span *y = b;
    int64_t surplus_ns = (x->end_ns - x->start_ns) - (y->end_ns - y->start_ns);
    return (surplus_ns > 0) - (surplus_ns < 0);
}

GArray *frames_covered(const GArray *spans, const struct activity *activity)
{
    GArray *covered = g_array_new(FALSE, FALSE, sizeof(struct frame_span));
    for (guint i = 0; i < spans->len; i++) {
        struct frame_span span = span_at(spans, i);
        if (span.start_ns >= activity->whole_from_ns)
            g_array_append_val(covered, span);
    }
    g_array_sort(covered, earliest_first);
    return covered;
}

GArray *frames_by_length(const GArray *spans)
{
    GArray *sorted = g_array_new(FALSE, FALSE, sizeof(struct frame_span));
    g_array_append_vals(sorted, spans->data, spans->len);
    g_array_sort(sorted, shortest_first);
    return sorted;
}

/* An array of struct traced_frame, spread evenly over the middle half by length. */
static GPtrArray *typical_frames(const struct activity *activity, const GArray *spans)
{
    g_autoptr(GArray) sorted = frames_by_length(spans);
    guint left_out = (sorted->len + 1) / 4;
    guint middle_count = sorted->len - 2 * left_out;
    guint count = MIN(middle_count, MOST_SPLIT_FRAMES);
    GPtrArray *frames = g_ptr_array_new_with_free_func((GDestroyNotify)traced_frame_free);
    for (guint i = 0; i < count; i++) {
        struct frame_span span = span_at(sorted, left_out + i * middle_count / count);
        g_ptr_array_add(frames, traced_frame_new(activity, span));
    }
    return frames;
}

/* Goes by the program's own launches, so that it holds on a slower CPU and whatever tracing costs. */
static struct split_rules rules_for(const struct activity *activity, bool are_periods)
{
    g_autoptr(GArray) calls_ns = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) gaps_ns = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < activity->operations->len; i++) {
        const struct operation *call = activity_at(activity, i);
        if (call->call != CUDA_CALL_LAUNCH)
            continue;
        g_array_append_vals(calls_ns, &(double){(double)(call->end_ns - call->start_ns)}, 1);
        g_array_append_vals(gaps_ns, &(double){(double)(call->start_ns - call->previous_end_ns)}, 1);
    }
    if (!calls_ns->len)
        return (struct split_rules){.is_period = are_periods};
    double *sorted_ns = &g_array_index(calls_ns, double, 0);
    order_sort(sorted_ns, calls_ns->len);
    /* The lower quartile, since a call that finds the GPU's queue full waits for room. */
    int64_t call_ns = (int64_t)order_quantile(sorted_ns, calls_ns->len, 0.25);
    int64_t gap_ns = (int64_t)order_median(&g_array_index(gaps_ns, double, 0), gaps_ns->len);
    int64_t plain_lead_ns = PLAIN_LEAD_IN_CALLS * call_ns;
    if (gap_ns > LONGEST_USUAL_LEAD_IN_CALLS * call_ns)
        return (struct split_rules){plain_lead_ns, call_ns, are_periods};
    return (struct split_rules){MAX(LONGEST_LEAD_IN_USUAL_LEADS * gap_ns, plain_lead_ns), gap_ns,
                                are_periods};
}

static double changing_share(const struct activity *activity, const GArray *spans)
{
    guint first = spans->len >= PLENTY_OF_FRAMES ? spans->len / 2 : 0;
    int64_t from_ns = span_at(spans, first).start_ns;
    int64_t until_ns = span_at(spans, spans->len - 1).end_ns;
    return frame_changes_share(activity, from_ns, until_ns, spans->len - first);
}

struct kernel_time {
    const char *symbol;
    double time_ns;
};

static int longest_first(gconstpointer a, gconstpointer b)
{
    double x = ((const struct kernel_time *)a)->time_ns;
    double y = ((const struct kernel_time *)b)->time_ns;
    return (x < y) - (x > y);
}

/* An array of struct kernel_time, the longest first. */
static GArray *kernel_times(const GPtrArray *frames)
{
    GArray *times = g_array_new(FALSE, FALSE, sizeof(struct kernel_time));
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    for (guint f = 0; f < frames->len; f++) {
        const struct traced_frame *frame = frames->pdata[f];
        for (guint i = 0; i < frame->work->len; i++) {
            const struct operation *work = frame->work->pdata[i];
            if (work->kind != EVENT_KERNEL)
                continue;
            if (!g_hash_table_contains(places, work->name)) {
                g_hash_table_insert(places, (gpointer)work->name, GUINT_TO_POINTER(times->len));
                g_array_append_vals(times, &(struct kernel_time){work->name}, 1);
            }
            guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, work->name));
            g_array_index(times, struct kernel_time, place).time_ns +=
                (double)(work->end_ns - work->start_ns);
        }
    }
    g_array_sort(times, longest_first);
    return times;
}

static void note_top_kernels(struct account *account, const GPtrArray *frames)
{
    g_autoptr(GArray) times = kernel_times(frames);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    double top_ns = 0;
    double total_ns = 0;
    for (guint i = 0; i < times->len; i++) {
        const struct kernel_time *kernel = &g_array_index(times, struct kernel_time, i);
        total_ns += kernel->time_ns;
        if (i < TOP_KERNELS) {
            top_ns += kernel->time_ns;
            g_ptr_array_add(names, kernel_name_demangle(kernel->symbol));
        }
    }
    g_autoptr(GPtrArray) labels = kernel_name_labels(names);
    g_autofree char *list = text_join(labels, "; ", TOP_KERNELS);
    account->top_kernels = g_intern_string(list);
    account->of[ACCOUNT_TOP_KERNELS_PERCENT] = 100 * top_ns / fmax(total_ns, 1);
}

struct account traced_account(const struct activity *activity, const GArray *spans, bool are_periods)
{
    struct split_rules rules = rules_for(activity, are_periods);
    g_autoptr(GPtrArray) frames = typical_frames(activity, spans);
    struct account mean = account_empty();
    for (guint i = 0; i < frames->len; i++) {
        struct account account = frame_split(frames->pdata[i], rules);
        for (enum account_entry entry = 0; entry < FIRST_PRICE; entry++)
            mean.of[entry] += account.of[entry] / frames->len;
    }
    /* Only now, since some kernels count CPU time in ticks, so that one frame's sleep can read far off. */
    mean.of[PART_ASLEEP] = CLAMP(mean.of[PART_ASLEEP], 0, mean.of[PART_CPU]);
    mean.of[PART_CPU] -= mean.of[PART_ASLEEP];
    mean.of[ACCOUNT_CHANGING_PERCENT] = 100 * changing_share(activity, spans);
    note_top_kernels(&mean, frames);
    return mean;
}
