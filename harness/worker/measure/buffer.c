#include "measure/buffer.h"

#include "measure/chore.h"
#include "measure/topology.h"

#include <glib.h>
#include <stdlib.h>
#include <unistd.h>

/* The driver carves smaller buffers from shared blocks, so that one which is kept makes the next one cheap.
 */
#define OWN_BLOCK_BYTES (4 * MIB)

/* With this many in the budget, buffers that are larger than a case needs cannot crowd out its others. */
#define OVERSIZED_BUFFERS_IN_BUDGET 16

static GQueue held = G_QUEUE_INIT;
static GQueue kept = G_QUEUE_INIT; /* least recently used first */
static uint64_t budget_bytes;

static uint64_t page_bytes(void)
{
    return (uint64_t)sysconf(_SC_PAGESIZE);
}

static void touch_pages(uint64_t start, uint64_t end, void *memory)
{
    for (uint64_t page = start, step_bytes = page_bytes(); page < end; page++)
        ((volatile char *)memory)[page * step_bytes] = 0;
}

static bool pageable_allocate(struct trial *trial, struct buffer *buffer)
{
    /* Whole pages, since pinning or moving the last one must not take other data along. */
    uint64_t page_count = (buffer->bytes + page_bytes() - 1) / page_bytes();
    int status = posix_memalign(&buffer->host, page_bytes(), page_count * page_bytes());
    if (status != 0)
        return trial_fail(trial, "cannot allocate %s: %s; close other programs or drop this size",
                          size_text(buffer->bytes).text, g_strerror(status));
    /* A page goes to the memory nearest the core that touches it first. */
    if (buffer->map_at_once)
        chore_divide(page_count, buffer->bytes >= LARGE_BUFFER_BYTES && topology_has_one_memory(),
                     touch_pages, buffer->host);
    return true;
}

static void pageable_release(struct buffer *buffer)
{
    free(buffer->host);
}

const struct memory_kind MEMORY_PAGEABLE = {
    .name = "pageable", .allocate = pageable_allocate, .release = pageable_release};

void buffer_set_budget(uint64_t bytes)
{
    budget_bytes = bytes;
}

/* Of one kind, or of all if it is NULL. */
static uint64_t total_bytes(const GQueue *queue, const struct memory_kind *kind)
{
    uint64_t total = 0;
    for (const GList *link = queue->head; link; link = link->next) {
        const struct buffer *buffer = link->data;
        if (!kind || buffer->kind == kind)
            total += buffer->allocated_bytes;
    }
    return total;
}

static void release(struct buffer *buffer)
{
    buffer->kind->release(buffer);
    g_free(buffer);
}

void buffer_free_kept(void)
{
    while (kept.length)
        release(g_queue_pop_head(&kept));
}

static bool fits(struct trial *trial, const struct memory_kind *kind, uint64_t bytes)
{
    if (kind->limit_bytes && total_bytes(&held, kind) + bytes > kind->limit_bytes)
        return trial_skip(trial, "needs more than the %s of %s memory that jetmark allows itself",
                          size_text(kind->limit_bytes).text, kind->name);
    if (total_bytes(&held, NULL) + bytes > budget_bytes)
        return trial_skip(trial, "needs more than the memory budget of %s",
                          size_text(budget_bytes / MIB * MIB).text);
    return true;
}

static void keep_within_budget(uint64_t further_bytes)
{
    while (kept.length && total_bytes(&held, NULL) + total_bytes(&kept, NULL) + further_bytes > budget_bytes)
        release(g_queue_pop_head(&kept));
}

bool buffer_make_room(struct trial *trial, const struct memory_kind *kind, uint64_t bytes)
{
    for (guint left = kept.length; left; left--) {
        struct buffer *buffer = g_queue_pop_head(&kept);
        if (buffer->allocated_bytes < OWN_BLOCK_BYTES)
            release(buffer);
        else
            g_queue_push_tail(&kept, buffer);
    }
    keep_within_budget(bytes);
    return fits(trial, kind, bytes);
}

/* The budget is a quarter of the free memory unless it is given, so this leaves the last quarter. */
bool buffer_room_for_library(struct trial *trial, const char *name, uint64_t bytes)
{
    return bytes <= 2 * budget_bytes ||
           trial_skip(trial,
                      "%s takes up to %s to load, over twice the memory budget of %s; close other programs, "
                      "or set memory_budget",
                      name, size_text(bytes).text, size_text(budget_bytes / MIB * MIB).text);
}

static struct buffer *reuse(const struct memory_kind *kind, uint64_t bytes)
{
    for (GList *link = kept.tail; link; link = link->prev) {
        struct buffer *buffer = link->data;
        if (buffer->kind == kind && buffer->allocated_bytes == bytes) {
            g_queue_delete_link(&kept, link);
            return buffer;
        }
    }
    return NULL;
}

static struct buffer *allocate(struct trial *trial, const struct memory_kind *kind, uint64_t bytes)
{
    keep_within_budget(bytes);
    struct buffer fresh = {.kind = kind, .bytes = bytes, .allocated_bytes = bytes, .map_at_once = true};
    struct trial first_try = *trial;
    if (!kind->allocate(&first_try, &fresh)) {
        /* What is kept may be what stood in the way. */
        if (first_try.outcome == OUTCOME_FAILED)
            buffer_free_kept();
        if (!kind->allocate(trial, &fresh))
            return NULL;
    }
    struct buffer *buffer = g_new(struct buffer, 1);
    *buffer = fresh;
    return buffer;
}

/*
 * The start of the buffer for the variant's largest size will do for the others. It must then be written
 * afresh, which would leave a small source in the CPU's cache.
 */
static uint64_t bytes_to_allocate(const struct trial *trial, const struct memory_kind *kind, uint64_t bytes)
{
    bool can_share = kind->is_pinned && bytes == trial->bytes && bytes >= BEYOND_CACHES_BYTES;
    bool has_room = trial->largest_bytes <= budget_bytes / OVERSIZED_BUFFERS_IN_BUDGET;
    return can_share && has_room ? MAX(bytes, trial->largest_bytes) : bytes;
}

struct buffer *buffer_take_as_left(struct trial *trial, const struct memory_kind *kind, uint64_t bytes)
{
    if (!trial_ok(trial) || !fits(trial, kind, bytes))
        return NULL;
    uint64_t allocated_bytes = bytes_to_allocate(trial, kind, bytes);
    struct buffer *buffer = reuse(kind, allocated_bytes);
    if (!buffer)
        buffer = allocate(trial, kind, allocated_bytes);
    if (!buffer) {
        trial->allocation_failed = trial->outcome == OUTCOME_FAILED;
        return NULL;
    }
    if (buffer->bytes != bytes)
        buffer->pattern_seed = 0;
    buffer->bytes = bytes;
    g_queue_push_tail(&held, buffer);
    return buffer;
}

struct buffer *buffer_take(struct trial *trial, const struct memory_kind *kind, uint64_t bytes)
{
    struct buffer *buffer = buffer_take_as_left(trial, kind, bytes);
    if (buffer)
        buffer->pattern_seed = 0;
    return buffer;
}

void buffer_give_back_all(void)
{
    while (held.length) {
        struct buffer *buffer = g_queue_pop_tail(&held);
        if (buffer->kind->never_kept)
            release(buffer);
        else
            g_queue_push_tail(&kept, buffer);
    }
}
