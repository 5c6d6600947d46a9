#include "analysis/surrogate.h"

#include "stats/linear.h"

#include <math.h>

/* The prior on the formula's residual in the logarithm: the variance of each of its parts. */
#define OFFSET_VARIANCE 1.0
#define MODE_VARIANCE 0.05
#define TREND_VARIANCE 0.1
#define ONE_CLOCK_VARIANCE 0.01
#define JOINT_VARIANCE 0.005
#define NOISE_VARIANCE 0.0004
/* Over what share of a clock's range the smooth parts change. */
#define LENGTH_SCALE 0.6

#define LEAST_VARIANCE 1e-9

static double observed(const struct trial_point *point, enum quantity quantity)
{
    if (quantity == QUANTITY_TIME)
        return point->time_ns;
    if (quantity == QUANTITY_WATTS)
        return point->watts;
    return point->joules / point->watts;
}

/* From -1 at the lowest clock to 0 at the highest. A clock that is left alone counts as the highest. */
static double position(const struct surrogate *surrogate, const struct trial_point *point, enum domain domain)
{
    if (!(point->hz[domain] > 0 && surrogate->log_range[domain] > 0))
        return 0;
    return log(point->hz[domain] / surrogate->top_hz[domain]) / surrogate->log_range[domain];
}

double surrogate_distance_squared(const struct surrogate *surrogate, const struct trial_point *a,
                                  const struct trial_point *b)
{
    double sum = a->mode == b->mode ? 0 : 1;
    for (enum domain domain = 0; domain < DOMAIN_COUNT; domain++)
        sum += pow(position(surrogate, a, domain) - position(surrogate, b, domain), 2);
    return sum;
}

/* The kernel: two offsets, a linear and a squared-exponential part for each clock, and one for all together.
 */
static double covariance(const struct surrogate *surrogate, const struct trial_point *a,
                         const struct trial_point *b)
{
    double sum = OFFSET_VARIANCE;
    if (a->mode == b->mode)
        sum += MODE_VARIANCE;
    double joint = JOINT_VARIANCE;
    for (enum domain domain = 0; domain < DOMAIN_COUNT; domain++) {
        double x = position(surrogate, a, domain);
        double y = position(surrogate, b, domain);
        double correlation = exp(-(x - y) * (x - y) / (2 * LENGTH_SCALE * LENGTH_SCALE));
        sum += TREND_VARIANCE * x * y + ONE_CLOCK_VARIANCE * correlation;
        joint *= correlation;
    }
    return sum + joint;
}

static void find_clock_ranges(struct surrogate *surrogate, const struct trial_point *points, guint count)
{
    for (enum domain domain = 0; domain < DOMAIN_COUNT; domain++) {
        double top_hz = 0;
        double bottom_hz = INFINITY;
        for (guint i = 0; i < count; i++) {
            if (points[i].hz[domain] > 0) {
                top_hz = fmax(top_hz, points[i].hz[domain]);
                bottom_hz = fmin(bottom_hz, points[i].hz[domain]);
            }
        }
        surrogate->top_hz[domain] = top_hz;
        surrogate->log_range[domain] = top_hz > 0 ? log(top_hz / bottom_hz) : 0;
    }
}

static void factor_covariances(struct surrogate *surrogate)
{
    const GPtrArray *measured = surrogate->measured;
    size_t order = measured->len;
    double *matrix = g_malloc0_n(order * order, sizeof *matrix);
    for (size_t row = 0; row < order; row++) {
        for (size_t column = 0; column < order; column++)
            matrix[row * order + column] =
                covariance(surrogate, measured->pdata[row], measured->pdata[column]);
        matrix[row * order + row] += NOISE_VARIANCE;
    }
    linear_factor(matrix, order);
    surrogate->cholesky = matrix;
}

static void fit_quantity(struct surrogate *surrogate, enum quantity quantity)
{
    guint count = surrogate->measured->len;
    g_autofree struct clock_observation *observations = g_new(struct clock_observation, count);
    for (guint i = 0; i < count; i++) {
        const struct trial_point *point = surrogate->measured->pdata[i];
        observations[i] = (struct clock_observation){point->hz, observed(point, quantity), .weight = 1};
    }

    struct clock_formula *formula = &surrogate->formulas[quantity];
    for (enum domain domain = 0; domain < DOMAIN_COUNT; domain++)
        formula->top_hz[domain] = surrogate->top_hz[domain];
    /* Watts rise with the clocks, which the formula cannot do, so the process learns their whole trend. */
    if (quantity == QUANTITY_WATTS)
        clock_formula_fit_constant(formula, observations, count);
    else
        clock_formula_fit(formula, observations, count);

    double *residuals = g_new(double, count);
    for (guint i = 0; i < count; i++)
        residuals[i] = log(observations[i].value / clock_formula_value(formula, observations[i].hz));
    linear_solve(surrogate->cholesky, count, residuals);
    surrogate->weights[quantity] = residuals;
}

struct surrogate *surrogate_fit(const struct trial_point *points, guint count)
{
    struct surrogate *surrogate = g_new0(struct surrogate, 1);
    surrogate->measured = g_ptr_array_new();
    for (guint i = 0; i < count; i++)
        if (points[i].time_ns > 0 && points[i].watts > 0 && points[i].joules > 0)
            g_ptr_array_add(surrogate->measured, (gpointer)&points[i]);
    find_clock_ranges(surrogate, points, count);
    if (!surrogate->measured->len)
        return surrogate;
    factor_covariances(surrogate);
    for (enum quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++)
        fit_quantity(surrogate, quantity);
    return surrogate;
}

void surrogate_free(struct surrogate *surrogate)
{
    g_ptr_array_unref(surrogate->measured);
    g_free(surrogate->cholesky);
    for (enum quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++)
        g_free(surrogate->weights[quantity]);
    g_free(surrogate);
}

/* The posterior of the Gaussian process. */
struct prediction surrogate_predict(const struct surrogate *surrogate, const struct trial_point *point)
{
    guint count = surrogate->measured->len;
    g_autofree double *covariances = g_new(double, count);
    for (guint i = 0; i < count; i++)
        covariances[i] = covariance(surrogate, point, surrogate->measured->pdata[i]);

    struct prediction prediction;
    for (enum quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
        prediction.log_of[quantity] = log(clock_formula_value(&surrogate->formulas[quantity], point->hz));
        for (guint i = 0; i < count; i++)
            prediction.log_of[quantity] += covariances[i] * surrogate->weights[quantity][i];
    }

    /* The prior variance, less what the measured points explain. */
    linear_forward(surrogate->cholesky, count, covariances);
    double variance = covariance(surrogate, point, point);
    for (guint i = 0; i < count; i++)
        variance -= covariances[i] * covariances[i];
    prediction.deviation = sqrt(fmax(variance, LEAST_VARIANCE));
    return prediction;
}
