#include "analysis/search.h"

#include "stats/linear.h"

#include <math.h>
#include <string.h>

enum {
    TERMS = 1 + DOMAIN_COUNT,
    FIRST_POINTS = 4,
    FIRST_DRAWS = 8
};
enum quantity {
    TIME,
    CYCLE,
    WATTS,
    QUANTITY_COUNT
}; /* a cycle is joules over watts */

/* Of what a logarithm has beyond the formula, with each clock's range scaled to 1: how much, and how smooth.
 */
#define TREND_VARIANCE 0.1
#define ONE_CLOCK_VARIANCE 0.01
#define JOINT_VARIANCE 0.005
#define MODE_VARIANCE 0.05
#define NOISE_VARIANCE 0.0004
#define SMOOTH_OVER 0.6

struct model {
    double top_hz[DOMAIN_COUNT];
    double range[DOMAIN_COUNT]; /* ln(top / bottom) */
    GPtrArray *known;           /* struct trial_point */
    GPtrArray *failed;
    double formulas[QUANTITY_COUNT][TERMS];
    double *factor;
    double *weights[QUANTITY_COUNT];
};

static double observed(const struct trial_point *point, enum quantity quantity)
{
    return quantity == TIME    ? point->time_ns
           : quantity == WATTS ? point->watts
                               : point->joules / point->watts;
}

/* 1, and then 1/clock for each. */
static double term(const struct model *model, const double *hz, int index)
{
    return !index ? 1 : hz[index - 1] > 0 ? model->top_hz[index - 1] / hz[index - 1] : 0;
}

static double formula(const struct model *model, const double *coefficients, const double *hz)
{
    double sum = 0;
    for (int i = 0; i < TERMS; i++)
        sum += coefficients[i] * term(model, hz, i);
    return sum;
}

/* Least relative squares on the terms in a set of bits. Returns the error; infinite if a term would be
 * negative. */
static double fit_terms(const struct model *model, enum quantity quantity, unsigned set,
                        double coefficients[TERMS])
{
    double normal[TERMS * TERMS] = {0};
    memset(coefficients, 0, TERMS * sizeof *coefficients);
    double scale = observed(model->known->pdata[0], quantity);
    for (guint k = 0; k < model->known->len; k++) {
        const struct trial_point *point = model->known->pdata[k];
        double weight = scale / observed(point, quantity);
        for (int i = 0; i < TERMS; i++) {
            coefficients[i] += (set >> i & 1) * term(model, point->hz, i) * weight * scale;
            for (int j = 0; j < TERMS; j++)
                normal[i * TERMS + j] +=
                    set >> i & set >> j & 1
                        ? term(model, point->hz, i) * term(model, point->hz, j) * weight * weight
                        : i == j;
        }
    }
    if (!linear_factor(normal, TERMS))
        return INFINITY;
    linear_solve(normal, TERMS, coefficients);
    double error = 0;
    for (int i = 0; i < TERMS; i++)
        error += coefficients[i] < 0 ? INFINITY : 0;
    for (guint k = 0; k < model->known->len; k++) {
        const struct trial_point *point = model->known->pdata[k];
        error += pow(formula(model, coefficients, point->hz) / observed(point, quantity) - 1, 2);
    }
    return error;
}

/* time = a + b/gpu + c/emc + d/cpu with nothing negative; watts get the constant alone. */
static void fit_formula(struct model *model, enum quantity quantity)
{
    double least = INFINITY;
    for (unsigned set = 1; set < (quantity == WATTS ? 2U : 1U << TERMS); set++) {
        double coefficients[TERMS];
        double error = fit_terms(model, quantity, set, coefficients);
        if (error < least - 1e-9)
            memcpy(model->formulas[quantity], coefficients, sizeof coefficients);
        least = fmin(least, error);
    }
}

static double place(const struct model *model, const struct trial_point *point, enum domain domain)
{
    return point->hz[domain] > 0 && model->range[domain] > 0
               ? log(point->hz[domain] / model->top_hz[domain]) / model->range[domain]
               : 0;
}

static double distance_squared(const struct model *model, const struct trial_point *a,
                               const struct trial_point *b)
{
    double sum = a->mode != b->mode;
    for (enum domain domain = 0; domain < DOMAIN_COUNT; domain++)
        sum += pow(place(model, a, domain) - place(model, b, domain), 2);
    return sum;
}

/* A Gaussian process takes up what the formula cannot, such as a memory clock that is slower at its top. */
static double covariance(const struct model *model, const struct trial_point *a, const struct trial_point *b)
{
    double sum = 1 + MODE_VARIANCE * (a->mode == b->mode);
    double joint = JOINT_VARIANCE;
    for (enum domain domain = 0; domain < DOMAIN_COUNT; domain++) {
        double x = place(model, a, domain);
        double y = place(model, b, domain);
        double nearness = exp(-(x - y) * (x - y) / (2 * SMOOTH_OVER * SMOOTH_OVER));
        sum += TREND_VARIANCE * x * y + ONE_CLOCK_VARIANCE * nearness;
        joint *= nearness;
    }
    return sum + joint;
}

static struct model model_of(const struct trial_point *points, guint count)
{
    struct model model = {.known = g_ptr_array_new(), .failed = g_ptr_array_new()};
    for (enum domain domain = 0; domain < DOMAIN_COUNT; domain++) {
        double bottom_hz = INFINITY;
        for (guint i = 0; i < count; i++) {
            model.top_hz[domain] = fmax(model.top_hz[domain], points[i].hz[domain]);
            bottom_hz = points[i].hz[domain] > 0 ? fmin(bottom_hz, points[i].hz[domain]) : bottom_hz;
        }
        model.range[domain] = log(model.top_hz[domain] / bottom_hz);
    }
    for (guint i = 0; i < count; i++)
        if (points[i].time_ns > 0 && points[i].watts > 0 && points[i].joules > 0)
            g_ptr_array_add(model.known, (gpointer)&points[i]);
        else if (points[i].is_spent && !(points[i].time_ns > 0) &&
                 points[i].hz[0] + points[i].hz[1] + points[i].hz[2] > 0)
            g_ptr_array_add(model.failed, (gpointer)&points[i]);
    guint order = model.known->len;
    const struct trial_point *const *known = (const struct trial_point *const *)model.known->pdata;
    model.factor = g_new0(double, (gsize)order *order + 1);
    for (guint i = 0; i < order * order; i++)
        model.factor[i] = covariance(&model, known[i / order], known[i % order]) +
                          NOISE_VARIANCE * (i / order == i % order);
    linear_factor(model.factor, order);
    for (enum quantity quantity = 0; order && quantity < QUANTITY_COUNT; quantity++) {
        fit_formula(&model, quantity);
        model.weights[quantity] = g_new(double, order);
        for (guint i = 0; i < order; i++)
            model.weights[quantity][i] =
                log(observed(known[i], quantity) / formula(&model, model.formulas[quantity], known[i]->hz));
        linear_solve(model.factor, order, model.weights[quantity]);
    }
    return model;
}

static void model_clear(struct model *model)
{
    g_ptr_array_unref(model->known);
    g_ptr_array_unref(model->failed);
    g_free(model->factor);
    for (enum quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++)
        g_free(model->weights[quantity]);
}

/* Sets the logarithm of each quantity, and returns their deviation. */
static double predict(const struct model *model, const struct trial_point *point, double logs[QUANTITY_COUNT])
{
    guint order = model->known->len;
    g_autofree double *links = g_new(double, order);
    for (guint i = 0; i < order; i++)
        links[i] = covariance(model, point, model->known->pdata[i]);
    for (enum quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
        logs[quantity] = log(formula(model, model->formulas[quantity], point->hz));
        for (guint i = 0; i < order; i++)
            logs[quantity] += links[i] * model->weights[quantity][i];
    }
    linear_forward(model->factor, order, links);
    double variance = covariance(model, point, point);
    for (guint i = 0; i < order; i++)
        variance -= links[i] * links[i];
    return sqrt(fmax(variance, 1e-9));
}

static double normal_below(double z)
{
    return isnan(z) ? 1 : erfc(-z / G_SQRT2) / 2;
}

static bool seeks_energy(struct search_limits limits)
{
    return !isnan(limits.deadline_ns) || !isnan(limits.min_rate);
}

/* The gain to be expected over the best so far, times the chance of meeting the goal. */
static double promise(const struct model *model, const struct trial_point *point, struct search_limits limits,
                      double best)
{
    double logs[QUANTITY_COUNT];
    double deviation = predict(model, point, logs);
    double z_time = (log(limits.deadline_ns) - logs[TIME]) / deviation;
    double z_watts = (log(limits.max_watts) - logs[WATTS]) / deviation;
    double z_rate = (-log(limits.min_rate) - logs[CYCLE]) / deviation;
    /* While nothing meets the goal, the nearest is worth most however slim its chance. */
    if (isinf(best))
        return fmin(fmin(z_time, z_watts), z_rate);
    double z = (log(best) - (seeks_energy(limits) ? logs[CYCLE] + logs[WATTS] : logs[TIME])) / deviation;
    return normal_below(z_time) * normal_below(z_watts) * normal_below(z_rate) * deviation *
           (z * normal_below(z) + exp(-z * z / 2) / sqrt(2 * G_PI));
}

static bool meets(const struct trial_point *point, struct search_limits limits)
{
    bool misses = point->time_ns > limits.deadline_ns || point->watts > limits.max_watts ||
                  point->watts / point->joules < limits.min_rate;
    return !misses && !point->is_disqualified;
}

static double loneliness(const struct model *model, const struct trial_point *point)
{
    double nearest = INFINITY;
    for (guint i = 0; i < model->known->len; i++)
        nearest = fmin(nearest, distance_squared(model, point, model->known->pdata[i]));
    return nearest;
}

/* Clocks at which the program gave no figure teach the model nothing, so it would be drawn to them again. */
static bool lies_nearest_a_failure(const struct model *model, const struct trial_point *point)
{
    for (guint i = 0; i < model->failed->len; i++)
        if (distance_squared(model, point, model->failed->pdata[i]) < loneliness(model, point))
            return true;
    return false;
}

int search_next(const struct trial_point *points, guint count, struct search_limits limits, guint32 seed)
{
    struct model model = model_of(points, count);
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(guint));
    double best = INFINITY;
    for (guint i = 0; i < count; i++) {
        if (!points[i].is_spent && !lies_nearest_a_failure(&model, &points[i]))
            g_array_append_val(open, i);
        if (meets(&points[i], limits))
            best = fmin(best, seeks_energy(limits) ? points[i].joules : points[i].time_ns);
    }
    /* Until there is something to fit, the one of a few draws that lies furthest from what is known. */
    bool is_blind = model.known->len < FIRST_POINTS;
    g_autoptr(GRand) random = g_rand_new_with_seed_array((const guint32[]){seed, open->len}, 2);
    int chosen = -1;
    double most = -INFINITY;
    for (guint i = 0; open->len && i < (is_blind ? FIRST_DRAWS : open->len); i++) {
        guint index =
            g_array_index(open, guint, is_blind ? (guint)g_rand_int_range(random, 0, (gint32)open->len) : i);
        double worth =
            is_blind ? loneliness(&model, &points[index]) : promise(&model, &points[index], limits, best);
        if (chosen < 0 || worth > most) {
            chosen = (int)index;
            most = worth;
        }
    }
    model_clear(&model);
    return chosen;
}

void search_shares(const struct trial_point *points, guint count, const double hz[DOMAIN_COUNT],
                   double shares[DOMAIN_COUNT])
{
    struct model model = model_of(points, count);
    for (enum domain domain = 0; domain < DOMAIN_COUNT; domain++)
        shares[domain] = model.known->len > TERMS && model.range[domain] > 0
                             ? model.formulas[TIME][1 + domain] * term(&model, hz, 1 + (int)domain) /
                                   formula(&model, model.formulas[TIME], hz)
                             : 0;
    model_clear(&model);
}
