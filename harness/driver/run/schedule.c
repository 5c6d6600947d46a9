#include "run/schedule.h"

#include "analysis/precision.h"
#include "store/finished.h"
#include "util/text.h"

bool step_is_finished(const struct step *step)
{
    const struct subject *subject = step->subject;
    return finished_has(subject->record->finished, step->setting->name, subject->name, step->repeat);
}

/* Sets *step to the setting's first planned step that is not finished, if there is one. */
static bool find_unfinished(const struct request *request, const struct setting *setting, struct step *step)
{
    for (int repeat = 1; repeat <= request->config->repeats; repeat++) {
        for (guint i = 0; i < request->subjects->len; i++) {
            *step =
                (struct step){.setting = setting, .subject = request->subjects->pdata[i], .repeat = repeat};
            if (!step_is_finished(step))
                return true;
        }
    }
    return false;
}

/* Sets the step's cases to those of its subject that lack precision, and traces only if a traced row does. */
static void choose_cases(struct step *step, const GPtrArray *lacking)
{
    g_hash_table_remove_all(step->cases);
    step->untraced = true;
    for (guint i = 0; i < lacking->len; i++) {
        const struct series *series = lacking->pdata[i];
        if (!text_equal(finished_subject_of(series->key.benchmark), step->subject->name))
            continue;
        g_hash_table_add(step->cases, (gpointer)series->case_name);
        if (text_equal(series->key.timer, "cupti"))
            step->untraced = false;
    }
}

/* Sets *step to one more repeat of the cases that lack precision, if any do and may have more repeats. */
static bool find_imprecise(struct schedule *schedule, const struct setting *setting, struct step *step)
{
    const struct request *request = schedule->request;
    const struct result *result = run_result(request_record(request)->run, setting->name);
    g_autoptr(GPtrArray) lacking = result ? precision_lacking(result) : g_ptr_array_new();
    for (guint s = 0; s < request->subjects->len; s++) {
        *step = (struct step){.setting = setting,
                              .subject = request->subjects->pdata[s],
                              .repeat = 1,
                              .cases = schedule->cases};
        while (step_is_finished(step))
            step->repeat++;
        choose_cases(step, lacking);
        if (g_hash_table_size(step->cases) && step->repeat <= config_most_repeats(request->config))
            return true;
    }
    return false;
}

bool schedule_next_of_sweep(struct schedule *schedule, struct step *step)
{
    const GArray *settings = schedule->route->settings;
    for (; schedule->position < settings->len; schedule->position++) {
        const struct setting *setting = &g_array_index(settings, struct setting, schedule->position);
        if (find_unfinished(schedule->request, setting, step) || find_imprecise(schedule, setting, step))
            return true;
    }
    return false;
}
