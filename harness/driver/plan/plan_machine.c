/* What a plan makes of the machine that it runs on. */
#include "plan/plan.h"

#include "util/clock.h"
#include "util/text.h"

#include <math.h>
#include <string.h>

/* Filling, a few passes and checking come to a nanosecond a byte with memory this fast, and to four on a
 * Nano. */
#define QUICK_GB_PER_S 100.0
/* For the clock to fall and settle again. */
#define SPARSE_WAIT_NS (1.5 * NS_PER_S)

static bool is_offered(const struct planned_case *planned, const struct facts *machine)
{
    return text_empty(planned->variant->needs_fact) ||
           dictionary_number(machine->by_key, planned->variant->needs_fact) > 0;
}

void plan_fit_machine(struct plan *plan, const struct facts *machine, bool named)
{
    bool any_offered = false;
    for (guint i = 0; i < plan->cases->len; i++)
        any_offered |= is_offered(plan->cases->pdata[i], machine);
    bool is_jetson = facts_has(machine, FACT_SOC);
    double peak = facts_number(machine, FACT_PEAK_GB_PER_S);
    /* Without root the memory clock is unknown, but the oldest family's is never more than a Nano's. */
    if (isnan(peak) && text_equal(facts_get(machine, FACT_SOC), "tegra210"))
        peak = 25.6;
    double ns_per_byte = is_jetson ? fmax(QUICK_GB_PER_S / peak, 1) : 1;
    bool is_governed = is_jetson && !strstr(facts_get(machine, FACT_CLOCKS_LOCKED), "gpu");
    for (guint i = plan->cases->len; i-- > 0;) {
        struct planned_case *planned = plan->cases->pdata[i];
        planned->overhead_ns =
            (NS_PER_MS + (double)planned->bytes) * ns_per_byte +
            (is_governed && planned->variant->sparse && planned->variant->needs_gpu ? SPARSE_WAIT_NS : 0);
        if (any_offered && !named && !is_offered(planned, machine))
            g_ptr_array_remove_index(plan->cases, i);
    }
}
