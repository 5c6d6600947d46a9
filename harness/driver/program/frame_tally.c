#include "program/frame_tally.h"

#include "program/frame_names.h"
#include "util/text.h"

#include <string.h>

enum {
    /* Enough for each of 32 cameras to come 32 times. */
    DECIDING_EVENTS = 1024,
    LATEST_FRAMES = 4096
};

/* Names that differ only in their numbers. */
struct family {
    char *name;
    GArray *waiting; /* struct frame_event, until it is known which numbers are counters; then NULL */
    number_set counters;
};

static void family_free(gpointer data)
{
    struct family *family = data;
    g_free(family->name);
    g_clear_pointer(&family->waiting, g_array_unref);
    g_free(family);
}

static void kind_free(gpointer data)
{
    struct frame_kind *kind = data;
    g_free(kind->name);
    cadence_clear(&kind->cadence);
    histogram_clear(&kind->times);
    g_array_unref(kind->latest);
    speed_course_unref(kind->course);
    g_free(kind);
}

struct frame_tally *frame_tally_new(const char *pattern, int64_t deadline_ns)
{
    struct frame_tally *tally = g_new(struct frame_tally, 1);
    *tally = (struct frame_tally){
        .deadline_ns = deadline_ns,
        .takes_any_range = text_equal(pattern, "*") || (pattern && g_str_has_suffix(pattern, ":*")),
        .window_start_ns = FRAME_NEVER,
        .window_end_ns = FRAME_NEVER,
        .kinds = g_ptr_array_new_with_free_func(kind_free),
        .families = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, family_free),
        .kinds_by_name = g_hash_table_new(g_str_hash, g_str_equal)};
    return tally;
}

void frame_tally_set_window(struct frame_tally *tally, int64_t start_ns, int64_t end_ns)
{
    tally->window_start_ns = start_ns;
    tally->window_end_ns = end_ns;
}

void frame_tally_free(struct frame_tally *tally)
{
    g_hash_table_unref(tally->kinds_by_name);
    g_hash_table_unref(tally->families);
    g_ptr_array_unref(tally->kinds);
    g_free(tally);
}

static void note_overlap(struct frame_kind *kind, const struct frame_event *event)
{
    const struct frame_event *previous = &kind->previous;
    if (previous->thread_id == event->thread_id && event->start_ns < previous->end_ns) {
        if (event->start_ns <= previous->start_ns)
            kind->enclosing_count++;
        else
            kind->overlapping_count++;
    }
    kind->previous.start_ns = event->start_ns;
    kind->previous.end_ns = event->end_ns;
    kind->previous.thread_id = event->thread_id;
}

static void keep_span(struct frame_kind *kind, const struct frame_event *event)
{
    struct frame_span span = {event->start_ns, event->end_ns, event->thread_id};
    if (kind->latest->len < LATEST_FRAMES)
        g_array_append_val(kind->latest, span);
    else
        g_array_index(kind->latest, struct frame_span, kind->times.count % LATEST_FRAMES) = span;
}

static void count_frame(const struct frame_tally *tally, struct frame_kind *kind,
                        const struct frame_event *event)
{
    int64_t time_ns = MAX(event->end_ns - event->start_ns, 1);
    if (!kind->first_frame_ns)
        kind->first_frame_ns = time_ns;
    kind->early_count += event->end_ns < tally->window_start_ns;
    if (event->end_ns < tally->window_start_ns || event->end_ns > tally->window_end_ns)
        return;
    note_overlap(kind, event);
    cadence_add(&kind->cadence, event->end_ns);
    if (kind->cadence.count == 1 || event->is_first)
        return;
    kind->first_end_ns = kind->times.count ? MIN(kind->first_end_ns, event->end_ns) : event->end_ns;
    kind->last_end_ns = MAX(kind->last_end_ns, event->end_ns);
    if (tally->deadline_ns && time_ns > tally->deadline_ns)
        kind->missed++;
    keep_span(kind, event);
    speed_course_add(kind->course, event->end_ns, 1, (double)time_ns);
    histogram_add(&kind->times, time_ns);
}

static void add_to_kind(struct frame_tally *tally, const struct family *family,
                        const struct frame_event *event)
{
    char name[FRAME_NAME_BYTES];
    frame_name_mask(event->name, family->counters, name);
    struct frame_kind *kind = g_hash_table_lookup(tally->kinds_by_name, name);
    if (!kind && tally->kinds->len == MOST_FRAME_KINDS) {
        tally->has_too_many_kinds = true;
        return;
    }
    if (!kind) {
        kind = g_new0(struct frame_kind, 1);
        kind->name = g_strdup(name);
        kind->family = family->name;
        kind->course = speed_course_new();
        kind->latest = g_array_new(FALSE, FALSE, sizeof(struct frame_span));
        g_ptr_array_add(tally->kinds, kind);
        g_hash_table_insert(tally->kinds_by_name, kind->name, kind);
    }
    tally->last_kind = kind;
    count_frame(tally, kind, event);
}

static void decide(struct frame_tally *tally, struct family *family)
{
    g_autoptr(GArray) waiting = g_steal_pointer(&family->waiting);
    family->counters = frame_names_find_counters(waiting);
    for (guint i = 0; i < waiting->len; i++)
        add_to_kind(tally, family, &g_array_index(waiting, struct frame_event, i));
}

/* NULL if there are too many. */
static struct family *family_of(struct frame_tally *tally, const char *frame_name)
{
    char name[FRAME_NAME_BYTES];
    frame_name_mask(frame_name, ALL_NUMBERS, name);
    struct family *family = g_hash_table_lookup(tally->families, name);
    if (family || g_hash_table_size(tally->families) == MOST_FRAME_KINDS)
        return family;
    family = g_new(struct family, 1);
    *family = (struct family){g_strdup(name), g_array_new(FALSE, FALSE, sizeof(struct frame_event))};
    g_hash_table_insert(tally->families, family->name, family);
    return family;
}

void frame_tally_add(struct frame_tally *tally, const struct frame_event *event)
{
    tally->latest_end_ns = MAX(tally->latest_end_ns, event->end_ns);
    /* The usual case, which must keep up with millions of frames a second. */
    if (tally->last_kind && strcmp(tally->last_kind->name, event->name) == 0) {
        count_frame(tally, tally->last_kind, event);
        return;
    }
    struct family *family = family_of(tally, event->name);
    if (!family) {
        tally->has_too_many_kinds = true;
    } else if (!family->waiting) {
        add_to_kind(tally, family, event);
    } else {
        g_array_append_vals(family->waiting, event, 1);
        if (family->waiting->len == DECIDING_EVENTS)
            decide(tally, family);
    }
}

void frame_tally_add_end(struct frame_tally *tally, const char *name, int64_t *previous_end_ns,
                         int64_t end_ns)
{
    tally->has_periods = true;
    struct frame_event period = {.start_ns = *previous_end_ns, .end_ns = MAX(end_ns, *previous_end_ns)};
    g_strlcpy(period.name, name, sizeof period.name);
    if (period.start_ns)
        frame_tally_add(tally, &period);
    *previous_end_ns = period.end_ns;
}

static int by_name(gconstpointer a, gconstpointer b)
{
    const struct frame_kind *x = *(const struct frame_kind *const *)a;
    const struct frame_kind *y = *(const struct frame_kind *const *)b;
    return strverscmp(x->name, y->name);
}

void frame_tally_settle(struct frame_tally *tally)
{
    GHashTableIter iterator;
    gpointer family;
    g_hash_table_iter_init(&iterator, tally->families);
    while (g_hash_table_iter_next(&iterator, NULL, &family))
        if (((struct family *)family)->waiting)
            decide(tally, family);
    g_ptr_array_sort(tally->kinds, by_name);
}
