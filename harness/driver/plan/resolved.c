/* Writes a plan back as a config. */
#include "plan/plan.h"

#include "util/bounds.h"
#include "util/text.h"
#include "util/units.h"

/* Neighbouring cases that one section can describe. */
struct group {
    const struct planned_case *first;
    GArray *sizes; /* empty if its cases have none */
    guint end;     /* the index after its last case */
};

static bool same_timing(const struct planned_case *a, const struct planned_case *b)
{
    return a->warmup_ns == b->warmup_ns && a->sample_ns == b->sample_ns;
}

static struct group sizes_of_one_variant(const struct plan *plan, guint start)
{
    struct group group = {plan->cases->pdata[start], sizes_new(), start};
    for (; group.end < plan->cases->len && group.sizes->len < LIMIT_SIZES; group.end++) {
        const struct planned_case *next = plan->cases->pdata[group.end];
        if (next->variant != group.first->variant || !same_timing(next, group.first))
            break;
        if (next->bytes)
            sizes_add(group.sizes, next->bytes);
    }
    return group;
}

static guint write_section(const struct plan *plan, guint start, guint number, GString *out)
{
    struct group group = sizes_of_one_variant(plan, start);
    g_autoptr(GArray) sizes = group.sizes;
    const struct planned_case *first = group.first;
    g_string_append_printf(out, "\n[%s %u]\nvariants = %s", first->variant->benchmark->name, number,
                           first->variant->name);
    while (group.end < plan->cases->len) {
        struct group next = sizes_of_one_variant(plan, group.end);
        g_autoptr(GArray) next_sizes = next.sizes;
        if (next.first->variant->benchmark != first->variant->benchmark || !sizes_equal(next_sizes, sizes) ||
            !same_timing(next.first, first))
            break;
        g_string_append_printf(out, ", %s", next.first->variant->name);
        group.end = next.end;
    }
    g_autofree char *list = sizes_text(sizes);
    if (sizes->len)
        g_string_append_printf(out, "\nsizes = %s", list);
    g_string_append_printf(out, "\nwarmup = %s\nsample_time = %s\n", duration_text(first->warmup_ns).text,
                           duration_text(first->sample_ns).text);
    return group.end;
}

GString *plan_resolved_config(const struct plan *plan, const struct config *config)
{
    GString *out =
        g_string_new("# The configuration of this run, with every default and option filled in.\n");
    config_write(config, out);
    for (guint start = 0, number = 1; start < plan->cases->len; number++)
        start = write_section(plan, start, number, out);
    return out;
}
