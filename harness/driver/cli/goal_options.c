#include "cli/goal_options.h"

bool goal_options_read(const struct invocation *invocation, struct goal *goal, GError **error)
{
    const char *watts = invocation_value(invocation, OPTION_MAX_WATTS);
    const char *deadline = invocation_value(invocation, OPTION_DEADLINE);
    const char *rate = invocation_value(invocation, OPTION_MIN_RATE);
    int64_t deadline_ns = 0;
    if (rate && (!parse_rate(rate, &goal->min_rate) || goal->min_rate <= 0))
        return fail(error, EXIT_BAD_INPUT,
                    "--min-rate: '%s' is not a rate above 0; write it as 30 or 29.97fps", rate);
    if (watts && (!parse_watts(watts, &goal->max_watts) || goal->max_watts <= 0))
        return fail(error, EXIT_BAD_INPUT, "--max-watts: '%s' is not a power above 0; write it as 15 or 7.5W",
                    watts);
    if (deadline && (!parse_duration(deadline, &deadline_ns) || deadline_ns <= 0))
        return fail(error, EXIT_BAD_INPUT,
                    "--deadline: '%s' is not a time above 0; write it with a unit, as in 33ms", deadline);
    goal->deadline_ns = deadline ? (double)deadline_ns : goal->deadline_ns;
    goal->by = invocation_has(invocation, OPTION_BY) ? invocation_value(invocation, OPTION_BY) : goal->by;
    return true;
}
