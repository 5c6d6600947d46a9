/* Student's t distribution, for any positive degrees of freedom. */
#pragma once

/* The probability of a value above t. */
double student_tail(double t, double freedom);

/* The t that has this probability above it; the probability is below one half. */
double student_critical(double tail, double freedom);

/* The same, remembered from call to call, with the freedom rounded down to a tenth and held between 1 and
 * 100. */
double student_critical_rounded(double tail, double freedom);
