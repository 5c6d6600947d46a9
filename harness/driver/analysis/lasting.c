#include "analysis/lasting.h"

#include "protocol/names.h"
#include "view/headline.h"
#include "view/workload.h"

enum {
    FEWEST_SOAK_REPEATS = 15
};

GPtrArray *lasting_cases(const struct result *result)
{
    GPtrArray *leads = leads_among(result->series);
    for (guint i = leads->len; i-- > 0;) {
        const struct series *series = leads->pdata[i];
        if (series->values->len < FEWEST_SOAK_REPEATS || series->stopped_by_data ||
            workload_is_timed(series) || series_direction(series) <= 0 || !series_beside(series, "power"))
            g_ptr_array_remove_index(leads, i);
    }
    return leads;
}

static enum soak_kind kind_of(const struct run *run)
{
    if (run_is_of_a_log(run))
        return SOAK_IN_A_LOG;
    if (facts_is_yes(run->facts, FACT_PROGRAM_SOAKED))
        return SOAK_OF_A_PROGRAM;
    if (!run->results->len)
        return SOAK_NONE;
    g_autoptr(GPtrArray) cases = lasting_cases(run->results->pdata[0]);
    return cases->len ? SOAK_OF_CASES : SOAK_NONE;
}

static enum soak_end end_of(const struct course *course)
{
    const struct result *result = run_result(course->run, course->setting);
    const struct series *row = result ? workload_row(result) : NULL;
    if (!row)
        return SOAK_INTERRUPTED;
    bool went_wrong = row->status == STATUS_FAILED ||
                      flags_weigh(workload_faults(result, NULL), FOR_GATE, WEIGHT_DISQUALIFIES);
    return went_wrong ? SOAK_WENT_WRONG : SOAK_FINISHED;
}

static bool misses_deadline(const struct course *course)
{
    const struct result *result = run_result(course->run, course->setting);
    const struct series *tail =
        result ? result_find(result, PROGRAM_BENCHMARK ":end_to_end_p99, " PROGRAM_BENCHMARK ":p99") : NULL;
    return tail && !flags_has(tail->flags, FLAG_PERIOD) &&
           tail->median > facts_number(course->run->facts, FACT_FRAME_DEADLINE_NS);
}

struct lasting *lasting_of(const struct run *run)
{
    struct lasting *lasting = g_new(struct lasting, 1);
    lasting->kind = kind_of(run);
    lasting->courses = lasting->kind == SOAK_NONE ? g_ptr_array_new() : courses_load(run);
    /* A soak that has lost its readings must still say that it cannot tell. */
    if (lasting->kind >= SOAK_OF_A_PROGRAM && !lasting->courses->len)
        g_ptr_array_add(lasting->courses, course_new(run, "default"));
    lasting->settings = g_array_new(FALSE, FALSE, sizeof(struct lasting_setting));
    for (guint i = 0; i < lasting->courses->len; i++) {
        const struct course *course = lasting->courses->pdata[i];
        struct lasting_setting setting = {course, end_of(course), misses_deadline(course), heat_of(course),
                                          .growth = memory_growth_of(course)};
        setting.endurance = endurance_of(course, &setting.heat);
        g_array_append_val(lasting->settings, setting);
    }
    return lasting;
}

void lasting_free(struct lasting *lasting)
{
    g_array_unref(lasting->settings);
    g_ptr_array_unref(lasting->courses);
    g_free(lasting);
}
