#include "analysis/limiter.h"

static void limiter_clear(gpointer data)
{
    struct limiter *limiter = data;
    g_free(limiter->evidence);
    g_free(limiter->fix);
}

GArray *limiters_new(void)
{
    GArray *limiters = g_array_new(FALSE, FALSE, sizeof(struct limiter));
    g_array_set_clear_func(limiters, limiter_clear);
    return limiters;
}

void limiters_add(GArray *limiters, enum limiter_kind kind, const char *cause, char *evidence, char *fix)
{
    guint place = 0;
    while (place < limiters->len && limiters_at(limiters, place)->kind <= kind)
        place++;
    g_array_insert_vals(limiters, place, &(struct limiter){kind, cause, evidence, fix}, 1);
}
