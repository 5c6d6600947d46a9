#include "analysis/holm.h"

#include "analysis/capped_test.h"

struct test {
    double p;
    struct difference *difference;
};

static int smallest_p_first(gconstpointer a, gconstpointer b)
{
    double x = ((const struct test *)a)->p;
    double y = ((const struct test *)b)->p;
    return (x > y) - (x < y);
}

/*
 * Holm's step-down procedure: the smallest p is held to the significance over the number of rows, the next to
 * that over one row fewer, and so on until one fails.
 */
static void mark_significant(struct difference *const *differences, guint count, enum direction direction,
                             double significance)
{
    /* A row whose median is within the margin is not tested, but still counts among the rows. */
    g_autoptr(GArray) tests = g_array_new(FALSE, FALSE, sizeof(struct test));
    for (guint i = 0; i < count; i++) {
        struct difference *difference = differences[i];
        if (direction * difference->log_slowdown > difference->margin) {
            struct test test = {difference_p(difference, direction), difference};
            g_array_append_val(tests, test);
        }
    }
    g_array_sort(tests, smallest_p_first);
    for (guint rank = 0; rank < tests->len; rank++) {
        const struct test *test = &g_array_index(tests, struct test, rank);
        bool is_significant = test->p <= significance / (count - rank);
        if (!is_significant)
            break;
        test->difference->verdict = direction == TOWARD_WORSE ? VERDICT_WORSE : VERDICT_BETTER;
    }
}

void differences_judge(struct difference *const *differences, guint count, double significance)
{
    for (guint i = 0; i < count; i++) {
        bool is_same = difference_is_within_margin(differences[i], significance);
        differences[i]->verdict = is_same ? VERDICT_SAME : VERDICT_UNCLEAR;
    }
    mark_significant(differences, count, TOWARD_WORSE, significance);
    mark_significant(differences, count, TOWARD_BETTER, significance);
}

void differences_confirm(struct difference *const *differences, guint count, double significance)
{
    g_autofree enum verdict *earlier = g_new(enum verdict, count);
    for (guint i = 0; i < count; i++) {
        earlier[i] = differences[i]->verdict;
        differences[i]->verdict = VERDICT_UNCLEAR;
    }
    mark_significant(differences, count, TOWARD_WORSE, significance);
    mark_significant(differences, count, TOWARD_BETTER, significance);
    for (guint i = 0; i < count; i++)
        if (earlier[i] != VERDICT_WORSE && earlier[i] != VERDICT_BETTER)
            differences[i]->verdict = earlier[i];
}

enum verdict verdict_of(const struct series *before, const struct series *after)
{
    if (!level_exists(before) || !level_exists(after))
        return VERDICT_UNCLEAR;
    struct difference difference = difference_between(level_of(before), after, DEFAULT_THRESHOLD);
    struct difference *only = &difference;
    differences_judge(&only, 1, SIGNIFICANCE);
    return difference.verdict;
}
