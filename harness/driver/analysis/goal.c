#include "analysis/goal.h"

#include "util/text.h"

bool goal_is_given(const struct goal *goal)
{
    return goal_seeks_energy(goal) || !isnan(goal->max_watts);
}

bool goal_seeks_energy(const struct goal *goal)
{
    return !isnan(goal->deadline_ns) || !isnan(goal->min_rate);
}

bool goal_of_run(const struct run *run, struct goal *goal)
{
    const struct facts *facts = run->facts;
    *goal = (struct goal){.deadline_ns = facts_number(facts, FACT_FRAME_DEADLINE_NS),
                          .max_watts = facts_number(facts, FACT_GOAL_WATTS),
                          .min_rate = facts_number(facts, FACT_GOAL_RATE),
                          .by = facts_has(facts, FACT_GOAL_BY) ? facts_get(facts, FACT_GOAL_BY) : NULL,
                          .only_confirmed = true};
    return text_equal(facts_get(facts, FACT_MADE_BY), "tune");
}

void goal_store(const struct goal *goal, struct facts *facts)
{
    facts_set_number(facts, FACT_GOAL_WATTS, goal->max_watts);
    facts_set_number(facts, FACT_GOAL_RATE, goal->min_rate);
    facts_set(facts, FACT_GOAL_BY, goal->by);
}
