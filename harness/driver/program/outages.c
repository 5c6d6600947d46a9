#include "program/outages.h"

enum {
    MOST_CLOSING_ZEROES = 2,
    FEWEST_MIXED_MOMENTS = 3
};

static void begin_moment(struct outages *outages, int64_t at_ns)
{
    bool was_mixed = outages->moment_has_zero && outages->moment_has_rate;
    outages->mixed_in_a_row = was_mixed ? outages->mixed_in_a_row + 1 : 0;
    outages->had_dead_line |= outages->is_under_way && outages->mixed_in_a_row >= FEWEST_MIXED_MOMENTS;
    outages->is_under_way |= outages->moment_has_rate && !outages->moment_has_zero;
    outages->moment_ns = at_ns;
    outages->moment_has_zero = false;
    outages->moment_has_rate = false;
    outages->moment_has_zero_after_rate = false;
    outages->moment_has_hole = false;
}

void outages_add(struct outages *outages, bool is_zero, int64_t at_ns, bool may_be_start_up)
{
    outages->is_under_way |= !may_be_start_up;
    if (at_ns - outages->moment_ns >= ONE_MOMENT_NS)
        begin_moment(outages, at_ns);
    outages->moment_has_hole |= !is_zero && outages->moment_has_zero_after_rate;
    outages->moment_has_zero_after_rate |= is_zero && outages->moment_has_rate;
    outages->moment_has_zero |= is_zero;
    outages->moment_has_rate |= !is_zero;
    if (!outages->is_under_way)
        return;
    outages->count += is_zero && !outages->zeroes_in_a_row;
    outages->zeroes_in_a_row = is_zero ? outages->zeroes_in_a_row + 1 : 0;
    outages->last_zero_ns = is_zero ? at_ns : outages->last_zero_ns;
}

uint64_t outages_count(const struct outages *outages, bool stops_itself)
{
    bool is_closing = outages->zeroes_in_a_row && outages->zeroes_in_a_row <= MOST_CLOSING_ZEROES;
    return outages->count - (stops_itself && is_closing);
}

int64_t outages_lasting_until_ns(const struct outages *outages)
{
    return outages->zeroes_in_a_row > MOST_CLOSING_ZEROES ? outages->last_zero_ns : 0;
}

bool outages_show_a_dead_line(const struct outages *outages)
{
    return outages->had_dead_line || outages->moment_has_hole ||
           outages->mixed_in_a_row >= FEWEST_MIXED_MOMENTS;
}
