/* Accounts and cures: of PyTorch loops that were recorded on an H100, and of made-up programs of other
 * shapes. */
#include "support.h"

#include "analysis/cures.h"
#include "program/frame_span.h"
#include "program/traced_account.h"
#include "util/clock.h"

#include <stdio.h>

#define MS 1e6
#define US 1e3

/* From the H100's baseline. */
#define ROUND_TRIP_NS 8580
#define GRAPH_NODE_NS 841
#define PINNED_FIXED_NS 8000
#define PINNED_BYTES_PER_NS 55.4

struct recording {
    struct activity *activity;
    GArray *spans;
    bool are_periods;
    /* For a made-up program. */
    int64_t cpu_ns;
    int64_t gpu_free_ns;
    int64_t asleep_ns;
    uint32_t id;
    uint32_t thread;
};

static struct recording recording_new(void)
{
    return (struct recording){activity_new(), g_array_new(FALSE, FALSE, sizeof(struct frame_span)),
                              .cpu_ns = 1, .thread = 1};
}

static enum trace_event_kind kind_named(const char *kind, const char *name)
{
    if (g_str_equal(kind, "call"))
        return EVENT_CALL;
    if (g_str_equal(kind, "kernel"))
        return EVENT_KERNEL;
    if (g_str_has_prefix(name, "pageable-"))
        return EVENT_PAGEABLE_UPLOAD;
    return g_str_has_suffix(name, "-pageable") ? EVENT_PAGEABLE_DOWNLOAD : EVENT_COPY;
}

static void take_line(struct recording *recording, char **cells)
{
    int64_t start_ns = g_ascii_strtoll(cells[2], NULL, 10);
    int64_t end_ns = start_ns + g_ascii_strtoll(cells[3], NULL, 10);
    if (g_str_equal(cells[1], "frame")) {
        g_array_append_vals(recording->spans, &(struct frame_span){start_ns, end_ns}, 1);
        return;
    }
    struct operation operation = {kind_named(cells[1], cells[6]),
                                  start_ns,
                                  end_ns,
                                  .correlation_id = (uint32_t)g_ascii_strtoull(cells[4], NULL, 10),
                                  .lane = 1,
                                  .name = cells[6],
                                  .size = g_ascii_strtoull(cells[5], NULL, 10)};
    activity_add(recording->activity, operation);
}

/* Three frames of each loop. Its name stands in its first line alone, and its kernels are numbered. */
static struct recording recorded(const char *loop)
{
    static char **lines;
    if (!lines) {
        g_autofree char *path = g_build_filename(g_getenv("ROOT") ? g_getenv("ROOT") : ".",
                                                 "tests/fixtures/h100-calls.csv", NULL);
        g_autofree char *text = NULL;
        assert_true(g_file_get_contents(path, &text, NULL, NULL));
        lines = g_strsplit_set(g_strchomp(text), "\n", -1);
    }
    struct recording recording = recording_new();
    g_autofree char *opening = g_strconcat(loop, ",", NULL);
    char **line = lines;
    while (*line && !g_str_has_prefix(*line, opening))
        line++;
    assert_non_null(*line);
    do {
        g_auto(GStrv) cells = g_strsplit(*line++, ",", -1);
        take_line(&recording, cells);
    } while (*line && **line == ',');
    return recording;
}

static double pinned_copy_ns(double bytes, double count)
{
    return PINNED_FIXED_NS + bytes / count / PINNED_BYTES_PER_NS;
}

/* Frees the recording. Only the prices that would be measured are given. */
static struct account account_of(struct recording recording, double untraced_ns, double extra_cpu_ns)
{
    activity_settle(recording.activity);
    g_autoptr(GArray) spans = frames_covered(recording.spans, recording.activity);
    struct account account = traced_account(recording.activity, spans, recording.are_periods);
    activity_free(recording.activity);
    g_array_unref(recording.spans);
    account_remove_tracing(&account, untraced_ns ? untraced_ns : account_frame_ns(&account), extra_cpu_ns);
    const double *of = account.of;
    const double prices_ns[] = {ROUND_TRIP_NS, GRAPH_NODE_NS,
                                pinned_copy_ns(of[ACCOUNT_UPLOAD_BYTES], of[ACCOUNT_UPLOADS]),
                                pinned_copy_ns(of[ACCOUNT_DOWNLOAD_BYTES], of[ACCOUNT_DOWNLOADS])};
    for (enum account_entry price = FIRST_PRICE; price < ACCOUNT_ENTRY_COUNT; price++)
        if (cures_need_price(&account, price))
            account.of[price] = prices_ns[price - FIRST_PRICE];
    return account;
}

static struct diagnosis diagnosis_of(const char *loop, double untraced_ms)
{
    struct account account = account_of(recorded(loop), untraced_ms * MS, NAN);
    assert_near(account_frame_ns(&account), untraced_ms * MS, 1);
    return diagnose(&account, (struct cure_context){0});
}

static bool offers(const struct diagnosis *diagnosis, enum cure_kind kind)
{
    for (guint i = 0; i < diagnosis->cure_count; i++)
        if (diagnosis->cures[i].kind == kind)
            return true;
    return false;
}

/* Each loop's untraced frame, and its twin's, from two processes: the second had callbacks on its waits. */
static const struct pair {
    const char *loop;
    const char *twin;
    enum cure_kind cure;
    double frame_ms[2];
    double cured_ms[2];
} PAIRS[] = {
    {"resnet50", "resnet50-graph", CURE_GRAPH, {5.35, 5.48}, {1.11, 1.21}},
    {"mobilenet", "mobilenet-graph", CURE_GRAPH, {5.33, 5.73}, {0.73, 0.81}},
    {"vit", "vit-graph", CURE_GRAPH, {3.91, 4.25}, {3.60, 3.61}},
    {"hd", "hd-pinned", CURE_PINNED, {12.71, 12.72}, {7.14, 7.13}},
    {"frees", "frees-kept", CURE_KEEP_MEMORY, {2.86, 3.19}, {2.14, 2.35}},
    {"chatty", "chatty-quiet", CURE_FEWER_WAITS, {1.38, 1.46}, {0.90, 0.96}},
};

TEST(a_real_loops_first_cure_is_its_twins_and_as_near_as_users_are_told)
{
    for (const struct pair *pair = PAIRS; pair < PAIRS + G_N_ELEMENTS(PAIRS); pair++) {
        for (int process = 0; process < 2; process++) {
            struct diagnosis diagnosis = diagnosis_of(pair->loop, pair->frame_ms[process]);
            assert_true(diagnosis.cure_count > 0);
            assert_int_equal(diagnosis.cures[0].kind, pair->cure);
            printf("# %s: %.2f ms, against %.2f\n", pair->loop, diagnosis.cures[0].frame_ns / MS,
                   pair->cured_ms[process]);
            assert_near(diagnosis.cures[0].frame_ns / MS / pair->cured_ms[process], 1,
                        cure_worst_error(pair->cure));
        }
        assert_true(cure_worst_error(pair->cure) <= 0.2);
    }
}

TEST(no_cured_twin_is_offered_its_cure_again)
{
    for (const struct pair *pair = PAIRS; pair < PAIRS + G_N_ELEMENTS(PAIRS); pair++) {
        struct diagnosis diagnosis = diagnosis_of(pair->twin, pair->cured_ms[0]);
        assert_false(offers(&diagnosis, pair->cure));
        assert_false(offers(&diagnosis, CURE_LESS_CPU));
    }
}

TEST(real_loops_are_bound_by_what_bounds_them_untraced)
{
    assert_int_equal(diagnosis_of("vit", 3.91).bottleneck, BOTTLENECK_GPU);
    assert_int_equal(diagnosis_of("vit", 4.6).bottleneck, BOTTLENECK_GPU);
    assert_int_equal(diagnosis_of("vit", 6.02).bottleneck, BOTTLENECK_UNNAMED);
    assert_int_equal(diagnosis_of("resnet50", 5.35).largest_part, PART_LAUNCHING);
    assert_int_equal(diagnosis_of("hd", 12.71).bottleneck, BOTTLENECK_COPIES);
    struct diagnosis camera = diagnosis_of("camera", 14.31);
    assert_int_equal(camera.bottleneck, BOTTLENECK_CPU);
    assert_int_equal(camera.cures[0].kind, CURE_LESS_CPU);
    assert_int_equal(diagnosis_of("decode", 46).largest_part, PART_CPU);
}

TEST(a_real_loop_that_waits_or_allocates_between_kernels_gets_no_graph)
{
    struct diagnosis loops[] = {diagnosis_of("chatty", 1.38), diagnosis_of("detect", 12.06),
                                diagnosis_of("frees", 2.86)};
    for (size_t i = 0; i < G_N_ELEMENTS(loops); i++)
        assert_false(offers(&loops[i], CURE_GRAPH));
    assert_int_equal(loops[0].graph_obstacle, OBSTACLE_WAITS);
    assert_int_equal(loops[1].graph_obstacle, OBSTACLE_WAITS);
    assert_int_equal(loops[2].graph_obstacle, OBSTACLE_ALLOCATES);
}

TEST(a_slower_process_has_the_slower_pageable_copy)
{
    assert_near(diagnosis_of("hd", 11.4).cures[0].frame_ns / MS, 7.14, 0.5);
    assert_near(diagnosis_of("hd", 14).cures[0].frame_ns / MS, 7.14, 0.5);
}

/* Made-up programs, on one stream. */

static void work_on_cpu(struct recording *program, double time_ns)
{
    program->cpu_ns += (int64_t)time_ns;
}

static void sleep_until(struct recording *program, int64_t time_ns)
{
    program->asleep_ns += time_ns - program->cpu_ns;
    program->cpu_ns = time_ns;
}

static void call(struct recording *program, const char *name, double time_ns)
{
    struct operation operation = {EVENT_CALL,
                                  program->cpu_ns,
                                  program->cpu_ns + (int64_t)time_ns,
                                  .correlation_id = ++program->id,
                                  .lane = program->thread,
                                  .name = name,
                                  .asleep_ns = program->asleep_ns};
    activity_add(program->activity, operation);
    program->cpu_ns = operation.end_ns;
    program->asleep_ns = 0;
}

/* For the next call. */
static void queue_work(struct recording *program, enum trace_event_kind kind, uint64_t size, double time_ns)
{
    int64_t start_ns = MAX(program->gpu_free_ns, program->cpu_ns + 5 * NS_PER_US);
    program->gpu_free_ns = start_ns + (int64_t)time_ns;
    activity_add(program->activity,
                 (struct operation){kind, start_ns, program->gpu_free_ns, .correlation_id = program->id + 1,
                                    .name = "work", .size = size});
}

static void launch(struct recording *program, int count, uint64_t grid)
{
    for (int i = 0; i < count; i++) {
        work_on_cpu(program, 15 * US);
        queue_work(program, EVENT_KERNEL, grid + (uint64_t)i, 2 * US);
        call(program, "cudaLaunchKernel", 5 * US);
    }
}

static void wait_by(struct recording *program, const char *name)
{
    call(program, name, fmax((double)(program->gpu_free_ns - program->cpu_ns), 0) + 3 * US);
}

typedef void frame_body(struct recording *program, int number);

static struct recording played(frame_body *body, bool are_periods)
{
    struct recording program = recording_new();
    program.are_periods = are_periods;
    for (int number = 0; number < 40; number++) {
        struct frame_span span = {program.cpu_ns};
        body(&program, number);
        span.end_ns = program.cpu_ns;
        g_array_append_val(program.spans, span);
    }
    return program;
}

static struct diagnosis diagnosis_of_played(frame_body *body, struct cure_context context)
{
    struct account account = account_of(played(body, context.is_period), 0, NAN);
    return diagnose(&account, context);
}

static void plain_frame(struct recording *program, int number)
{
    launch(program, 100, 1);
    wait_by(program, "cudaStreamSynchronize");
}

static void growing_frame(struct recording *program, int number)
{
    launch(program, 99, 1);
    launch(program, 1, 1000 + (uint64_t)number);
    wait_by(program, "cudaStreamSynchronize");
}

static void frame_of_varying_length(struct recording *program, int number)
{
    launch(program, 100 + number * 7 % 3, 1);
    wait_by(program, "cudaStreamSynchronize");
}

static void frame_that_once_does_more(struct recording *program, int number)
{
    launch(program, number == 37 ? 104 : 100, 1);
    wait_by(program, "cudaStreamSynchronize");
}

TEST(a_frame_that_changes_gets_no_graph)
{
    struct cure_context ranges = {0};
    assert_int_equal(diagnosis_of_played(plain_frame, ranges).cures[0].kind, CURE_GRAPH);
    assert_int_equal(diagnosis_of_played(frame_that_once_does_more, ranges).graph_obstacle, OBSTACLE_NONE);
    frame_body *const changing[] = {growing_frame, frame_of_varying_length};
    for (size_t i = 0; i < G_N_ELEMENTS(changing); i++) {
        struct diagnosis diagnosis = diagnosis_of_played(changing[i], ranges);
        assert_int_equal(diagnosis.graph_obstacle, OBSTACLE_CHANGES);
        assert_int_equal(diagnosis.cure_count, 0);
    }
}

TEST(periods_that_end_among_the_launches_are_neither_changes_nor_waits)
{
    struct recording program = played(plain_frame, true);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int64_t late_ns = 0;
    g_array_set_size(program.spans, program.spans->len - 1);
    for (guint i = 0; i < program.spans->len; i++) {
        struct frame_span *span = &g_array_index(program.spans, struct frame_span, i);
        span->start_ns += late_ns;
        late_ns = g_rand_int_range(random, 50000, 300000);
        span->end_ns += late_ns;
    }
    struct account account = account_of(program, 0, NAN);
    assert_near(account.of[ACCOUNT_CHANGING_PERCENT], 0, 0);
    assert_near(account.of[ACCOUNT_INNER_WAITS], 0, 0);
}

static void paced_frame(struct recording *program, int number)
{
    sleep_until(program, (number + 1) * (30 * NS_PER_MS));
    plain_frame(program, number);
}

TEST(a_paced_programs_sleep_is_headroom_and_takes_up_what_tracing_cost)
{
    struct account account = account_of(played(paced_frame, true), 30 * MS, 0.5 * MS);
    assert_near(account.of[PART_ASLEEP], 28.5 * MS, 0.1 * MS);
    assert_near(account.of[PART_CPU], 0, 0.1 * MS);
    struct diagnosis diagnosis = diagnose(&account, (struct cure_context){.is_period = true});
    assert_near(diagnosis.frame_ns, 1.5 * MS, 0.1 * MS);
    assert_int_equal(diagnosis.cure_count, 1);
    assert_int_equal(diagnosis.cures[0].kind, CURE_GRAPH);
}

TEST(sleep_between_ranges_is_not_taken_from_the_work_in_them)
{
    struct recording program = recording_new();
    for (int number = 1; number <= 10; number++) {
        sleep_until(&program, number * (30 * NS_PER_MS));
        struct frame_span span = {program.cpu_ns};
        work_on_cpu(&program, 10 * MS);
        plain_frame(&program, number);
        span.end_ns = program.cpu_ns;
        g_array_append_val(program.spans, span);
    }
    struct account account = account_of(program, 0, NAN);
    assert_near(account.of[PART_ASLEEP], 0, 0.1 * MS);
    assert_near(account.of[PART_CPU], 10 * MS, 0.1 * MS);
}

static void downloading_frame(struct recording *program, int number)
{
    launch(program, 2, 1);
    queue_work(program, EVENT_PAGEABLE_DOWNLOAD, 8000000, 2 * MS);
    wait_by(program, "cudaMemcpy");
}

static void uploading_frame(struct recording *program, int number)
{
    queue_work(program, EVENT_PAGEABLE_UPLOAD, 8000000, 2 * MS);
    wait_by(program, "cudaMemcpy");
    launch(program, 2, 1);
    wait_by(program, "cudaDeviceSynchronize");
}

TEST(where_pinned_memory_is_uncached_it_is_offered_only_for_what_the_cpu_writes)
{
    struct cure_context uncached = {.pinned_is_uncached = true};
    assert_int_equal(diagnosis_of_played(downloading_frame, (struct cure_context){0}).cures[0].kind,
                     CURE_PINNED);
    assert_int_equal(diagnosis_of_played(downloading_frame, uncached).cure_count, 0);
    assert_int_equal(diagnosis_of_played(uploading_frame, uncached).cures[0].kind, CURE_PINNED);
}

static void launch_long(struct recording *program, double time_ns)
{
    queue_work(program, EVENT_KERNEL, 1, time_ns);
    call(program, "cudaLaunchKernel", 5 * US);
}

static void frame_with_work_between_launches(struct recording *program, int number)
{
    for (int i = 0; i < 20; i++) {
        work_on_cpu(program, 60 * US);
        launch_long(program, 2 * US);
    }
    wait_by(program, "cudaStreamSynchronize");
}

TEST(a_graph_is_not_credited_with_the_programs_own_work)
{
    struct diagnosis diagnosis =
        diagnosis_of_played(frame_with_work_between_launches, (struct cure_context){0});
    assert_int_equal(diagnosis.bottleneck, BOTTLENECK_CPU);
    assert_int_equal(diagnosis.cures[0].kind, CURE_LESS_CPU);
    for (guint i = 1; i < diagnosis.cure_count; i++)
        assert_true(diagnosis.cures[i].frame_ns > 20 * 50 * US);
}

static void frame_that_waits_behind_a_backlog(struct recording *program, int number)
{
    launch(program, 200, 1);
    launch_long(program, 5 * MS);
    wait_by(program, "cudaStreamSynchronize");
    launch(program, 2, 1);
    wait_by(program, "cudaStreamSynchronize");
}

static void frame_with_copies_in_the_device(struct recording *program, int number)
{
    for (int i = 0; i < 20; i++) {
        launch(program, 2, 1);
        queue_work(program, EVENT_DEVICE_COPY, 100, 2 * US);
        call(program, "cudaMemcpy", 5 * US);
    }
    wait_by(program, "cudaStreamSynchronize");
}

TEST(a_wait_that_costs_nothing_and_a_copy_that_does_not_wait_need_no_cure)
{
    assert_int_equal(
        diagnosis_of_played(frame_that_waits_behind_a_backlog, (struct cure_context){0}).cure_count, 0);
    struct diagnosis copying = diagnosis_of_played(frame_with_copies_in_the_device, (struct cure_context){0});
    assert_int_equal(copying.cure_count, 1);
    assert_int_equal(copying.cures[0].kind, CURE_GRAPH);
}

/* It waits for the frame before, which the GPU has long finished. */
static void frame_a_step_ahead(struct recording *program, int number)
{
    work_on_cpu(program, 10 * MS);
    launch_long(program, 8 * MS);
    call(program, "cudaEventSynchronize", 3 * US);
}

static void frame_that_sleeps_on_the_gpu(struct recording *program, int number)
{
    work_on_cpu(program, 8 * MS);
    launch_long(program, 10 * MS);
    sleep_until(program, program->gpu_free_ns);
    call(program, "cudaStreamSynchronize", 3 * US);
}

TEST(the_cpus_work_is_seen_behind_a_busy_gpu_and_beside_a_sleep)
{
    assert_int_equal(
        diagnosis_of_played(frame_a_step_ahead, (struct cure_context){.is_period = true}).bottleneck,
        BOTTLENECK_CPU);
    struct account account = account_of(played(frame_that_sleeps_on_the_gpu, true), 0, NAN);
    assert_near(account.of[PART_CPU], 8 * MS, 0.1 * MS);
    assert_near(account.of[PART_ASLEEP], 0, 0.1 * MS);
}

static void frame_with_a_flush(struct recording *program, int number)
{
    plain_frame(program, number);
    call(program, TRACERS_OWN_CALL, 1 * MS);
}

TEST(the_tracers_own_work_is_in_no_part)
{
    struct account plain = account_of(played(plain_frame, false), 2 * MS, NAN);
    struct account flushed = account_of(played(frame_with_a_flush, false), 2 * MS, NAN);
    for (enum account_entry part = 0; part < PART_COUNT; part++)
        assert_near(flushed.of[part], plain.of[part], 1);
}

TEST(a_saving_under_the_noise_is_no_advice)
{
    assert_int_equal(diagnosis_of_played(plain_frame, (struct cure_context){.noise_share = 0.95}).cure_count,
                     0);
}

static void frame_beside_another_thread(struct recording *program, int number)
{
    for (program->thread = 1; program->thread <= 2; program->thread++)
        plain_frame(program, number);
}

TEST(threads_that_share_a_frames_time_get_no_prediction)
{
    struct diagnosis diagnosis = diagnosis_of_played(frame_beside_another_thread, (struct cure_context){0});
    assert_true(diagnosis.has_several_threads);
    assert_int_equal(diagnosis.cure_count, 0);
}

TEST(a_ring_that_has_wrapped_covers_only_the_frames_after_its_oldest_call)
{
    g_autofree struct trace_file *file = g_new0(struct trace_file, 1);
    g_autofree struct trace_events *events = g_new0(struct trace_events, 1);
    events->count = TRACE_RING_EVENTS + 1;
    events->ring[0] = (struct trace_event){100, 150, .kind = EVENT_KERNEL};
    events->ring[1] = (struct trace_event){500, 600, .kind = EVENT_CALL};
    events->ring[2] = (struct trace_event){200, 300, .name = TRACE_FUNCTIONS, .kind = EVENT_CALL};
    events->ring[3] = (struct trace_event){200, 300, .name = TRACE_NAME_BYTES, .kind = EVENT_KERNEL};
    events->ring[4] = (struct trace_event){200, 100, .kind = EVENT_CALL};
    g_autoptr(Activity) activity = activity_new();
    activity_take_file(activity, file, events);
    assert_int_equal(activity->operations->len, 2);
    assert_int_equal(activity->whole_from_ns, 600);
}

RUN_TESTS(CASE(a_real_loops_first_cure_is_its_twins_and_as_near_as_users_are_told),
          CASE(no_cured_twin_is_offered_its_cure_again),
          CASE(real_loops_are_bound_by_what_bounds_them_untraced),
          CASE(a_real_loop_that_waits_or_allocates_between_kernels_gets_no_graph),
          CASE(a_frame_that_changes_gets_no_graph),
          CASE(periods_that_end_among_the_launches_are_neither_changes_nor_waits),
          CASE(a_paced_programs_sleep_is_headroom_and_takes_up_what_tracing_cost),
          CASE(sleep_between_ranges_is_not_taken_from_the_work_in_them),
          CASE(where_pinned_memory_is_uncached_it_is_offered_only_for_what_the_cpu_writes),
          CASE(a_slower_process_has_the_slower_pageable_copy),
          CASE(a_graph_is_not_credited_with_the_programs_own_work),
          CASE(a_wait_that_costs_nothing_and_a_copy_that_does_not_wait_need_no_cure),
          CASE(the_cpus_work_is_seen_behind_a_busy_gpu_and_beside_a_sleep),
          CASE(the_tracers_own_work_is_in_no_part), CASE(a_saving_under_the_noise_is_no_advice),
          CASE(threads_that_share_a_frames_time_get_no_prediction),
          CASE(a_ring_that_has_wrapped_covers_only_the_frames_after_its_oldest_call))
