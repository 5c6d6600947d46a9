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
    *goal = (struct goal){.deadline_ns = facts_number(facts, "frame_deadline_ns"),
                          .max_watts = facts_number(facts, "goal_watts"),
                          .min_rate = facts_number(facts, "goal_rate"),
                          .by = *facts_get(facts, "goal_by") ? facts_get(facts, "goal_by") : NULL,
                          .only_confirmed = true};
    return text_equal(facts_get(facts, "made_by"), "tune");
}

void goal_store(const struct goal *goal, struct facts *facts)
{
    facts_set(facts, "goal_watts", number_text(goal->max_watts).text);
    facts_set(facts, "goal_rate", number_text(goal->min_rate).text);
    facts_set(facts, "goal_by", goal->by);
}
