#include "program/program_facts.h"

#include "protocol/names.h"
#include "util/text.h"

static const char *const WORDS[] = {"", "unopened", "idle", "opened", "worked"};
static const char *const NUMBERING_WORDS[NUMBERING_COUNT] = {
    "", "followed", "absent", "repeated", "unmatched", "out-of-order", "too-few"};

enum gpu_use gpu_use_of(const struct run *run)
{
    for (enum gpu_use use = GPU_USE_UNOPENED; use <= GPU_USE_WORKED; use++)
        if (text_equal(facts_get(run->facts, FACT_PROGRAM_GPU), WORDS[use]))
            return use;
    /* A run without the fact has only its kernels to show. */
    for (guint i = 0; i < run->series->len; i++)
        if (text_equal(((const struct series *)run->series->pdata[i])->key.benchmark, KERNEL_BENCHMARK))
            return GPU_USE_WORKED;
    return GPU_USE_UNKNOWN;
}

void gpu_use_note(struct run *run, enum gpu_use use)
{
    enum gpu_use known = gpu_use_of(run);
    facts_set(run->facts, FACT_PROGRAM_GPU, WORDS[MAX(use, known)]);
}

bool gpu_use_fell_back(enum gpu_use before, enum gpu_use after)
{
    if (after == GPU_USE_UNOPENED)
        return before >= GPU_USE_OPENED;
    return after == GPU_USE_IDLE && before == GPU_USE_WORKED;
}

static bool may_use_the_gpu(const struct run *run)
{
    enum gpu_use use = gpu_use_of(run);
    return use != GPU_USE_UNOPENED && use != GPU_USE_IDLE;
}

bool program_waits_are_unchecked(const struct run *run)
{
    return may_use_the_gpu(run) && !facts_is_yes(run->facts, FACT_FRAME_WAITS_CHECKED);
}

void program_note_waits_checked(struct run *run)
{
    facts_set(run->facts, FACT_FRAME_WAITS_CHECKED, "yes");
}

void program_note_frames(struct run *run, const struct frames *frames)
{
    if (!frames->kinds)
        return;
    facts_set(run->facts, FACT_FRAME_TIMES, frames->are_periods ? "periods" : "latencies");
    facts_set(run->facts, FACT_FRAME_ORIGIN, frames->origin);
    /* A repeat whose frames were followed must not hide why another's were not. */
    if (frames->pipeline.numbering > program_numbering(run))
        facts_set(run->facts, FACT_FRAME_NUMBERS, NUMBERING_WORDS[frames->pipeline.numbering]);
}

enum numbering program_numbering(const struct run *run)
{
    for (enum numbering numbering = NUMBERING_FOLLOWED; numbering < NUMBERING_COUNT; numbering++)
        if (text_equal(facts_get(run->facts, FACT_FRAME_NUMBERS), NUMBERING_WORDS[numbering]))
            return numbering;
    return NUMBERING_UNSOUGHT;
}

bool program_stage_waits_are_unchecked(const struct run *run)
{
    return program_numbering(run) != NUMBERING_UNSOUGHT && may_use_the_gpu(run);
}

bool program_prints_per_frame(const struct run *run, const char *metric)
{
    return text_has_word(facts_get(run->facts, FACT_PER_FRAME_METRICS), metric);
}

void program_note_per_frame(struct run *run, const char *metric)
{
    if (program_prints_per_frame(run, metric))
        return;
    g_autoptr(GString) metrics = g_string_new(facts_get(run->facts, FACT_PER_FRAME_METRICS));
    text_append_item(metrics, " ", "%s", metric);
    facts_set(run->facts, FACT_PER_FRAME_METRICS, metrics->str);
}

bool program_keeps_names_apart(const struct run *run)
{
    return facts_is_yes(run->facts, FACT_PROGRAM_NAMES_APART);
}

void program_note_names_apart(struct facts *facts)
{
    facts_set(facts, FACT_PROGRAM_NAMES_APART, "yes");
}
