#include "run/setting_run.h"

#include "util/error.h"

struct setting_run *setting_run_new(struct sweep *sweep, const struct step *step)
{
    struct setting_run *run = g_new(struct setting_run, 1);
    *run = (struct setting_run){.sweep = sweep,
                                .setting = *step->setting,
                                .record = step->subject->record,
                                .shared_pass = shared_pass_new(),
                                .conditions = conditions_unknown()};
    return run;
}

void setting_run_leave(struct setting_run *run)
{
    if (run->refusal && run->sweep->route->changes_board)
        run->sweep->setting_failed = true;
    if (run->conditions.failed && run->refusal)
        notice("%s failed: %s", run->setting.name, run->refusal->message);
    g_clear_error(&run->refusal);
    sensors_free(run->sensors);
    shared_pass_free(run->shared_pass);
    g_free(run);
}

bool setting_run_is_on_jetson(const struct setting_run *run)
{
    return run->sweep->request->control->board->is_jetson;
}

bool setting_run_has_watts(const struct setting_run *run)
{
    g_autofree char *rail = sensors_total_name(run->sensors);
    return *rail != '\0';
}
