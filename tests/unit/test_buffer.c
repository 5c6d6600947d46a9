/* Which buffers a case gets, and what is allocated for them. */
#include "support.h"

#include "measure/buffer.h"

static int allocation_count;
static uint64_t allocated_bytes;

static bool count_allocation(struct trial *trial, struct buffer *buffer)
{
    (void)trial;
    allocation_count++;
    allocated_bytes += buffer->bytes;
    return true;
}

static void release_nothing(struct buffer *buffer)
{
    (void)buffer;
}

static const struct memory_kind PINNED = {
    .name = "pinned", .allocate = count_allocation, .release = release_nothing, .is_pinned = true};
static const struct memory_kind CHEAP = {
    .name = "cheap", .allocate = count_allocation, .release = release_nothing};

/* As the cases of one variant would, each leaving a pattern behind. */
static void climb_ladder(const struct memory_kind *kind, uint64_t budget_bytes)
{
    static const uint64_t sizes_bytes[] = {64 * MIB, 16 * MIB, 256 * MIB, 100 * MIB + 1};
    allocation_count = 0;
    allocated_bytes = 0;
    buffer_set_budget(budget_bytes);
    for (size_t i = 0; i < G_N_ELEMENTS(sizes_bytes); i++) {
        struct trial trial = {.bytes = sizes_bytes[i], .largest_bytes = 256 * MIB};
        struct buffer *buffer = buffer_take_as_left(&trial, kind, trial.bytes);
        assert_int_equal(buffer->bytes, trial.bytes);
        assert_int_equal(buffer->pattern_seed, 0);
        buffer->pattern_seed = 1;
        buffer_give_back_all();
    }
    buffer_free_kept();
}

TEST(one_pinned_buffer_serves_all_of_a_variants_large_sizes)
{
    climb_ladder(&PINNED, 4096 * MIB);
    assert_int_equal(allocation_count, 2);
    assert_int_equal(allocated_bytes, 272 * MIB);
}

TEST(with_a_tight_budget_no_buffer_is_larger_than_its_case_needs)
{
    climb_ladder(&PINNED, 1024 * MIB);
    assert_int_equal(allocated_bytes, 436 * MIB + 1);
}

TEST(memory_that_is_cheap_to_get_is_allocated_for_each_size)
{
    climb_ladder(&CHEAP, 4096 * MIB);
    assert_int_equal(allocated_bytes, 436 * MIB + 1);
}

RUN_TESTS(CASE(one_pinned_buffer_serves_all_of_a_variants_large_sizes),
          CASE(with_a_tight_budget_no_buffer_is_larger_than_its_case_needs),
          CASE(memory_that_is_cheap_to_get_is_allocated_for_each_size))
