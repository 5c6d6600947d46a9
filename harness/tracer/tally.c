#include "tracer/tally.h"

#include <stdlib.h>
#include <string.h>

enum {
    SLOT_COUNT = 4 * TRACE_MOST_ENTRIES,
    /* Records come out of order, so this many busy stretches stay open for later ones to overlap. */
    OPEN_SPANS = 4096
};

struct span {
    uint64_t start_ns;
    uint64_t end_ns;
};

static uint16_t slots[SLOT_COUNT]; /* an entry's index plus 1 */
static size_t names_used;
static struct span spans[2 * OPEN_SPANS];
static size_t span_count;
static uint64_t closed_ns;

static struct trace_entry *entry_for(struct trace_file *file, const char *name)
{
    size_t length = 0;
    uint32_t hash = 2166136261U;
    for (; name[length]; length++)
        hash = (hash ^ (unsigned char)name[length]) * 16777619U;
    size_t slot = hash % SLOT_COUNT;
    for (; slots[slot]; slot = (slot + 1) % SLOT_COUNT)
        if (strcmp(file->names + file->entries[slots[slot] - 1].name_at, name) == 0)
            return &file->entries[slots[slot] - 1];
    if (file->entry_count == TRACE_MOST_ENTRIES || names_used + length >= TRACE_NAME_BYTES)
        return NULL;
    struct trace_entry *entry = &file->entries[file->entry_count];
    memcpy(file->names + names_used, name, length + 1);
    *entry = (struct trace_entry){.name_at = names_used};
    names_used += length + 1;
    slots[slot] = (uint16_t)++file->entry_count;
    return entry;
}

static int earliest_first(const void *a, const void *b)
{
    uint64_t x = ((const struct span *)a)->start_ns;
    uint64_t y = ((const struct span *)b)->start_ns;
    return (x > y) - (x < y);
}

void tally_settle(struct trace_file *file)
{
    qsort(spans, span_count, sizeof *spans, earliest_first);
    size_t merged = 0;
    for (size_t i = 0; i < span_count; i++) {
        if (!merged || spans[i].start_ns > spans[merged - 1].end_ns)
            spans[merged++] = spans[i];
        else if (spans[i].end_ns > spans[merged - 1].end_ns)
            spans[merged - 1].end_ns = spans[i].end_ns;
    }
    size_t closing = merged > OPEN_SPANS ? merged - OPEN_SPANS : 0;
    uint64_t open_ns = 0;
    for (size_t i = 0; i < merged; i++)
        *(i < closing ? &closed_ns : &open_ns) += spans[i].end_ns - spans[i].start_ns;
    span_count = merged - closing;
    memmove(spans, spans + closing, span_count * sizeof *spans);
    file->busy_ns = closed_ns + open_ns;
}

const struct trace_entry *tally_add(struct trace_file *file, const char *name, uint64_t start_ns,
                                    uint64_t end_ns, bool is_pending)
{
    struct trace_entry *entry = start_ns && end_ns >= start_ns ? entry_for(file, name) : NULL;
    if (!entry) {
        file->dropped++;
        return NULL;
    }
    uint64_t duration_ns = end_ns - start_ns;
    trace_sums_add(is_pending ? &entry->pending : &entry->sums,
                   &(struct trace_sums){1, duration_ns, duration_ns, duration_ns});
    spans[span_count++] = (struct span){start_ns, end_ns};
    if (span_count == sizeof spans / sizeof *spans)
        tally_settle(file);
    return entry;
}

void tally_commit(struct trace_file *file)
{
    for (uint64_t i = 0; i < file->entry_count; i++) {
        trace_sums_add(&file->entries[i].sums, &file->entries[i].pending);
        file->entries[i].pending = (struct trace_sums){0};
    }
}
