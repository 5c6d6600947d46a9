#include "gpu/support.h"

BARE_KERNEL(do_nothing)
{
}

KERNEL(store_value, struct store_args)
{
    *args.target = args.value;
}

KERNEL(fill_pattern, struct pattern_args)
{
    for (word64 i = THREAD_INDEX; i < args.count; i += THREAD_COUNT)
        args.words[i] = pattern_word(i, args.seed);
    word64 tail_index = args.count * sizeof(word64) + THREAD_INDEX;
    if (THREAD_INDEX < args.tail_bytes)
        ((unsigned char *)args.words)[tail_index] = pattern_byte(tail_index, args.seed);
}

KERNEL(fill_numbers, struct numbers_args)
{
    for (word64 i = THREAD_INDEX; i < args.count; i += THREAD_COUNT) {
        unsigned bits = numbers_bits(args.numbers, i);
        if (args.numbers.format.bytes == 4)
            ((unsigned *)args.target)[i] = bits;
        else if (args.numbers.format.bytes == 2)
            ((unsigned short *)args.target)[i] = (unsigned short)bits;
        else
            ((unsigned char *)args.target)[i] = (unsigned char)bits;
    }
}

KERNEL(count_matches, struct pattern_args)
{
    word64 matches = 0;
    for (word64 i = THREAD_INDEX; i < args.count; i += THREAD_COUNT)
        matches += args.words[i] == pattern_word(i, args.seed);
    word64 tail_index = args.count * sizeof(word64) + THREAD_INDEX;
    if (THREAD_INDEX < args.tail_bytes)
        matches += ((const unsigned char *)args.words)[tail_index] == pattern_byte(tail_index, args.seed);
    if (matches)
        atomicAdd(args.matches, matches);
}

KERNEL(sum_pattern, struct pattern_args)
{
    word64 sum = 0;
    for (word64 i = THREAD_INDEX; i < args.count; i += THREAD_COUNT)
        sum += pattern_word(i, args.seed) + (pattern_word(i, args.seed) >> 32);
    atomicAdd(args.matches, sum);
}

KERNEL(wait_at_gate, struct gate_args)
{
    word64 start_ns = device_now_ns();
    while (*args.key != args.value) {
        if (device_now_ns() - start_ns > KERNEL_PATIENCE_NS) {
            *args.gave_up = 1;
            return;
        }
    }
}

KERNEL(read_timer, struct timing_args)
{
    args.reading[0] = device_now_ns();
}

/* Both ends lie just after a tick, since the timer may step by a whole microsecond. The counts are time-outs.
 */
KERNEL(count_cycles, struct timing_args)
{
    word64 before_ns = device_now_ns();
    word64 start_ns = before_ns;
    for (word64 pass = 0; pass < args.duration_ns && start_ns == before_ns; pass++)
        start_ns = device_now_ns();
    word64 start_cycles = device_cycles();
    word64 now_ns = start_ns;
    for (word64 pass = 0; pass < args.duration_ns && now_ns - start_ns < args.duration_ns; pass++)
        now_ns = device_now_ns();
    args.reading[1] = device_cycles() - start_cycles;
    args.reading[0] = now_ns - start_ns;
}
