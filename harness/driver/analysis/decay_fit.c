#include "analysis/decay_fit.h"

#include "stats/linear.h"

#include <math.h>
#include <string.h>

enum {
    /* A single term needs the finer grid, or its misfit would pass for a second term. */
    STEPS_FOR_ONE_TERM = 600,
    STEPS_FOR_TWO_TERMS = 64,
    MOST_UNKNOWNS = 3
};

/* Two time constants that are nearer than this are one. */
#define LEAST_RATIO 2.0

double decay_value(const struct decay *decay, double since_first_point_s)
{
    double value = decay->end_value;
    for (int term = 0; term < 2; term++)
        value += decay->amplitudes[term] * exp(-since_first_point_s / decay->time_constants_s[term]);
    return value;
}

/* Solves the normal equations. False if they have no one solution. */
static bool fit(struct decay *decay, const GArray *points, int term_count)
{
    const struct track_point *at = &g_array_index(points, struct track_point, 0);
    size_t order = 1 + (size_t)term_count;
    double matrix[MOST_UNKNOWNS * MOST_UNKNOWNS] = {0};
    double solution[MOST_UNKNOWNS] = {0};
    double sum_of_squares = 0;
    for (guint p = 0; p < points->len; p++) {
        double since_s = at[p].time_s - at[0].time_s;
        double terms[MOST_UNKNOWNS] = {1, exp(-since_s / decay->time_constants_s[0]),
                                       exp(-since_s / decay->time_constants_s[1])};
        double rise = at[p].value - at[0].value;
        sum_of_squares += rise * rise;
        for (size_t i = 0; i < order; i++) {
            solution[i] += terms[i] * rise;
            for (size_t j = 0; j < order; j++)
                matrix[i * order + j] += terms[i] * terms[j];
        }
    }
    if (!linear_factor(matrix, order))
        return false;
    double products[MOST_UNKNOWNS];
    memcpy(products, solution, sizeof products);
    linear_solve(matrix, order, solution);
    double first_of_inverse[MOST_UNKNOWNS] = {1};
    linear_solve(matrix, order, first_of_inverse);

    decay->end_value = at[0].value + solution[0];
    decay->amplitudes[0] = solution[1];
    decay->amplitudes[1] = solution[2];
    decay->end_variance = first_of_inverse[0];
    decay->squared_error = sum_of_squares;
    for (size_t i = 0; i < order; i++)
        decay->squared_error -= solution[i] * products[i];
    return true;
}

static void add_fit(GArray *decays, const GArray *points, int term_count, double slow_s, double fast_s)
{
    struct decay decay = {.time_constants_s = {slow_s, fast_s}};
    if (fit(&decay, points, term_count))
        g_array_append_val(decays, decay);
}

GArray *decays_through(const GArray *points, int term_count, double shortest_s, double longest_s)
{
    GArray *decays = g_array_new(FALSE, FALSE, sizeof(struct decay));
    int step_count = term_count == 1 ? STEPS_FOR_ONE_TERM : STEPS_FOR_TWO_TERMS;
    double ratio = pow(longest_s / shortest_s, 1.0 / (step_count - 1));
    for (int slow = 0; slow < step_count; slow++) {
        double slow_s = shortest_s * pow(ratio, slow);
        if (term_count == 1)
            add_fit(decays, points, 1, slow_s, slow_s);
        for (int fast = 0; term_count == 2 && pow(ratio, slow - fast) >= LEAST_RATIO; fast++)
            add_fit(decays, points, 2, slow_s, shortest_s * pow(ratio, fast));
    }
    return decays;
}

GArray *decays_beside(const GArray *points, double slow_s, double shortest_s, double longest_s)
{
    GArray *decays = g_array_new(FALSE, FALSE, sizeof(struct decay));
    double ratio = pow(fmin(longest_s, slow_s / LEAST_RATIO) / shortest_s, 1.0 / (STEPS_FOR_ONE_TERM - 1));
    for (int fast = 0; fast < STEPS_FOR_ONE_TERM; fast++)
        add_fit(decays, points, 2, slow_s, shortest_s * pow(ratio, fast));
    return decays;
}

const struct decay *decays_best(const GArray *decays)
{
    const struct decay *best = &g_array_index(decays, struct decay, 0);
    for (guint i = 1; i < decays->len; i++)
        if (g_array_index(decays, struct decay, i).squared_error < best->squared_error)
            best = &g_array_index(decays, struct decay, i);
    return best;
}
