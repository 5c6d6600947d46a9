#include "program/frame_split.h"

#include <math.h>

/* Where something that lays claim to the frame's time begins or ends. */
struct edge {
    int64_t time_ns;
    enum account_entry entry;
    int step; /* 1 or -1 */
};

static void add_claim(GArray *edges, struct frame_span span, enum account_entry entry, int64_t start_ns,
                      int64_t end_ns)
{
    struct edge ends[] = {{CLAMP(start_ns, span.start_ns, span.end_ns), entry, 1},
                          {CLAMP(end_ns, span.start_ns, span.end_ns), entry, -1}};
    g_array_append_vals(edges, ends, G_N_ELEMENTS(ends));
}

static int64_t lead_start_ns(const struct operation *call, struct split_rules rules)
{
    int64_t gap_ns = call->start_ns - call->previous_end_ns;
    int64_t awake_ns = gap_ns - CLAMP(call->asleep_ns, 0, gap_ns);
    return call->start_ns - (awake_ns <= rules.longest_lead_ns ? awake_ns : rules.usual_lead_ns);
}

static void claim_for_work(GArray *edges, struct frame_span span, const struct operation *work)
{
    add_claim(edges, span, operation_part(work), work->start_ns, work->end_ns);
    if (work->kind == EVENT_PAGEABLE_UPLOAD)
        add_claim(edges, span, ACCOUNT_UPLOAD_NS, work->start_ns, work->end_ns);
    if (work->kind == EVENT_PAGEABLE_DOWNLOAD)
        add_claim(edges, span, ACCOUNT_DOWNLOAD_NS, work->start_ns, work->end_ns);
}

static void claim_for_call(GArray *edges, struct frame_span span, const struct operation *call,
                           struct split_rules rules)
{
    enum account_entry part = operation_part(call);
    add_claim(edges, span, part, call->start_ns, call->end_ns);
    add_claim(edges, span, part == PART_COPIES ? PART_LAUNCHING : part, lead_start_ns(call, rules),
              call->start_ns);
    if (part == PART_COPIES)
        add_claim(edges, span, ACCOUNT_UPLOAD_NS, call->start_ns, call->end_ns);
}

static int earliest_first(gconstpointer a, gconstpointer b)
{
    int64_t x = ((const struct edge *)a)->time_ns;
    int64_t y = ((const struct edge *)b)->time_ns;
    return (x > y) - (x < y);
}

/* `claims` has the number of open claims for each entry. */
static void give_time(struct account *account, const int *claims, int64_t time_ns)
{
    enum account_entry part = PART_KERNELS;
    while (part < PART_CPU && claims[part] <= 0)
        part++;
    /* Only the tracer claims time as the CPU's, and an untraced frame does not have that time at all. */
    if (part == PART_CPU && claims[PART_CPU] > 0)
        return;
    account->of[part] += (double)time_ns;
    if (part == PART_COPIES && claims[ACCOUNT_UPLOAD_NS] > 0)
        account->of[ACCOUNT_UPLOAD_NS] += (double)time_ns;
    else if (part == PART_COPIES && claims[ACCOUNT_DOWNLOAD_NS] > 0)
        account->of[ACCOUNT_DOWNLOAD_NS] += (double)time_ns;
}

static void share_out_time(struct account *account, const struct traced_frame *frame,
                           struct split_rules rules)
{
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(struct edge));
    for (guint i = 0; i < frame->work->len; i++)
        claim_for_work(edges, frame->span, frame->work->pdata[i]);
    for (guint i = 0; i < frame->calls->len; i++)
        claim_for_call(edges, frame->span, traced_frame_call(frame, i), rules);
    g_array_sort(edges, earliest_first);

    int claims[ACCOUNT_ENTRY_COUNT] = {0};
    int64_t reached_ns = frame->span.start_ns;
    for (guint i = 0; i < edges->len; i++) {
        const struct edge *edge = &g_array_index(edges, struct edge, i);
        give_time(account, claims, edge->time_ns - reached_ns);
        reached_ns = edge->time_ns;
        claims[edge->entry] += edge->step;
    }
    give_time(account, claims, frame->span.end_ns - reached_ns);
}

/* The frame's share of the sleep in the gap before a call. When in the gap the thread slept is not known. */
static double sleep_before_ns(const struct operation *call, struct frame_span span, bool is_period)
{
    double gap_ns = (double)(call->start_ns - call->previous_end_ns);
    double inside_ns = (double)(MIN(call->start_ns, span.end_ns) - MAX(call->previous_end_ns, span.start_ns));
    double asleep_ns = (double)call->asleep_ns;
    if (inside_ns <= 0)
        return 0;
    if (is_period || inside_ns == gap_ns)
        return asleep_ns * inside_ns / gap_ns;
    /* A program that marks its frames sleeps between them, as far as there is time for that. */
    return fmax(asleep_ns - (gap_ns - inside_ns), 0);
}

/* Sleep while the GPU works is a wait for it, and takes nothing from the time in which the GPU idles. */
static void add_sleep(struct account *account, const struct traced_frame *frame, const struct operation *call,
                      bool is_period)
{
    double asleep_ns = sleep_before_ns(call, frame->span, is_period);
    double waiting_ns =
        asleep_ns > 0
            ? fmin(asleep_ns, (double)traced_frame_busy_ns(frame, call->previous_end_ns, call->start_ns))
            : 0;
    account->of[PART_ASLEEP] += asleep_ns - waiting_ns;
    account->of[ACCOUNT_BLOCKED_NS] += waiting_ns;
}

static void count_sleep_and_waits(struct account *account, const struct traced_frame *frame, bool is_period)
{
    if (frame->next_call)
        add_sleep(account, frame, frame->next_call, is_period);
    for (guint i = 0; i < frame->calls->len; i++) {
        const struct operation *call = traced_frame_call(frame, i);
        add_sleep(account, frame, call, is_period);
        if (operation_waits(call))
            account->of[ACCOUNT_BLOCKED_NS] +=
                (double)traced_frame_busy_ns(frame, call->start_ns, call->end_ns);
    }
}

static void count_operations(struct account *account, const struct traced_frame *frame)
{
    for (guint i = 0; i < frame->calls->len; i++) {
        const struct operation *call = traced_frame_call(frame, i);
        if (call->start_ns < frame->span.start_ns)
            continue;
        if (call->call == CUDA_CALL_LAUNCH_GRAPH)
            account->of[ACCOUNT_GRAPH_LAUNCHES]++;
        else if (call->call == CUDA_CALL_ALLOCATE)
            account->of[ACCOUNT_ALLOCATIONS]++;
        else if (call->work_kind)
            account->of[ACCOUNT_LAUNCHES]++;
    }
    for (guint i = 0; i < frame->work->len; i++) {
        const struct operation *work = frame->work->pdata[i];
        if (work->start_ns < frame->span.start_ns)
            continue;
        if (work->kind == EVENT_PAGEABLE_UPLOAD) {
            account->of[ACCOUNT_UPLOADS]++;
            account->of[ACCOUNT_UPLOAD_BYTES] += (double)work->size;
        } else if (work->kind == EVENT_PAGEABLE_DOWNLOAD) {
            account->of[ACCOUNT_DOWNLOADS]++;
            account->of[ACCOUNT_DOWNLOAD_BYTES] += (double)work->size;
        }
    }
    double launches =
        account->of[ACCOUNT_LAUNCHES] + account->of[ACCOUNT_GRAPH_LAUNCHES] + frame->launches_of_others;
    account->of[ACCOUNT_OTHER_THREADS_PERCENT] = 100.0 * frame->launches_of_others / fmax(launches, 1);
}

/* The waits, and the copies for them, from one launch of a kernel to the next. */
struct interlude {
    int64_t start_ns; /* with the way to its first call; 0 if it has none */
    int64_t end_ns;
    int64_t calls_ns;
    bool has_wait;
};

/* The first and the last lie before and after all launches. */
static GArray *interludes_of(const struct traced_frame *frame, struct split_rules rules)
{
    GArray *interludes = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(struct interlude)), 1);
    for (guint i = 0; i < frame->calls->len; i++) {
        const struct operation *call = traced_frame_call(frame, i);
        struct interlude *latest = &g_array_index(interludes, struct interlude, interludes->len - 1);
        if (operation_launches(call)) {
            g_array_set_size(interludes, interludes->len + 1);
        } else if (operation_part(call) == PART_WAITING || operation_part(call) == PART_LAUNCHING) {
            if (!latest->start_ns)
                latest->start_ns = lead_start_ns(call, rules);
            latest->end_ns = call->end_ns;
            latest->calls_ns += call->end_ns - lead_start_ns(call, rules);
            latest->has_wait |= operation_waits(call);
        }
    }
    return interludes;
}

/*
 * Without the wait, its calls go. But the time for which the GPU worked meanwhile is gained only as far as
 * the GPU idled afterwards, up to the next wait: the CPU can then run ahead by that much.
 */
static double gain_without_ns(const struct traced_frame *frame, const struct interlude *wait,
                              int64_t next_wait_ns)
{
    int64_t busy_ns = MIN(traced_frame_busy_ns(frame, wait->start_ns, wait->end_ns), wait->calls_ns);
    int64_t idle_after_ns =
        next_wait_ns - wait->end_ns - traced_frame_busy_ns(frame, wait->end_ns, next_wait_ns);
    return (double)(wait->calls_ns - busy_ns + CLAMP(idle_after_ns, 0, busy_ns));
}

/* A frame needs one wait, for its result. Every other that follows a kernel keeps the CPU from running ahead.
 */
static void count_inner_waits(struct account *account, const struct traced_frame *frame,
                              struct split_rules rules)
{
    g_autoptr(GArray) array = interludes_of(frame, rules);
    const struct interlude *interludes = &g_array_index(array, struct interlude, 0);
    const struct interlude *last = &interludes[array->len - 1];
    int64_t next_wait_ns = last->has_wait ? last->start_ns : frame->span.end_ns;
    double waits = 0;
    double gain_ns = 0;
    for (const struct interlude *inner = last; inner > interludes; inner--) {
        if (inner == last || !inner->has_wait)
            continue;
        waits++;
        gain_ns += gain_without_ns(frame, inner, next_wait_ns);
        next_wait_ns = inner->start_ns;
    }
    /* A period may begin among the launches, and then the wait for the result is one of these. */
    bool waits_at_an_end = interludes[0].has_wait || last->has_wait;
    double needed_waits = rules.is_period && !waits_at_an_end ? fmin(waits, 1) : 0;
    account->of[ACCOUNT_INNER_WAITS] = waits - needed_waits;
    account->of[ACCOUNT_INNER_WAIT_NS] = gain_ns * (waits - needed_waits) / fmax(waits, 1);
}

struct account frame_split(const struct traced_frame *frame, struct split_rules rules)
{
    struct account account = account_empty();
    share_out_time(&account, frame, rules);
    count_sleep_and_waits(&account, frame, rules.is_period);
    count_operations(&account, frame);
    count_inner_waits(&account, frame, rules);
    return account;
}
