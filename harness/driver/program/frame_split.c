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
    return MAX(call->previous_end_ns, call->start_ns - rules.longest_lead_ns);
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

static double time_asleep_ns(const struct traced_frame *frame, bool is_period)
{
    double asleep_ns = frame->next_call ? sleep_before_ns(frame->next_call, frame->span, is_period) : 0;
    for (guint i = 0; i < frame->calls->len; i++)
        asleep_ns += sleep_before_ns(traced_frame_call(frame, i), frame->span, is_period);
    return asleep_ns;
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

/* The calls from one launch of a kernel to the next. */
struct interlude {
    bool has_wait;
    double calls_ns; /* with the way to each */
};

/* A frame needs one wait, for its result. Every other that follows a kernel keeps the CPU from running ahead.
 */
static void count_inner_waits(struct account *account, const struct traced_frame *frame,
                              struct split_rules rules)
{
    g_autoptr(GArray) interludes = g_array_new(FALSE, TRUE, sizeof(struct interlude));
    g_array_set_size(interludes, 1);
    for (guint i = 0; i < frame->calls->len; i++) {
        const struct operation *call = traced_frame_call(frame, i);
        struct interlude *latest = &g_array_index(interludes, struct interlude, interludes->len - 1);
        if (operation_launches(call)) {
            g_array_set_size(interludes, interludes->len + 1);
        } else if (operation_part(call) == PART_WAITING || operation_part(call) == PART_LAUNCHING) {
            latest->has_wait |= operation_waits(call);
            latest->calls_ns += (double)(call->end_ns - lead_start_ns(call, rules));
        }
    }
    double waits = 0;
    double waits_ns = 0;
    for (guint i = 1; i + 1 < interludes->len; i++) {
        const struct interlude *interlude = &g_array_index(interludes, struct interlude, i);
        if (interlude->has_wait) {
            waits++;
            waits_ns += interlude->calls_ns;
        }
    }
    /* A period may begin among the launches, and then the wait for the result is one of these. */
    bool waits_at_an_end = g_array_index(interludes, struct interlude, 0).has_wait ||
                           g_array_index(interludes, struct interlude, interludes->len - 1).has_wait;
    double needed_waits = rules.is_period && !waits_at_an_end ? fmin(waits, 1) : 0;
    account->of[ACCOUNT_INNER_WAITS] = waits - needed_waits;
    account->of[ACCOUNT_INNER_WAIT_NS] = waits_ns * (waits - needed_waits) / fmax(waits, 1);
}

struct account frame_split(const struct traced_frame *frame, struct split_rules rules)
{
    struct account account = account_empty();
    share_out_time(&account, frame, rules);
    account.of[PART_ASLEEP] = time_asleep_ns(frame, rules.is_period);
    count_operations(&account, frame);
    count_inner_waits(&account, frame, rules);
    return account;
}
