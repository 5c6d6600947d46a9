#include "analysis/cures.h"

#include "stats/order.h"
#include "view/workload.h"

#include <math.h>
#include <stdlib.h>

/* Each is a share of the frame. Two processes of one program differ by about the first. */
#define LEAST_SAVING_SHARE 0.05
/* The gaps before library calls leave a little that is taken for the program's own work. */
#define LEAST_CPU_SHARE 0.15
#define LEAST_LAUNCHING_SHARE 0.15
#define GPU_BOUND_SHARE 0.75

/* A thread that works on while the GPU idles for the first share, and waits for it for under the second, sets
 * the pace. */
#define PACING_CPU_SHARE 0.1
#define NEVER_BLOCKED_SHARE 0.03

#define FEWEST_GRAPH_LAUNCHES 5
#define MOST_OTHER_THREADS_PERCENT 10
#define MOST_CHANGING_PERCENT 15
/* What a frame does less often than this, it does not do as a rule. */
#define USUAL_COUNT 0.5

static bool usually_has(const struct account *account, enum account_entry count)
{
    return account->of[count] >= USUAL_COUNT;
}

static enum graph_obstacle graph_obstacle_of(const struct account *account)
{
    if (usually_has(account, ACCOUNT_GRAPH_LAUNCHES))
        return OBSTACLE_HAS_A_GRAPH;
    if (account->of[ACCOUNT_CHANGING_PERCENT] > MOST_CHANGING_PERCENT)
        return OBSTACLE_CHANGES;
    if (usually_has(account, ACCOUNT_ALLOCATIONS))
        return OBSTACLE_ALLOCATES;
    return usually_has(account, ACCOUNT_INNER_WAITS) ? OBSTACLE_WAITS : OBSTACLE_NONE;
}

static bool takes_a_graph(const struct account *account)
{
    return !graph_obstacle_of(account) && account->of[ACCOUNT_LAUNCHES] >= FEWEST_GRAPH_LAUNCHES;
}

/* NaN without the prices. What is left is one launch, and the time that a graph needs for nodes with little
 * to do. */
static double graph_saving_ns(const struct account *account)
{
    double nodes_ns = account->of[ACCOUNT_LAUNCHES] * account->of[PRICE_GRAPH_NODE_NS];
    if (isnan(nodes_ns))
        return NAN;
    double left_ns = account->of[PRICE_ROUND_TRIP_NS] + fmax(nodes_ns - account_gpu_ns(account), 0);
    return account->of[PART_LAUNCHING] - left_ns;
}

static double pinned_saving_ns(const struct account *account, bool pinned_is_uncached)
{
    const double *of = account->of;
    double upload_ns = of[ACCOUNT_UPLOAD_NS] - of[ACCOUNT_UPLOADS] * of[PRICE_PINNED_UPLOAD_NS];
    double download_ns = of[ACCOUNT_DOWNLOAD_NS] - of[ACCOUNT_DOWNLOADS] * of[PRICE_PINNED_DOWNLOAD_NS];
    /* The CPU is sure to read what is downloaded, and uncached that costs more than the copy saves. */
    if (pinned_is_uncached)
        download_ns = 0;
    /* fmax() also turns a missing price into no saving. */
    return fmin(fmax(upload_ns, 0) + fmax(download_ns, 0), of[PART_COPIES]);
}

/* Without the waits the CPU launches while the GPU works, which can at best leave the GPU no idle time. */
static double fewer_waits_saving_ns(const struct account *account)
{
    if (!usually_has(account, ACCOUNT_INNER_WAITS))
        return 0;
    return fmin(account->of[ACCOUNT_INNER_WAIT_NS], account->of[PART_WAITING] + account->of[PART_LAUNCHING]);
}

static double saving_ns(enum cure_kind kind, const struct account *account, struct cure_context context)
{
    switch (kind) {
    case CURE_GRAPH:
        return takes_a_graph(account) ? graph_saving_ns(account) : 0;
    case CURE_PINNED:
        return pinned_saving_ns(account, context.pinned_is_uncached);
    case CURE_FEWER_WAITS:
        return fewer_waits_saving_ns(account);
    case CURE_KEEP_MEMORY:
        return usually_has(account, ACCOUNT_ALLOCATIONS) ? account->of[PART_ALLOCATING] : 0;
    default:
        return account->of[PART_CPU];
    }
}

static int shortest_frame_first(const void *a, const void *b)
{
    double x = ((const struct cure *)a)->frame_ns;
    double y = ((const struct cure *)b)->frame_ns;
    return (x > y) - (x < y);
}

static void find_cures(struct diagnosis *diagnosis, const struct account *account,
                       struct cure_context context)
{
    for (enum cure_kind kind = 0; kind < CURE_COUNT; kind++) {
        double least_share =
            fmax(kind == CURE_LESS_CPU ? LEAST_CPU_SHARE : LEAST_SAVING_SHARE, context.noise_share);
        double saved_ns = saving_ns(kind, account, context);
        if (saved_ns >= least_share * diagnosis->frame_ns)
            diagnosis->cures[diagnosis->cure_count++] = (struct cure){kind, diagnosis->frame_ns - saved_ns};
    }
    qsort(diagnosis->cures, diagnosis->cure_count, sizeof *diagnosis->cures, shortest_frame_first);

    if (account->of[PART_LAUNCHING] < LEAST_LAUNCHING_SHARE * diagnosis->frame_ns)
        return;
    diagnosis->graph_obstacle = graph_obstacle_of(account);
    if (takes_a_graph(account) && isnan(graph_saving_ns(account)))
        diagnosis->graph_obstacle = OBSTACLE_NO_PRICE;
}

static enum bottleneck bottleneck_of(const struct account *account, const struct diagnosis *diagnosis)
{
    const double *of = account->of;
    bool never_waits = of[ACCOUNT_BLOCKED_NS] < NEVER_BLOCKED_SHARE * diagnosis->frame_ns;
    bool cpu_sets_the_pace = never_waits && of[PART_CPU] >= PACING_CPU_SHARE * diagnosis->frame_ns;
    if (diagnosis->largest_part == PART_CPU || (diagnosis->largest_part == PART_KERNELS && cpu_sets_the_pace))
        return BOTTLENECK_CPU;
    if (diagnosis->largest_part == PART_COPIES)
        return BOTTLENECK_COPIES;
    double gpus_own_ns = account_gpu_ns(account) - of[ACCOUNT_UPLOAD_NS] - of[ACCOUNT_DOWNLOAD_NS];
    return gpus_own_ns >= GPU_BOUND_SHARE * diagnosis->frame_ns ? BOTTLENECK_GPU : BOTTLENECK_UNNAMED;
}

struct diagnosis diagnose(const struct account *account, struct cure_context context)
{
    struct diagnosis diagnosis = {.frame_ns = account_frame_ns(account)};
    enum account_entry last_part = PART_ASLEEP;
    if (context.is_period) {
        diagnosis.frame_ns -= account->of[PART_ASLEEP];
        last_part = PART_CPU;
    }
    for (enum account_entry part = PART_KERNELS; part <= last_part; part++)
        if (account->of[part] > account->of[diagnosis.largest_part])
            diagnosis.largest_part = part;
    diagnosis.bottleneck = bottleneck_of(account, &diagnosis);
    diagnosis.has_several_threads = account->of[ACCOUNT_OTHER_THREADS_PERCENT] > MOST_OTHER_THREADS_PERCENT;
    if (!diagnosis.has_several_threads)
        find_cures(&diagnosis, account, context);
    return diagnosis;
}

bool frames_can_be_accounted(const struct series *frame)
{
    bool went_wrong = flags_weigh(workload_faults(frame->result, NULL), FOR_GATE, WEIGHT_DISQUALIFIES);
    return !went_wrong && !flags_has(frame->flags, FLAG_WORK_PENDING);
}

struct cure_context cure_context_of(const struct series *frame)
{
    const struct facts *facts = frame->result->run->facts;
    double spread = frame->values->len > 1
                        ? order_deviation(&g_array_index(frame->values, double, 0), frame->values->len)
                        : 0;
    /* The boards that can register host memory are those whose GPU snoops the CPU's caches. */
    bool is_uncached =
        facts_number(facts, FACT_GPU_INTEGRATED) == 1 && facts_number(facts, FACT_GPU_HOST_REGISTER) != 1;
    return (struct cure_context){flags_has(frame->flags, FLAG_PERIOD), is_uncached, spread / frame->median};
}

bool cures_need_price(const struct account *account, enum account_entry price)
{
    /* Half, since the medians of the repeats may come out on the other side of the limit. */
    double least_ns = LEAST_SAVING_SHARE / 2 * (account_frame_ns(account) - account->of[PART_ASLEEP]);
    if (price == PRICE_PINNED_UPLOAD_NS)
        return account->of[ACCOUNT_UPLOADS] > 0 && account->of[ACCOUNT_UPLOAD_NS] > least_ns;
    if (price == PRICE_PINNED_DOWNLOAD_NS)
        return account->of[ACCOUNT_DOWNLOADS] > 0 && account->of[ACCOUNT_DOWNLOAD_NS] > least_ns;
    return takes_a_graph(account) && account->of[PART_LAUNCHING] > least_ns;
}

double cure_worst_error(enum cure_kind kind)
{
    /* docs/performance.md has the loops, and tests/unit/test_cures.c holds these figures against their
     * traces. */
    static const double errors[CURE_COUNT] = {[CURE_GRAPH] = 0.15,
                                              [CURE_PINNED] = 0.05,
                                              [CURE_FEWER_WAITS] = 0.15,
                                              [CURE_KEEP_MEMORY] = 0.15,
                                              [CURE_LESS_CPU] = NAN};
    return errors[kind];
}
