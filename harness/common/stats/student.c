#include "stats/student.h"

#include <math.h>
#include <stddef.h>

static double away_from_zero(double value)
{
    return fabs(value) < 1e-300 ? 1e-300 : value;
}

/* The continued fraction of the incomplete beta function (DLMF 8.17.22), by Lentz's method. */
static double beta_fraction(double a, double b, double x)
{
    double value = 1;
    double above = 1;
    double below = 0;
    for (int n = 1; n < 2000; n++) {
        int half = n / 2;
        double m = half;
        double term = n % 2 ? -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
                            : m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m));
        below = 1 / away_from_zero(1 + term * below);
        above = away_from_zero(1 + term / above);
        value *= above * below;
        if (n > 1 && fabs(above * below - 1) < 1e-13)
            break;
    }
    return 1 / value;
}

static double log_beta(double a, double b)
{
    return lgamma(a) + lgamma(b) - lgamma(a + b);
}

/* `rest` is 1 - x, passed apart because it is often too small to survive the subtraction. */
static double incomplete_beta(double a, double b, double x, double rest)
{
    if (x <= 0 || rest <= 0)
        return x <= 0 ? 0 : 1;
    double front = exp(a * log(x) + b * log(rest) - log_beta(a, b));
    if (x < (a + 1) / (a + b + 2))
        return front * beta_fraction(a, b, x) / a;
    return 1 - front * beta_fraction(b, a, rest) / b;
}

double student_tail(double t, double freedom)
{
    double sum = freedom + t * t;
    double outside = isinf(sum) ? 0 : incomplete_beta(freedom / 2, 0.5, freedom / sum, t * t / sum) / 2;
    return t > 0 ? outside : 1 - outside;
}

double student_critical(double tail, double freedom)
{
    /* Newton's method on logarithms, where the tail is concave and so cannot lead it astray. */
    double log_scale = -log_beta(freedom / 2, 0.5) - log(freedom) / 2;
    double t = sqrt(-2 * log(tail));
    for (int round = 0; round < 100; round++) {
        double now = student_tail(t, freedom);
        double density = exp(log_scale - (freedom + 1) / 2 * log1p(t * t / freedom));
        double step = log(now / tail) * now / (density * t);
        t *= exp(step);
        if (fabs(step) < 1e-6)
            break;
    }
    return t;
}

double student_critical_rounded(double tail, double freedom)
{
    /* A check of 100,000 rows asks for the same few values again and again. */
    enum {
        CACHE_SLOTS = 1024,
        TAIL_HASH_FACTOR = 337
    };
    static struct cached_critical {
        double tail;
        double freedom_tenths;
        double t;
    } cache[CACHE_SLOTS];

    double freedom_tenths = fmax(floor(fmin(freedom, 100) * 10 + 1e-6), 10);
    size_t hash = (size_t)freedom_tenths + (size_t)(-log(tail) * TAIL_HASH_FACTOR);
    struct cached_critical *slot = &cache[hash % CACHE_SLOTS];
    if (slot->tail != tail || slot->freedom_tenths != freedom_tenths)
        *slot = (struct cached_critical){tail, freedom_tenths, student_critical(tail, freedom_tenths / 10)};
    return slot->t;
}
