#include "measure/gpu_clock.h"

#include "stats/moments.h"
#include "stats/order.h"

#include <math.h>
#include <string.h>

/* The governor looks every 25 ms, steps every 50, and forgets a load after 2.5 s. */
#define POLL_NS (25 * NS_PER_MS)
#define LEAST_LOAD_NS (60 * NS_PER_MS)
#define SETTLED_NS (250 * NS_PER_MS)
#define REMEMBERED_NS NS_PER_S
/* By then an idle GPU has been powered off, whatever its file says. */
#define POWERED_OFF_NS (600 * NS_PER_MS)
/* A card that has hit its power limit is back at its clock by then. */
#define RECOVERY_NS (300 * NS_PER_MS)
#define SAME_CLOCK_SHARE 0.03
/* A count can read up to 9% low although the case was not slowed. */
#define SAGGED_SHARE 0.1
enum {
    REMEMBERED_COUNTS = 255,
    /* With this many, a count between two of them cannot move their median. */
    UNDISTURBED_SAMPLES = 8
};

struct watch {
    struct moments hz;
    double lowest_hz;
    double highest_hz;
};

static struct gpu_clock_source source;
static struct {
    bool is_governed;
    double rest_hz; /* where the clock ends up when idle, and under load */
    double top_hz;
    bool rests_above_floor;
    int64_t loaded_ns;
    /* Of the case in hand. */
    double last_hz;
    int64_t changed_ns;
    int64_t give_up_ns;
    int64_t polled_ns;
    bool was_counted;

    struct watch gpu;
    struct watch emc;
} state;

static double number_in(const char *folder, const char *name)
{
    g_autofree char *path = folder ? g_build_filename(folder, name, NULL) : NULL;
    g_autofree char *text = NULL;
    return path && g_file_get_contents(path, &text, NULL, NULL) && g_ascii_isdigit(*text)
               ? g_ascii_strtod(text, NULL)
               : NAN;
}

void gpu_clock_use(const struct gpu_clock_source *given)
{
    source = *given;
    state.rest_hz = number_in(source.devfreq_folder, "min_freq");
    state.top_hz = number_in(source.devfreq_folder, "max_freq");
    state.is_governed = state.rest_hz < state.top_hz && source.limit_ns;
}

bool gpu_clock_is_governed(void)
{
    return state.is_governed;
}

/* Returns for how long the clock has stayed where it is. */
static int64_t look(void)
{
    double hz = number_in(source.devfreq_folder, "cur_freq");
    int64_t now_ns = clock_now_ns();
    if (hz != state.last_hz)
        state.changed_ns = now_ns;
    state.last_hz = hz;
    return now_ns - state.changed_ns;
}

static bool is_below(double hz, double other_hz)
{
    return hz < other_hz * (1 - SAME_CLOCK_SHARE);
}

static bool has_sagged(const struct trial *trial)
{
    return trial->gpu_hz < state.top_hz * (1 - SAGGED_SHARE);
}

static void let_fall(void)
{
    int64_t end_ns = clock_now_ns() + source.limit_ns;
    if (state.rests_above_floor)
        clock_sleep_until(MIN(end_ns, clock_now_ns() + POWERED_OFF_NS));
    for (look(); is_below(state.rest_hz, state.last_hz); look()) {
        /* Something else, such as a desktop, keeps it up. Later cases need not wait for the floor again. */
        if (clock_now_ns() >= end_ns) {
            state.rest_hz = state.last_hz;
            state.rests_above_floor = true;
        }
        clock_sleep_until(clock_now_ns() + POLL_NS);
    }
    state.loaded_ns = 0;
}

static void raise_clock(struct trial *trial)
{
    int64_t start_ns = clock_now_ns();
    look();
    if (!is_below(state.last_hz, state.top_hz) && start_ns - state.loaded_ns < REMEMBERED_NS)
        return;
    state.changed_ns = start_ns;
    for (bool done = false; !done && trial_ok(trial);) {
        source.load(trial);
        bool has_settled = look() >= SETTLED_NS;
        int64_t taken_ns = clock_now_ns() - start_ns;
        done = taken_ns >= source.limit_ns || has_settled ||
               (taken_ns >= LEAST_LOAD_NS && !is_below(state.last_hz, state.top_hz));
    }
    /* Heat may hold it lower now than later. */
    state.top_hz = state.last_hz;
    state.loaded_ns = clock_now_ns();
}

/* So that a case is not slowed, or flagged, for the power that the one before it drew. */
static void let_recover(struct trial *trial)
{
    int64_t end_ns = clock_now_ns() + MIN(RECOVERY_NS, source.limit_ns);
    double hz;
    while (is_below(hz = source.count_hz(trial), state.top_hz) && clock_now_ns() < end_ns)
        clock_sleep_until(clock_now_ns() + 2 * NS_PER_MS);
    /* Counts can be 2% high for a while, and a top that is too high would flag every case after it. */
    static double counts_hz[REMEMBERED_COUNTS];
    static size_t count;
    if (isnan(hz))
        return;
    counts_hz[count++ % REMEMBERED_COUNTS] = hz;
    double sorted_hz[REMEMBERED_COUNTS];
    memcpy(sorted_hz, counts_hz, sizeof sorted_hz);
    state.top_hz = order_median(sorted_hz, MIN(count, REMEMBERED_COUNTS));
}

void gpu_clock_prepare(struct trial *trial)
{
    if (trial->needs_gpu && state.is_governed && trial->variant->sparse)
        let_fall();
    else if (trial->needs_gpu && state.is_governed)
        raise_clock(trial);
    else if (trial->needs_gpu && !source.devfreq_folder)
        let_recover(trial);
    state.changed_ns = clock_now_ns();
    state.give_up_ns = state.changed_ns + source.limit_ns / 2;
}

bool gpu_clock_is_moving(const struct trial *trial)
{
    return trial->needs_gpu && state.is_governed && trial->variant->sparse && look() < SETTLED_NS &&
           clock_now_ns() < state.give_up_ns;
}

static void note(struct watch *watch, double hz)
{
    if (!(hz > 0))
        return;
    moments_add(&watch->hz, hz);
    watch->lowest_hz = fmin(watch->lowest_hz, hz);
    watch->highest_hz = fmax(watch->highest_hz, hz);
}

static void note_clocks(const struct trial *trial)
{
    if (trial->needs_gpu)
        note(&state.gpu, number_in(source.devfreq_folder, "cur_freq"));
    note(&state.emc, number_in(source.emc_file, NULL));
    state.polled_ns = clock_now_ns();
}

static void count_once(struct trial *trial)
{
    /* Under a tool that runs one kernel at a time, the count would wait for work that was left running. */
    if (state.was_counted || !trial->needs_gpu || source.devfreq_folder || !trial_ok(trial) ||
        trial->variant->leaves_work)
        return;
    state.was_counted = true;
    double hz = source.count_hz(trial);
    /* A clock that is held down stays down for milliseconds, and one that only wavers does not. */
    if (is_below(hz, state.top_hz))
        hz = fmax(hz, source.count_hz(trial));
    note(&state.gpu, round(hz / 1e6) * 1e6);
}

void gpu_clock_begin(struct trial *trial)
{
    state.was_counted = false;
    state.gpu = state.emc = (struct watch){.lowest_hz = NAN, .highest_hz = NAN};
    note_clocks(trial);
}

void gpu_clock_poll(struct trial *trial, bool is_past_halfway)
{
    /* A load pulls the clock down in steps, so the median sample ran at the clock of halfway. */
    if (is_past_halfway && trial->sample_count >= UNDISTURBED_SAMPLES && !trial->variant->sparse)
        count_once(trial);
    if (state.is_governed && trial->mark_ns[MARK_END] - state.polled_ns >= POLL_NS)
        note_clocks(trial);
}

static bool moved(const struct watch *watch)
{
    return is_below(watch->lowest_hz, watch->highest_hz);
}

bool gpu_clock_end(struct trial *trial)
{
    count_once(trial);
    note_clocks(trial);
    trial->gpu_hz = state.gpu.hz.count ? round(state.gpu.hz.mean) : NAN;
    trial->emc_hz = state.emc.hz.count ? round(state.emc.hz.mean) : NAN;
    /* A card can still be answering the case before this one, and a copy or a single launch is too light to
     * be the cause. */
    if (!source.devfreq_folder && (trial->bytes || trial->variant->sparse))
        return !has_sagged(trial);
    return !state.is_governed || trial->variant->sparse || !is_below(state.gpu.lowest_hz, state.top_hz);
}

void gpu_clock_flag(struct trial *trial)
{
    if (moved(&state.gpu) || moved(&state.emc))
        trial_flag(trial, FLAG_CLOCK_MOVED);
    if (!source.devfreq_folder && has_sagged(trial))
        trial_flag(trial, FLAG_THROTTLED);
}
