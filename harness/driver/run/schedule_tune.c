#include "run/schedule_tune.h"

#include "run/tuner_choice.h"
#include "store/finished.h"
#include "util/bounds.h"

enum {
    TRIAL_REPEATS = 2,
    CONTROL_REPEATS = 2
};

enum stage {
    STAGE_REFERENCE,
    STAGE_TRIAL,
    STAGE_CONFIRMATION,
    STAGE_CONTROL
};

struct repeat_range {
    int first;
    int last;
};

static struct repeat_range repeats_of(enum stage stage, const struct config *config)
{
    int full = (int)config->repeats;
    switch (stage) {
    case STAGE_REFERENCE:
        return (struct repeat_range){1, full};
    case STAGE_TRIAL:
        return (struct repeat_range){1, MIN(TRIAL_REPEATS, full)};
    case STAGE_CONFIRMATION:
        return (struct repeat_range){full + 1, 2 * full};
    case STAGE_CONTROL:
    default:
        return (struct repeat_range){2 * full + 1, MIN(2 * full + CONTROL_REPEATS, LIMIT_REPEATS)};
    }
}

int tuner_most_repeats(const struct tuner *tuner, const struct config *config)
{
    int trial_repeats = tuner->budget * repeats_of(STAGE_TRIAL, config).last;
    int confirmation_repeats = TUNER_MOST_CONFIRMED * (int)config->repeats;
    return trial_repeats + confirmation_repeats + CONTROL_REPEATS;
}

/* A trace shows whether the frames wait for the GPU, which matters most where a setting may be chosen. */
static bool traces_first_repeat(enum stage stage)
{
    return stage == STAGE_REFERENCE || stage == STAGE_CONFIRMATION;
}

static struct step step_at(const struct request *request, const struct setting *setting, int repeat)
{
    return (struct step){
        .setting = setting, .subject = request->subjects->pdata[0], .repeat = repeat, .untraced = true};
}

/* Sets *step to the setting's first unfinished repeat of that stage, if there is one. */
static bool find_unfinished(const struct request *request, const struct setting *setting, enum stage stage,
                            struct step *step)
{
    struct repeat_range repeats = repeats_of(stage, request->config);
    for (int repeat = repeats.first; repeat <= repeats.last; repeat++) {
        *step = step_at(request, setting, repeat);
        if (repeat == repeats.first && traces_first_repeat(stage))
            step->untraced = false;
        if (!step_is_finished(step))
            return true;
    }
    return false;
}

/* Sets *step to the first repeat of a candidate's trial, unless that is finished. */
static bool begin_trial(const struct request *request, const struct setting *candidate, struct step *step)
{
    *step = step_at(request, candidate, repeats_of(STAGE_TRIAL, request->config).first);
    return !step_is_finished(step);
}

static bool has_begun_confirmation(const struct request *request, const struct result *result)
{
    const struct subject *subject = request->subjects->pdata[0];
    int first_repeat = repeats_of(STAGE_CONFIRMATION, request->config).first;
    return finished_has(subject->record->finished, result->setting, subject->name, first_repeat);
}

/* The next repeat of the references, or else of a trial or a confirmation that has begun. */
static bool continue_stage(const struct request *request, const struct tuner *tuner, struct step *step)
{
    for (guint i = 0; i < tuner->reference_count; i++)
        if (find_unfinished(request, tuner_setting_at(tuner, i), STAGE_REFERENCE, step))
            return true;
    const GPtrArray *results = request_record(request)->run->results;
    for (guint i = 0; i < results->len; i++) {
        const struct result *result = results->pdata[i];
        const struct setting *setting = tuner_setting_named(tuner, result->setting);
        enum stage stage = has_begun_confirmation(request, result) ? STAGE_CONFIRMATION : STAGE_TRIAL;
        if (setting && find_unfinished(request, setting, stage, step))
            return true;
    }
    return false;
}

/* How many settings the search has spent of its two allowances. */
struct tally {
    int tried;
    int confirmed;
};

static struct tally count_settings(const struct request *request)
{
    struct tally tally = {0};
    const GPtrArray *results = request_record(request)->run->results;
    for (guint i = 0; i < results->len; i++) {
        const struct result *result = results->pdata[i];
        if (result->clocking == CLOCKS_FIXED)
            tally.tried++;
        if (has_begun_confirmation(request, result))
            tally.confirmed++;
    }
    return tally;
}

/* A search needs watts, and a true latency, which a range that does not wait for the GPU never gives. */
static bool is_worth_searching(const struct standings *standings)
{
    for (guint i = 0; i < standings->all->len; i++) {
        const struct standing *standing = standings_at(standings, i);
        bool has_latency = !flags_weigh(standing->assessment.faults, FOR_GOAL, WEIGHT_TOO_LOW);
        if (has_latency)
            return standings_have_watts(standings);
    }
    return false;
}

/* A new trial, or else a new confirmation, or else the control. */
static bool choose_next(const struct request *request, const struct tuner *tuner, struct step *step)
{
    const struct config *config = request->config;
    g_autoptr(Standings) standings = standings_of(request_record(request)->run, &tuner->goal, NULL);
    if (!standings || !is_worth_searching(standings))
        return false;
    struct tally tally = count_settings(request);
    if (tally.tried < tuner->budget && tally.confirmed == 0) {
        const struct setting *trial = tuner_choose_trial(tuner, config, standings);
        if (trial && begin_trial(request, trial, step))
            return true;
    }
    const struct setting *promising = tuner_choose_confirmation(tuner, config, standings, tally.confirmed);
    if (promising && find_unfinished(request, promising, STAGE_CONFIRMATION, step))
        return true;
    const struct setting *control = tuner_choose_control(tuner, standings);
    return control && find_unfinished(request, control, STAGE_CONTROL, step);
}

bool schedule_next_of_tuner(struct schedule *schedule, struct step *step)
{
    const struct tuner *tuner = schedule->state;
    if (continue_stage(schedule->request, tuner, step))
        return true;
    return choose_next(schedule->request, tuner, step);
}
