#include "analysis/comparability.h"

#include "analysis/level.h"
#include "board/reference.h"
#include "util/text.h"

static const struct mismatch_words WORDS[MISMATCH_COUNT] = {
    [MISMATCH_LOST_CUPTI] =
        {"timers differ",
         "the baseline's device times are from cupti and the run's from events, and timers are "
         "never compared",
         "run with sudo as the baseline was, or make a baseline with --timer events"},
    [MISMATCH_GAINED_CUPTI] =
        {"timers differ",
         "the baseline's device times are from events and the run's from cupti, and timers "
         "are never compared",
         "run again with --timer events"},
    [MISMATCH_RAIL] = {"rails differ", "watts and joules are of another rail", "make a new baseline"},
    [MISMATCH_UNIT] = {"units differ", "the two sides have different units", "use one unit"},
    [MISMATCH_PERIOD] =
        {"period and latency",
         "one side has the time that a frame takes, and the other the time from one frame to the next",
         "take the frames of both in the same way"},
    [MISMATCH_SINGLE_REPEAT] = {"one repeat", "one side has a single repeat, which shows no spread",
                                "measure it with --repeats 5 or more"},
    [MISMATCH_UNTRACED] = {"not traced",
                           "the baseline has the program's kernels and the run could not trace them",
                           "run it as the baseline was, perhaps with sudo and --trace-as-root"},
    [MISMATCH_OFF_THE_GPU] = {"off the GPU", "the work has left the GPU", "make a new baseline"},
    [MISMATCH_NO_LATENCY] = {"no latency", "the time ends before the GPU's work does, so it is no latency",
                             "wait for the GPU inside the range"},
    [MISMATCH_INCOMPLETE_TRACE] = {"incomplete trace", "the trace is incomplete",
                                   "mend what the note of gpu_time in summary.csv says"},
    [MISMATCH_POOLED] = {"not like for like", "the baseline pooled ranges of several names",
                         "make a new baseline"},
    [MISMATCH_NO_BASELINE] = {"no figure in the baseline", "the baseline has no figure above 0",
                              "mend that, and make a new baseline"},
};

const struct mismatch_words *mismatch_words(enum mismatch mismatch)
{
    return &WORDS[mismatch];
}

static const char *rail_covers(const struct series *series)
{
    const struct module *module = reference_module(facts_get(series->result->run->facts, FACT_BOARD));
    return module->total_power_covers;
}

bool mismatch_in_rails(const struct series *a, const struct series *b)
{
    if (!text_equal(a->key.timer, "sensor"))
        return false;
    bool are_named = *series_rail(a) && *series_rail(b);
    return (are_named && !text_equal(series_rail(a), series_rail(b))) ||
           !text_equal(rail_covers(a), rail_covers(b));
}

enum mismatch mismatch_of_too_low(const struct series *series)
{
    if (!flags_weigh(series->flags, FOR_GATE, WEIGHT_TOO_LOW))
        return MISMATCH_NONE;
    return flags_has(series->flags, FLAG_PARTIAL) ? MISMATCH_INCOMPLETE_TRACE : MISMATCH_NO_LATENCY;
}

static enum mismatch mismatch_in_timers(const struct series *old, const struct run *run)
{
    bool was_cupti = text_equal(old->key.timer, "cupti");
    if (!was_cupti && !text_equal(old->key.timer, "events"))
        return MISMATCH_NONE;
    struct row_key key = old->key;
    key.timer = g_intern_static_string(was_cupti ? "events" : "cupti");
    if (!run_series(run, key))
        return MISMATCH_NONE;
    return was_cupti ? MISMATCH_LOST_CUPTI : MISMATCH_GAINED_CUPTI;
}

static bool cannot_count_like(const struct series *old, const struct series *now)
{
    const struct judging *judging = judging_of(old);
    return judging->cannot_count_like && judging->cannot_count_like(old, now);
}

bool mismatch_in_counting(const struct series *old, const struct series *now)
{
    const struct judging *judging = judging_of(old);
    return cannot_count_like(old, now) || (judging->is_crossed && judging->is_crossed(old, now));
}

enum mismatch mismatch_of(const struct series *old, const struct series *now, const struct run *run)
{
    if (!level_exists(old))
        return MISMATCH_NO_BASELINE;
    const struct judging *judging = judging_of(old);
    enum mismatch by_its_view = judging->mismatch ? judging->mismatch(old, now, run) : MISMATCH_NONE;
    if (by_its_view)
        return by_its_view;
    if (!now)
        return mismatch_in_timers(old, run);
    if (now->status != STATUS_OK)
        return MISMATCH_NONE;
    if (now->unit != old->unit)
        return MISMATCH_UNIT;
    if (!series_are_alike(old, now))
        return MISMATCH_PERIOD;
    if (mismatch_in_rails(old, now))
        return MISMATCH_RAIL;
    if (cannot_count_like(old, now))
        return MISMATCH_POOLED;
    if (old->values->len < 2 || now->values->len < 2)
        return MISMATCH_SINGLE_REPEAT;
    return mismatch_of_too_low(old);
}
