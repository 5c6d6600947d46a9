/* Finding the frame loop among a program's waits: made-up programs of every awkward shape, with seeded
 * jitter. */
#include "support.h"

#include "program/wait_loop.h"
#include "util/clock.h"

#include <math.h>

enum {
    SEEDS = 20
};

#define NO_FRAME 0.0

/* A thread of a made-up program. */
struct thread {
    GArray *waits;
    GRand *random;
    uint32_t process_id;
    uint32_t id;
    double now_us;
};

static struct thread another_thread(const struct thread *first)
{
    struct thread thread = *first;
    thread.id++;
    return thread;
}

static double jittered_us(const struct thread *thread, double time_us)
{
    return time_us * g_rand_double_range(thread->random, 0.95, 1.05);
}

static void pause_for(struct thread *thread, double time_us)
{
    thread->now_us += jittered_us(thread, time_us);
}

/* Until the waits are put in order, launch_count has the launches of this one alone. */
static void wait_after(struct thread *thread, uint64_t signature, uint32_t launches, double time_us)
{
    struct gpu_wait wait = {.start_ns = (int64_t)(thread->now_us * NS_PER_US),
                            .signature = signature,
                            .process_id = thread->process_id,
                            .thread_id = thread->id,
                            .launch_count = launches};
    pause_for(thread, time_us);
    wait.end_ns = (int64_t)(thread->now_us * NS_PER_US);
    g_array_append_val(thread->waits, wait);
}

static void work(struct thread *thread, uint64_t signature, double time_us)
{
    wait_after(thread, signature, 3, time_us);
}

static void repeat_work(struct thread *thread, int count, uint64_t signature, double time_us)
{
    for (int i = 0; i < count; i++)
        work(thread, signature, time_us);
}

static int earliest_first(gconstpointer a, gconstpointer b)
{
    int64_t x = ((const struct gpu_wait *)a)->end_ns;
    int64_t y = ((const struct gpu_wait *)b)->end_ns;
    return (x > y) - (x < y);
}

static struct wait_loop loop_of(void (*program)(struct thread *), guint32 seed)
{
    g_autoptr(GArray) waits = g_array_new(FALSE, FALSE, sizeof(struct gpu_wait));
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    program(&(struct thread){waits, random, 0, 1, 1000});
    g_array_sort(waits, earliest_first);
    uint32_t launch_counts[2] = {0};
    for (guint i = 0; i < waits->len; i++) {
        struct gpu_wait *wait = &g_array_index(waits, struct gpu_wait, i);
        launch_counts[wait->process_id] += wait->launch_count;
        wait->launch_count = launch_counts[wait->process_id];
    }
    return wait_loop_find(&g_array_index(waits, struct gpu_wait, 0), waits->len);
}

static void loads_weights_first(struct thread *thread)
{
    for (int weight = 0; weight < 900; weight++)
        wait_after(thread, 1, 0, 2000);
    for (int frame = 0; frame < 50; frame++) {
        wait_after(thread, 1, 0, 200);
        wait_after(thread, 1, 0, 200);
        work(thread, 2, frame ? 600 : 500000);
    }
}

static void waits_a_varying_number_of_times(struct thread *thread)
{
    for (int frame = 0; frame < 100; frame++) {
        work(thread, 1, 5000);
        repeat_work(thread, g_rand_int_range(thread->random, 1, 6), 2, 20);
    }
}

static void has_workers_that_take_turns(struct thread *thread)
{
    for (int frame = 0; frame < 100; frame++) {
        thread->id = 1 + frame % 3;
        work(thread, 1, 5000);
    }
}

static void has_stages_in_threads(struct thread *thread)
{
    struct thread second = another_thread(thread);
    for (int frame = 0; frame < 100; frame++) {
        thread->now_us = 1000 + frame * 33000.0;
        work(thread, 1, 4000);
        second.now_us = thread->now_us;
        work(&second, 2, 20000);
    }
}

static void changes_a_kernel_on_the_way(struct thread *thread)
{
    for (int frame = 0; frame < 120; frame++) {
        wait_after(thread, 1, 0, 100);
        work(thread, 2 + frame / 40, 4900);
    }
}

static void freezes_once(struct thread *thread)
{
    for (int frame = 0; frame < 100; frame++)
        work(thread, 1, frame == 60 ? 2e6 : 5000);
}

static void warms_up_with_another_loop(struct thread *thread)
{
    repeat_work(thread, 20, 1, 500);
    repeat_work(thread, 100, 2, 5000);
}

static void has_an_inner_loop(struct thread *thread)
{
    for (int frame = 0; frame < 50; frame++) {
        repeat_work(thread, g_rand_int_range(thread->random, 2, 30), 1, 100);
        work(thread, 2, 50);
    }
}

static void waits_alike_twice_a_frame(struct thread *thread)
{
    for (int frame = 0; frame < 50; frame++) {
        work(thread, 1, 14000);
        work(thread, 1, 19000);
    }
}

static void waits_alike_in_bursts(struct thread *thread)
{
    for (int frame = 0; frame < 30; frame++) {
        repeat_work(thread, g_rand_int_range(thread->random, 10, 40), 1, 300);
        pause_for(thread, 20000);
    }
}

static void has_two_loops(struct thread *thread)
{
    struct thread second = another_thread(thread);
    repeat_work(thread, 200, 1, 5000);
    repeat_work(&second, 50, 2, 20000);
}

static void has_two_loops_that_look_alike(struct thread *thread)
{
    struct thread second = another_thread(thread);
    repeat_work(thread, 200, 1, 5000);
    repeat_work(&second, 50, 1, 20000);
}

static void has_two_processes(struct thread *thread)
{
    struct thread second = another_thread(thread);
    second.process_id++;
    repeat_work(thread, 100, 1, 5000);
    repeat_work(&second, 100, 1, 5000);
}

static void has_one_loop_after_another(struct thread *thread)
{
    repeat_work(thread, 100, 1, 5000);
    repeat_work(thread, 50, 2, 8000);
}

static void detects_in_every_fifth_frame(struct thread *thread)
{
    for (int frame = 0; frame < 100; frame++) {
        if (frame % 5 == 0)
            work(thread, 2, 30000);
        work(thread, 1, 5000);
    }
}

static void classifies_in_most_frames(struct thread *thread)
{
    for (int frame = 0; frame < 200; frame++) {
        work(thread, 1, 4000);
        if (g_rand_double(thread->random) < 0.88)
            work(thread, 2, 9000);
    }
}

static void sees_an_empty_scene_for_a_while(struct thread *thread)
{
    for (int frame = 0; frame < 200; frame++)
        work(thread, frame >= 80 && frame < 120 ? 2 : 1, 10000);
}

static void works_in_many_tiles(struct thread *thread)
{
    for (int frame = 0; frame < 12; frame++) {
        repeat_work(thread, 64, 1, 1200);
        pause_for(thread, 12000);
    }
}

static void sets_up_and_computes_once(struct thread *thread)
{
    repeat_work(thread, 200, 1, 100);
    work(thread, 2, 400000);
}

static void has_no_loop(struct thread *thread)
{
    for (uint64_t step = 1; step < 200; step++)
        work(thread, step, 1000);
}

#define expect(program, period_us) expect_of(#program, program, period_us)

static void expect_of(const char *name, void (*program)(struct thread *), double period_us)
{
    for (guint32 seed = 0; seed < SEEDS; seed++) {
        struct wait_loop loop = loop_of(program, seed);
        double found_us = loop.finding == LOOP_FOUND ? loop.candidates[0].period_ns / NS_PER_US : NO_FRAME;
        bool is_right = fabs(found_us - period_us) <= 0.03 * period_us;
        if (!is_right)
            print_error("%s with seed %u: finding %d, and a frame of %g us\n", name, seed, loop.finding,
                        found_us);
        assert_true(is_right);
    }
}

TEST(a_frame_is_found)
{
    expect(loads_weights_first, 1000);
    expect(waits_a_varying_number_of_times, 5060);
    expect(has_workers_that_take_turns, 5000);
    expect(has_stages_in_threads, 33000);
    expect(changes_a_kernel_on_the_way, 5000);
    expect(freezes_once, 5000);
    expect(warms_up_with_another_loop, 5000);
}

TEST(where_a_frame_may_be_one_thing_or_another_none_is_taken)
{
    expect(has_an_inner_loop, NO_FRAME);
    expect(waits_alike_twice_a_frame, NO_FRAME);
    expect(waits_alike_in_bursts, NO_FRAME);
    expect(has_two_loops, NO_FRAME);
    expect(has_two_loops_that_look_alike, NO_FRAME);
    expect(has_two_processes, NO_FRAME);
    expect(has_one_loop_after_another, NO_FRAME);
    expect(detects_in_every_fifth_frame, NO_FRAME);
    expect(classifies_in_most_frames, NO_FRAME);
    expect(sees_an_empty_scene_for_a_while, NO_FRAME);
    expect(works_in_many_tiles, NO_FRAME);
}

TEST(a_program_without_frames_gets_none)
{
    expect(sets_up_and_computes_once, NO_FRAME);
    expect(has_no_loop, NO_FRAME);
}

TEST(both_loops_are_named)
{
    struct wait_loop loop = loop_of(waits_alike_twice_a_frame, 0);
    assert_int_equal(loop.candidate_count, 2);
    assert_true(fabs(loop.candidates[1].period_ns / 33e6 - 1) < 0.03);
}

/* What the library reported of a PyTorch loop on an H100, start-up included. Sets the period by its own
 * clock. */
static struct wait_loop recorded_loop(const char *name, double *own_period_us)
{
    g_autofree char *path =
        g_build_filename(g_getenv("ROOT") ? g_getenv("ROOT") : ".", "tests/fixtures/h100-waits.csv", NULL);
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GArray) waits = g_array_new(FALSE, FALSE, sizeof(struct gpu_wait));
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) cells = g_strsplit(*line, ",", -1);
        if (g_strcmp0(cells[0], name) != 0)
            continue;
        *own_period_us = g_ascii_strtod(cells[1], NULL);
        struct gpu_wait wait = {.start_ns = g_ascii_strtoll(cells[2], NULL, 10) * NS_PER_US,
                                .end_ns = g_ascii_strtoll(cells[3], NULL, 10) * NS_PER_US,
                                .signature = g_ascii_strtoull(cells[4], NULL, 10),
                                .launch_count = (uint32_t)g_ascii_strtoull(cells[5], NULL, 10)};
        g_array_append_val(waits, wait);
    }
    assert_true(waits->len > 0);
    return wait_loop_find(&g_array_index(waits, struct gpu_wait, 0), waits->len);
}

TEST(real_loops_get_their_own_period_or_the_candidates)
{
    static const char *const plain[] = {"resnet50-graph", "vit", "hd", "camera", "decode", "detect"};
    double own_period_us = NAN;
    for (size_t i = 0; i < G_N_ELEMENTS(plain); i++) {
        struct wait_loop loop = recorded_loop(plain[i], &own_period_us);
        assert_int_equal(loop.finding, LOOP_FOUND);
        assert_true(fabs(loop.candidates[0].period_ns / NS_PER_US / own_period_us - 1) < 0.03);
    }
    struct wait_loop nested = recorded_loop("chatty", &own_period_us);
    assert_int_equal(nested.finding, LOOP_IS_ONE_OF_SEVERAL);
    assert_true(fabs(nested.candidates[1].period_ns / NS_PER_US / own_period_us - 1) < 0.1);
}

RUN_TESTS(CASE(real_loops_get_their_own_period_or_the_candidates), CASE(a_frame_is_found),
          CASE(where_a_frame_may_be_one_thing_or_another_none_is_taken),
          CASE(a_program_without_frames_gets_none), CASE(both_loops_are_named))
