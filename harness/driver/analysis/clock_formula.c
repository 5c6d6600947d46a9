#include "analysis/clock_formula.h"

#include "stats/linear.h"

#include <math.h>
#include <string.h>

/* A set of terms has bit i for term i. */
#define CONSTANT_ALONE 1U
#define ALL_TERMS ((1U << FORMULA_TERMS) - 1)

/* A later set must fit better by this much, so that rounding does not bring in a term. */
#define LEAST_GAIN 1e-9

static bool has_term(unsigned terms, int term)
{
    return (terms & (1U << term)) != 0;
}

static double term_at(const struct clock_formula *formula, const double *hz, int term)
{
    if (term == 0)
        return 1;
    int domain = term - 1;
    return hz[domain] > 0 ? formula->top_hz[domain] / hz[domain] : 0;
}

double clock_formula_value(const struct clock_formula *formula, const double hz[DOMAIN_COUNT])
{
    double sum = 0;
    for (int term = 0; term < FORMULA_TERMS; term++)
        sum += formula->coefficients[term] * term_at(formula, hz, term);
    return sum;
}

double clock_formula_share(const struct clock_formula *formula, const double hz[DOMAIN_COUNT],
                           enum domain domain)
{
    int term = 1 + (int)domain;
    return formula->coefficients[term] * term_at(formula, hz, term) / clock_formula_value(formula, hz);
}

/* Weighted least squares on a set of terms, by the normal equations. False if they have no one solution. */
static bool solve_for_terms(struct clock_formula *formula, unsigned terms,
                            const struct clock_observation *observations, guint count)
{
    double matrix[FORMULA_TERMS * FORMULA_TERMS] = {0};
    double vector[FORMULA_TERMS] = {0};
    for (guint k = 0; k < count; k++) {
        /* Dividing by the value makes the errors relative; the first value brings the weights near 1. */
        double weight = observations[k].weight * observations[0].value / observations[k].value;
        double weighted_terms[FORMULA_TERMS];
        for (int i = 0; i < FORMULA_TERMS; i++)
            weighted_terms[i] = has_term(terms, i) ? weight * term_at(formula, observations[k].hz, i) : 0;
        for (int i = 0; i < FORMULA_TERMS; i++) {
            vector[i] += weighted_terms[i] * weight * observations[k].value;
            for (int j = 0; j < FORMULA_TERMS; j++)
                matrix[i * FORMULA_TERMS + j] += weighted_terms[i] * weighted_terms[j];
        }
    }
    /* A term that is left out gets the equation "its coefficient is 0". */
    for (int i = 0; i < FORMULA_TERMS; i++)
        if (!has_term(terms, i))
            matrix[i * FORMULA_TERMS + i] = 1;
    if (!linear_factor(matrix, FORMULA_TERMS))
        return false;
    linear_solve(matrix, FORMULA_TERMS, vector);
    memcpy(formula->coefficients, vector, sizeof vector);
    return true;
}

static bool has_negative_coefficient(const struct clock_formula *formula)
{
    for (int term = 0; term < FORMULA_TERMS; term++)
        if (formula->coefficients[term] < 0)
            return true;
    return false;
}

static double squared_relative_error(const struct clock_formula *formula,
                                     const struct clock_observation *observations, guint count)
{
    double error = 0;
    for (guint k = 0; k < count; k++) {
        double relative_error = clock_formula_value(formula, observations[k].hz) / observations[k].value - 1;
        error += pow(observations[k].weight * relative_error, 2);
    }
    return error;
}

/* With four terms, trying every set of them is the simplest way to keep all coefficients from going negative.
 */
void clock_formula_fit(struct clock_formula *formula, const struct clock_observation *observations,
                       guint count)
{
    double least_error = INFINITY;
    for (unsigned terms = CONSTANT_ALONE; terms <= ALL_TERMS; terms++) {
        struct clock_formula candidate = *formula;
        if (!solve_for_terms(&candidate, terms, observations, count) || has_negative_coefficient(&candidate))
            continue;
        double error = squared_relative_error(&candidate, observations, count);
        if (error < least_error - LEAST_GAIN)
            *formula = candidate;
        least_error = fmin(least_error, error);
    }
}

void clock_formula_fit_constant(struct clock_formula *formula, const struct clock_observation *observations,
                                guint count)
{
    solve_for_terms(formula, CONSTANT_ALONE, observations, count);
}
