/* The shortest calls there are. Timed before and after CUPTI is loaded, they give the cost of tracing. */
#include "gpu/device.h"
#include "gpu/gpu.h"
#include "gpu/support.h"
#include "stats/order.h"

enum {
    ROUND_TRIPS = 51
};

static bool launch_and_wait(struct trial *trial)
{
    return gpu_launch(trial, KERNEL_ADDRESS(do_nothing), ONE_THREAD, NULL) && gpu_sync(trial);
}

static bool copy_and_wait(struct trial *trial)
{
    return gpu_fetch(trial, (void *)gpu.mailbox->reading, gpu.counter_on_device, sizeof(word64));
}

void device_make_shortest_calls(struct trial *trial)
{
    if (launch_and_wait(trial))
        copy_and_wait(trial);
}

static double median_ns(struct trial *trial, bool (*round_trip)(struct trial *trial))
{
    double times_ns[ROUND_TRIPS] = {0};
    for (int i = 0; i < ROUND_TRIPS && trial_ok(trial); i++) {
        int64_t start_ns = clock_now_ns();
        round_trip(trial);
        times_ns[i] = (double)(clock_now_ns() - start_ns);
    }
    return order_median(times_ns, ROUND_TRIPS);
}

struct call_cost device_time_calls(struct trial *trial)
{
    struct call_cost cost;
    cost.launch_ns = median_ns(trial, launch_and_wait);
    cost.copy_ns = median_ns(trial, copy_and_wait);
    return cost;
}
