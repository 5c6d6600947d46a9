#include "analysis/difference.h"

#include "stats/order.h"
#include "stats/student.h"
#include "stats/trimmed.h"
#include "util/bounds.h"

#include <math.h>

#define MISSED_SHARE 0.2

/* With 4 pairs, all must be beyond the margin; with 10, 8; with 30, 20. */
#define SIGN_TEST_LEVEL 0.07
/* With the one degree of freedom that two runs really give, even a threefold slowdown would pass. */
#define FEWEST_RUN_FREEDOM 4

#define FEWEST_DRIFT_ROWS 10
#define UPPER_QUARTILE_OF_T 0.69
#define NORMAL_95 1.645
/* A real change that stays within the threshold looks like drift, and must not blind the gate. */
#define MOST_DRIFT_FACTOR 4
/* An error this large already has room for any drift that stays within the threshold. */
#define MOST_DRIFT_MARGINS 0.5

const char *verdict_word(enum verdict verdict)
{
    static const char *const words[] = {"failed", "worse", "unclear", "better", "same"};
    return words[verdict];
}

/* The run's levels above the baseline's mean, times the sign, sorted. */
static double *excesses(const struct difference *difference, double sign)
{
    const struct series *after = difference->after;
    double *sorted = g_new(double, after->values->len);
    for (guint i = 0; i < after->values->len; i++)
        sorted[i] = sign * (level_from_figure(after, series_value(after, i)) - difference->before_mean);
    order_sort(sorted, after->values->len);
    return sorted;
}

struct difference difference_between(struct level before, const struct series *after, double threshold)
{
    guint count = after->values->len;
    /* Run-to-run variance is in the new run once, and in the mean of k baseline runs 1/k times. */
    double lasting = before.run_variance * (1 + 1.0 / before.run_count);
    struct difference difference = {.d = level_from_figure(after, after->median) - before.median,
                                    .margin = log1p(threshold),
                                    .lasting_variance = lasting,
                                    .repeats = fmin(before.repeats, count),
                                    .after = after,
                                    .trim = LEVEL_TRIM(count),
                                    .least_variance = level_least_variance(after),
                                    .before_mean = before.mean,
                                    .other_variance = before.variance + lasting,
                                    .verdict = VERDICT_UNCLEAR};
    g_autofree double *sorted = excesses(&difference, 1);
    struct trimmed trimmed = trimmed_mean(sorted, count, LEVEL_TRIM(count), INFINITY);
    difference.centre = trimmed.mean;
    difference.error = sqrt(difference.other_variance + fmax(trimmed.variance, level_least_variance(after)));
    /* Satterthwaite's degrees of freedom, taking the run to spread as its baseline does, so that a slow
     * repeat cannot lower them. */
    double alike = before.variance * before.run_count * before.repeats / count;
    if (before.freedom > 0 && trimmed.freedom > 0)
        difference.freedom = pow(before.variance + alike + lasting, 2) /
                             (pow(before.variance, 2) / before.freedom + alike * alike / trimmed.freedom +
                              lasting * lasting / MAX(before.run_count - 1, FEWEST_RUN_FREEDOM));
    return difference;
}

struct difference difference_of_pairs(const struct series *ratios, double old_deviation, double threshold)
{
    guint count = ratios->values->len;
    double margin = log1p(threshold);
    /*
     * Ratios that are capped lose their spread, and any few above the margin would then prove a slowdown. So
     * their deviation is taken to be at least the old side's, which a slower new side cannot
     * change.
     */
    double least_deviation = fmin(old_deviation, margin);
    least_deviation = fmax(least_deviation, fmax(ratios->step, LEAST_RELATIVE_STEP) / sqrt(12));
    double least_variance = least_deviation * least_deviation / count;
    /* Either side's outliers land in the ratios, so twice as many are left out. */
    struct difference difference = {.margin = margin,
                                    .repeats = count,
                                    .after = ratios,
                                    .trim = count / 5,
                                    .least_variance = least_variance,
                                    .is_paired = true,
                                    .verdict = VERDICT_UNCLEAR};
    g_autofree double *sorted = excesses(&difference, 1);
    struct trimmed trimmed = trimmed_mean(sorted, count, difference.trim, INFINITY);
    difference.d = difference.centre = trimmed.mean;
    difference.error = sqrt(fmax(trimmed.variance, least_variance));
    difference.freedom = trimmed.freedom;
    return difference;
}

/* With a t, the bound that lies t errors below the mean; with NaN, the t by which the mean passes the margin.
 */
static double score(const struct difference *difference, double mean, double error, double t)
{
    return isnan(t) ? (mean - difference->margin) / error : mean - t * error;
}

/* The drift allowance is the lesser of two of these: one that multiplies, and one that raises to a floor. */
struct widening {
    double factor;
    double least_variance;
};

static struct widening by_factor(const struct difference *difference)
{
    return (struct widening){fmax(difference->drift_factor, 1), 0};
}

static struct widening to_floor(const struct difference *difference)
{
    return (struct widening){1, pow(MOST_DRIFT_MARGINS * difference->margin, 2)};
}

static double widened(double variance, struct widening widening)
{
    return fmax(widening.factor * variance, widening.least_variance);
}

static double score_capped(const struct difference *difference, const double *sorted, double cap,
                           struct widening widening, double t)
{
    guint count = difference->after->values->len;
    struct trimmed trimmed = trimmed_mean(sorted, count, difference->trim, cap);
    double variance = difference->other_variance + fmax(trimmed.variance, difference->least_variance);
    return score(difference, trimmed.mean, sqrt(widened(variance, widening)), t);
}

/* Under one widening, the score has a single peak over the cap. */
static double peak_score(const struct difference *difference, const double *sorted, struct widening widening,
                         double t)
{
    enum {
        SEARCH_ROUNDS = 30
    };
    guint count = difference->after->values->len;
    double low = sorted[difference->trim];
    double high = sorted[count - 1 - difference->trim];
    for (int round = 0; round < SEARCH_ROUNDS && high - low > 1e-7; round++) {
        double middle = (low + high) / 2;
        double nudge = (high - low) / 100;
        if (score_capped(difference, sorted, middle - nudge, widening, t) <
            score_capped(difference, sorted, middle + nudge, widening, t))
            low = middle - nudge;
        else
            high = middle + nudge;
    }
    return score_capped(difference, sorted, high, widening, t);
}

/*
 * A very slow repeat adds more to the error than to the mean, and would hide a slowdown. So a run gets the
 * best score of any run that is nowhere slower, which is the run itself with its repeats capped.
 */
static double best_score(const struct difference *difference, double sign, double t)
{
    /* Capping is for the verdict; the interval of pairs is that of their ratios as they are. */
    if (!difference->after || (difference->is_paired && !isnan(t)))
        return score(difference, sign * difference->centre, difference->error, t);
    g_autofree double *sorted = excesses(difference, sign);
    double best = peak_score(difference, sorted, by_factor(difference), t);
    return difference->drift_factor > 1 ? fmax(best, peak_score(difference, sorted, to_floor(difference), t))
                                        : best;
}

/*
 * How many times error² the rows have moved by, at the least; but 1 unless some moved that way, since a
 * machine that only got faster fakes no slowdown. A regression cannot raise it: those rows are left out.
 */
static double drift_factor(struct difference *const *differences, guint count, double sign)
{
    g_autofree double *ts = g_new(double, count);
    size_t used = 0;
    for (guint i = 0; i < count; i++)
        if (differences[i]->freedom > 0 && fabs(differences[i]->d) <= differences[i]->margin)
            ts[used++] = sign * differences[i]->centre / differences[i]->error;
    if (used < FEWEST_DRIFT_ROWS)
        return 1;
    order_sort(ts, used);
    if (order_quantile(ts, used, 0.75) < UPPER_QUARTILE_OF_T)
        return 1;
    for (size_t i = 0; i < used; i++)
        ts[i] = fabs(ts[i]);
    order_sort(ts, used);
    /* The median's lower bound by the sign test. */
    double t = order_quantile(ts, used, 0.5 - NORMAL_95 / 2 / sqrt((double)used));
    return CLAMP(pow(t / UPPER_QUARTILE_OF_T, 2), 1, MOST_DRIFT_FACTOR);
}

bool differences_allow_for_drift(struct difference *const *differences, guint count)
{
    const double factors[] = {drift_factor(differences, count, -1), drift_factor(differences, count, 1)};
    for (guint i = 0; i < count; i++) {
        struct difference *difference = differences[i];
        difference->drift_factor = factors[difference->d > 0];
        double variance = difference->error * difference->error;
        double wider =
            fmin(widened(variance, by_factor(difference)), widened(variance, to_floor(difference)));
        difference->lasting_variance += wider - variance;
        difference->error = sqrt(wider);
    }
    return fmax(factors[0], factors[1]) > 1;
}

/* The sign test, which needs no spread: an old side with no noise leaves capped pairs with none. */
static bool most_pairs_are_beyond_margin(const struct difference *difference, double sign)
{
    guint count = difference->after->values->len;
    g_autofree double *sorted = excesses(difference, sign);
    guint within_count = 0;
    while (within_count < count && sorted[within_count] <= difference->margin)
        within_count++;
    double chance = 0;
    for (guint k = 0; k <= within_count; k++)
        chance += exp(lgamma(count + 1) - lgamma(k + 1) - lgamma(count - k + 1) - count * G_LN2);
    return !within_count || chance <= SIGN_TEST_LEVEL;
}

double difference_p(const struct difference *difference, double sign)
{
    if (!(difference->freedom > 0) ||
        (difference->is_paired && !most_pairs_are_beyond_margin(difference, sign)))
        return 1;
    return student_tail(best_score(difference, sign, NAN), difference->freedom);
}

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

static void holm(struct difference *const *differences, guint count, double sign, double significance)
{
    g_autoptr(GArray) tests = g_array_new(FALSE, FALSE, sizeof(struct test));
    for (guint i = 0; i < count; i++) {
        if (sign * differences[i]->d > differences[i]->margin)
            g_array_append_vals(tests, (&(struct test){difference_p(differences[i], sign), differences[i]}),
                                1);
    }
    g_array_sort(tests, smallest_p_first);
    for (guint i = 0; i < tests->len && g_array_index(tests, struct test, i).p <= significance / (count - i);
         i++)
        g_array_index(tests, struct test, i).difference->verdict = sign > 0 ? VERDICT_WORSE : VERDICT_BETTER;
}

/* A table in tenths of a degree of freedom is near enough, and a large check needs its speed. */
static double rough_critical(double tail, double freedom)
{
    static struct {
        double tail;
        double freedom;
        double t;
    } known[1024];
    freedom = fmax(floor(fmin(freedom, 100) * 10 + 1e-6), 10);
    size_t slot = ((size_t)freedom + (size_t)(-log(tail) * 337)) % G_N_ELEMENTS(known);
    if (known[slot].tail != tail || known[slot].freedom != freedom) {
        known[slot].tail = tail;
        known[slot].freedom = freedom;
        known[slot].t = student_critical(tail, freedom / 10);
    }
    return known[slot].t;
}

static bool is_within(const struct difference *difference, double significance)
{
    if (!(difference->freedom > 0) || fabs(difference->d) >= difference->margin)
        return false;
    double t = rough_critical(significance, difference->freedom);
    return fabs(difference->centre) + t * difference->error < difference->margin ||
           (best_score(difference, 1, t) > -difference->margin &&
            best_score(difference, -1, t) > -difference->margin);
}

void differences_judge(struct difference *const *differences, guint count, double significance)
{
    for (guint i = 0; i < count; i++)
        differences[i]->verdict = is_within(differences[i], significance) ? VERDICT_SAME : VERDICT_UNCLEAR;
    holm(differences, count, 1, significance);
    holm(differences, count, -1, significance);
}

enum verdict verdict_of(const struct series *before, const struct series *after)
{
    if (!level_exists(before) || !level_exists(after))
        return VERDICT_UNCLEAR;
    struct difference difference = difference_between(level_of(before), after, DEFAULT_THRESHOLD);
    differences_judge((struct difference *[]){&difference}, 1, SIGNIFICANCE);
    return difference.verdict;
}

double difference_bound(const struct difference *difference, double sign)
{
    if (!(difference->freedom > 0))
        return NAN;
    double t = rough_critical(SIGNIFICANCE / 2, difference->freedom);
    return sign * fmin(best_score(difference, sign, t), sign * difference->d);
}

double difference_detectable(const struct difference *difference, guint row_count)
{
    double t = rough_critical(SIGNIFICANCE / row_count, difference->freedom) +
               rough_critical(MISSED_SHARE, difference->freedom);
    return expm1(difference->margin + t * difference->error);
}

double difference_repeats_needed(const struct difference *difference, guint row_count)
{
    double distance = fabs(difference->d) - difference->margin;
    double tail = distance > 0 ? SIGNIFICANCE / row_count : SIGNIFICANCE;
    double shrinking = difference->error * difference->error - difference->lasting_variance;
    for (int repeats = (int)difference->repeats + 1; repeats <= LIMIT_REPEATS; repeats += 1 + repeats / 8) {
        double error = sqrt(difference->lasting_variance + shrinking * difference->repeats / repeats);
        double freedom = difference->lasting_variance > 0
                             ? difference->freedom
                             : difference->freedom * (repeats - 1) / (difference->repeats - 1);
        if (fabs(distance) >= rough_critical(tail, freedom) * error)
            return repeats;
    }
    return INFINITY;
}
