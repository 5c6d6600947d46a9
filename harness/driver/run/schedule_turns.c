#include "run/schedule_turns.h"

#include "analysis/assessment.h"
#include "analysis/check.h"
#include "analysis/pairs.h"
#include "store/finished.h"
#include "util/text.h"

static const struct run *side(const struct request *request, guint index)
{
    return ((const struct record *)request->records->pdata[index])->run;
}

static bool is_settled(const struct request *request, struct turns *turns)
{
    g_autoptr(GPtrArray) baselines = g_ptr_array_new();
    g_ptr_array_add(baselines, (gpointer)side(request, 0));
    g_autoptr(GError) error = NULL;
    g_autoptr(Check) check = check_make(baselines, side(request, 1), turns->gate, &error);
    turns->kernels_settled = true;
    for (guint i = 0; check && i < check->gated->changes->len; i++) {
        const struct change *change = check->gated->changes->pdata[i];
        turns->kernels_settled &=
            change->difference.verdict != VERDICT_UNCLEAR || !text_equal(change->before->key.timer, "cupti");
    }
    return !check || !check->gated->counts[VERDICT_UNCLEAR];
}

/* No further round can bring back a row that has failed once. */
static bool has_failed(const struct run *run)
{
    return run->results->len && flags_has(workload_faults(run->results->pdata[0], NULL), FLAG_NO_FIGURE);
}

bool schedule_next_turn(struct schedule *schedule, struct step *step)
{
    const struct request *request = schedule->request;
    struct turns *turns = schedule->state;
    const struct setting *setting = &g_array_index(schedule->route->settings, struct setting, 0);
    int rounds = (int)request->config->repeats;
    struct subject *second = request->subjects->pdata[!turns->first];
    if (turns->round && !finished_has(second->record->finished, setting->name, second->name, turns->round)) {
        *step = (struct step){setting, second, turns->round, .untraced = turns->kernels_settled};
        return true;
    }
    if (turns->round == rounds || has_failed(side(request, 0)) || has_failed(side(request, 1)) ||
        (pairs_is_look(turns->round, rounds) && is_settled(request, turns)))
        return false;
    /* Each begins one of every two rounds, so that neither gains from going first. */
    turns->first = turns->round++ % 2 ? !turns->first : (guint)g_random_boolean();
    *step = (struct step){setting, request->subjects->pdata[turns->first], turns->round,
                          .untraced = turns->kernels_settled};
    return true;
}
