/* Writes and checks patterns with the CPU. */
#include "measure/buffer.h"

#include "measure/chore.h"
#include "measure/pattern.h"

#include <glib.h>
#include <stdatomic.h>

struct pass {
    word64 *words;
    uint64_t seed;
    atomic_ullong wrong_bits;
};

uint64_t buffer_fresh_seed(void)
{
    /* Seeds start from the clock because the driver can hand back memory that an earlier process filled. */
    static uint64_t seed;
    if (!seed)
        seed = (uint64_t)clock_now_ns();
    seed += UINT64_C(1) << 40;
    return seed | 1;
}

static void fill_part(uint64_t start, uint64_t end, void *context)
{
    const struct pass *pass = context;
    word64 *words = pass->words;
    uint64_t seed = pass->seed;
    for (uint64_t i = start; i < end; i++)
        words[i] = pattern_word(i, seed);
}

static void check_part(uint64_t start, uint64_t end, void *context)
{
    struct pass *pass = context;
    uint64_t wrong_bits = 0;
    /* No early exit, so that the compiler can use vectors. */
    for (uint64_t i = start; i < end; i++)
        wrong_bits |= pass->words[i] ^ pattern_word(i, pass->seed);
    pass->wrong_bits |= wrong_bits;
}

static uint64_t whole_words_bytes(const struct buffer *buffer)
{
    return buffer->bytes - buffer->bytes % sizeof(word64);
}

void buffer_fill(struct buffer *buffer)
{
    struct pass pass = {buffer->host, buffer->pattern_seed = buffer_fresh_seed()};
    chore_divide(buffer->bytes / sizeof(word64), buffer->bytes >= BEYOND_CACHES_BYTES, fill_part, &pass);
    unsigned char *bytes = buffer->host;
    for (uint64_t i = whole_words_bytes(buffer); i < buffer->bytes; i++)
        bytes[i] = pattern_byte(i, pass.seed);
}

bool buffer_check(struct trial *trial, struct buffer *buffer, uint64_t pattern_seed)
{
    struct pass pass = {buffer->host, pattern_seed};
    bool is_large = buffer->bytes >= LARGE_BUFFER_BYTES;
    chore_divide(buffer->bytes / sizeof(word64), is_large, check_part, &pass);
    const unsigned char *bytes = buffer->host;
    for (uint64_t i = whole_words_bytes(buffer); i < buffer->bytes; i++)
        pass.wrong_bits |= bytes[i] ^ pattern_byte(i, pattern_seed);
    if (pass.wrong_bits)
        return trial_fail(trial, "wrong result: the %s buffer does not hold what was sent",
                          buffer->kind->name);
    /* What every core has just read lies in all their caches, and a copy from there can be slower. So the
     * next case writes its source afresh. */
    buffer->pattern_seed = is_large ? 0 : pattern_seed;
    return true;
}
