#include "analysis/history.h"

#include "analysis/assessment.h"
#include "analysis/causes.h"
#include "store/same_board.h"
#include "util/error.h"
#include "util/text.h"

#include <math.h>

static void track_free(gpointer data)
{
    struct track *track = data;
    g_array_unref(track->points);
    g_array_unref(track->levels);
    g_clear_pointer(&track->shifts, g_array_unref);
    g_free(track);
}

static struct track *track_new(const struct series *series)
{
    struct track *track = g_new(struct track, 1);
    *track = (struct track){series->key,
                            series->case_name,
                            series->unit,
                            series_direction(series),
                            g_array_new(FALSE, FALSE, sizeof(struct track_point)),
                            g_array_new(FALSE, FALSE, sizeof(struct level))};
    return track;
}

static void note_invalid_run(struct history *history, const struct series *series, enum flag fault)
{
    struct invalid_run invalid_run = {history->runs->len, series->case_name, fault};
    guint count = history->invalid_runs->len;
    struct invalid_run *last =
        count ? &g_array_index(history->invalid_runs, struct invalid_run, count - 1) : NULL;
    if (!last || last->run != invalid_run.run)
        g_array_append_val(history->invalid_runs, invalid_run);
    else if (fault < last->fault)
        *last = invalid_run;
}

static void add_point(struct history *history, GHashTable *by_key, const struct series *series,
                      const struct gate *gate, struct flags program_faults)
{
    struct track *track = g_hash_table_lookup(by_key, &series->key);
    if (series->status == STATUS_SKIPPED ||
        (track ? series->unit != track->unit : !gate_selects(gate, series)))
        return;
    struct assessment assessment = {0};
    assess_row(&assessment, series, FOR_GATE);
    if (workload_faults_reach(series))
        flags_merge(&assessment.faults, program_faults);
    struct flags invalid_runs = flags_weighing(assessment.faults, FOR_GATE, WEIGHT_DISQUALIFIES);
    /* A case that has never had a figure has lost nothing. */
    if (flags_any(invalid_runs) && (track || workload_faults_reach(series)))
        note_invalid_run(history, series, flags_first(invalid_runs));
    if (flags_any(assessment.faults) || !level_exists(series))
        return;
    if (!track) {
        track = track_new(series);
        g_ptr_array_add(history->tracks, track);
        g_hash_table_add(by_key, track);
    }
    struct track_point point = {history->runs->len, series->median, series->ci_low, series->ci_high};
    struct level level = level_of(series);
    g_array_append_val(track->points, point);
    g_array_append_val(track->levels, level);
}

/* Returns whether nothing was wrong with its program. `last_good` is the last run of which that was so, or
 * NULL. */
static bool add_result(struct history *history, GHashTable *by_key, const struct result *result,
                       const struct run *last_good, const struct gate *gate)
{
    const struct result *before = last_good ? run_result(last_good, result->setting) : NULL;
    struct flags faults = before ? workload_faults(result, before) : workload_faults(result, NULL);
    for (guint i = 0; i < result->series->len; i++)
        add_point(history, by_key, result->series->pdata[i], gate, faults);
    return !flags_any(faults);
}

static bool add_run(struct history *history, GHashTable *by_key, const char *path, const struct gate *gate,
                    struct run **last_good, GError **error)
{
    g_autoptr(Run) run = run_load(path, error);
    if (!run)
        return false;
    const struct run *first = history->runs->len ? history->runs->pdata[0] : NULL;
    g_autofree char *other_board = first ? board_difference(first->facts, run->facts) : NULL;
    if (other_board)
        return fail(error, EXIT_BAD_INPUT, "%s is from %s as %s is; name the runs of one board", path,
                    other_board, first->name);
    bool is_good = true;
    for (guint i = 0; i < run->results->len; i++)
        is_good &= add_result(history, by_key, run->results->pdata[i], *last_good, gate);
    struct run *done_with = is_good ? *last_good : run;
    if (is_good)
        *last_good = run;
    if (done_with)
        run_drop_series(done_with);
    g_ptr_array_add(history->runs, g_steal_pointer(&run));
    return true;
}

static double largest_shift(const struct track *track)
{
    double largest = 0;
    for (guint i = 0; i < track->shifts->len; i++)
        if (!g_array_index(track->shifts, struct shift, i).is_spike)
            largest = fmax(largest, fabs(g_array_index(track->shifts, struct shift, i).d));
    return largest;
}

static int largest_first(gconstpointer a, gconstpointer b)
{
    double x = largest_shift(*(const struct track *const *)a);
    double y = largest_shift(*(const struct track *const *)b);
    return (x < y) - (x > y);
}

struct history *history_make(const GPtrArray *paths, const struct gate *gate, double least_change,
                             GError **error)
{
    g_autoptr(History) history = g_new(struct history, 1);
    *history = (struct history){g_ptr_array_new_with_free_func((GDestroyNotify)run_free),
                                g_ptr_array_new_with_free_func(track_free),
                                g_array_new(FALSE, FALSE, sizeof(struct invalid_run))};
    g_autoptr(GHashTable) by_key = g_hash_table_new(row_key_hash, row_key_equal);
    struct run *last_good = NULL;
    for (guint i = 0; i < paths->len; i++)
        if (!add_run(history, by_key, paths->pdata[i], gate, &last_good, error))
            return NULL;
    if (last_good)
        run_drop_series(last_good);
    guint longest = 0;
    for (guint i = 0; i < history->tracks->len; i++) {
        struct track *track = history->tracks->pdata[i];
        longest = MAX(longest, track->levels->len);
        track->shifts = shifts_find(&g_array_index(track->levels, struct level, 0), track->levels->len,
                                    history->tracks->len, log1p(least_change));
    }
    g_ptr_array_sort(history->tracks, largest_first);
    if (longest > 1 || (longest && history->invalid_runs->len))
        return g_steal_pointer(&history);
    error_set(error, EXIT_BAD_INPUT, "no row is in two of these runs; name runs of one config and setting");
    return NULL;
}

void history_free(struct history *history)
{
    g_ptr_array_unref(history->runs);
    g_ptr_array_unref(history->tracks);
    g_array_unref(history->invalid_runs);
    g_free(history);
}

const struct run *history_run_at(const struct history *history, const struct track *track, guint point)
{
    return history->runs->pdata[g_array_index(track->points, struct track_point, point).run];
}

char *history_what_changed(const struct history *history, const struct track *track,
                           const struct shift *shift)
{
    const struct run *old = history_run_at(
        history, track, shift->first ? shift->first - (shift->first == shift->last) : shift->is_spike);
    const struct run *new = history_run_at(history, track, shift->last);
    g_autoptr(GPtrArray) phrases =
        causes_between(run_result(old, track->key.setting), run_result(new, track->key.setting));
    return text_join(phrases, "; ", G_MAXUINT);
}
