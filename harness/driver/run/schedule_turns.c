#include "run/schedule_turns.h"

#include "analysis/assessment.h"
#include "analysis/check.h"
#include "analysis/pairs.h"
#include "util/text.h"

static const struct run *run_of(const struct request *request, enum turn side)
{
    const struct record *record = request->records->pdata[side];
    return record->run;
}

static enum turn other_side(enum turn side)
{
    return side == TURN_OLD ? TURN_NEW : TURN_OLD;
}

/* No further round can bring back a row that has failed once. */
static bool has_failed(const struct run *run)
{
    if (!run->results->len)
        return false;
    return flags_has(workload_faults(run->results->pdata[0], NULL), FLAG_NO_FIGURE);
}

/* NULL if the two sides cannot be compared. */
static struct check *compare_sides(const struct request *request, const struct gate *gate)
{
    g_autoptr(GPtrArray) baselines = g_ptr_array_new();
    g_ptr_array_add(baselines, (gpointer)run_of(request, TURN_OLD));
    g_autoptr(GError) ignored = NULL;
    return check_make(baselines, run_of(request, TURN_NEW), gate, &ignored);
}

static bool has_unclear_kernel(const struct check *check)
{
    for (guint i = 0; i < check->gated->changes->len; i++) {
        const struct change *change = check->gated->changes->pdata[i];
        if (change->difference.verdict == VERDICT_UNCLEAR && text_equal(change->before->key.timer, "cupti"))
            return true;
    }
    return false;
}

/* At the rounds where verdicts may change, also notes whether the kernels still need tracing. */
static bool needs_another_round(const struct request *request, struct turns *turns)
{
    int rounds = (int)request->config->repeats;
    if (turns->round == rounds)
        return false;
    if (has_failed(run_of(request, TURN_OLD)) || has_failed(run_of(request, TURN_NEW)))
        return false;
    if (!pairs_is_look(turns->round, rounds))
        return true;
    g_autoptr(Check) check = compare_sides(request, turns->gate);
    if (!check)
        return false;
    turns->kernels_settled = !has_unclear_kernel(check);
    return check->gated->counts[VERDICT_UNCLEAR] > 0;
}

/* Each side begins one of every two rounds, in random order, so that neither gains from going first. */
static void begin_round(struct turns *turns)
{
    turns->round++;
    bool begins_a_pair = turns->round % 2 == 1;
    if (begins_a_pair)
        turns->first = g_random_boolean() ? TURN_NEW : TURN_OLD;
    else
        turns->first = other_side(turns->first);
}

/* That side's step in the round in hand. */
static struct step step_of(const struct schedule *schedule, enum turn side)
{
    const struct turns *turns = schedule->state;
    return (struct step){.setting = &g_array_index(schedule->route->settings, struct setting, 0),
                         .subject = schedule->request->subjects->pdata[side],
                         .repeat = turns->round,
                         .untraced = turns->kernels_settled};
}

bool schedule_next_turn(struct schedule *schedule, struct step *step)
{
    struct turns *turns = schedule->state;
    if (turns->round > 0) {
        *step = step_of(schedule, other_side(turns->first));
        if (!step_is_finished(step))
            return true;
    }
    if (!needs_another_round(schedule->request, turns))
        return false;
    begin_round(turns);
    *step = step_of(schedule, turns->first);
    return true;
}
