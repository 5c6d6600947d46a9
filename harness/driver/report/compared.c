#include "report/compared.h"

struct compared *compared_new(const struct sides *sides, double threshold)
{
    const struct result *reference = sides->results->pdata[0];
    GPtrArray *comparisons = g_ptr_array_new_with_free_func((GDestroyNotify)comparison_free);
    for (guint i = 1; i < sides->results->len; i++)
        g_ptr_array_add(comparisons, comparison_of(reference, sides->results->pdata[i], threshold));
    struct compared *compared = g_new(struct compared, 1);
    *compared = (struct compared){sides, reference, comparisons, threshold};
    return compared;
}

void compared_free(struct compared *compared)
{
    g_ptr_array_unref(compared->comparisons);
    g_free(compared);
}

const struct result *compared_side(const struct compared *compared, guint comparison)
{
    return compared->sides->results->pdata[comparison + 1];
}

const struct change *compared_change(const struct compared *compared, guint comparison,
                                     const struct series *before)
{
    const struct comparison *of_side = compared->comparisons->pdata[comparison];
    return g_hash_table_lookup(of_side->by_before, before);
}
