#include "program/frame_names.h"

#include <stdbool.h>
#include <string.h>

#define DIGITS "0123456789"

enum {
    MOST_NUMBERS = FRAME_NAME_BYTES / 2,
    /* Workers that each count their own frames repeat a number, but fewer times than this. */
    SURE_RECURRENCES = 10
};

void frame_name_mask(const char *name, number_set numbers, char masked[FRAME_NAME_BYTES])
{
    int index = 0;
    while (*name) {
        if (!g_ascii_isdigit(*name)) {
            *masked++ = *name++;
            continue;
        }
        size_t digit_count = strspn(name, DIGITS);
        if (numbers >> index & 1)
            *masked++ = '#';
        else
            masked = mempcpy(masked, name, digit_count);
        name += digit_count;
        index++;
    }
    *masked = '\0';
}

struct recurrence {
    guint name_count;
    guint late_repeats; /* events of the second half whose name was in the first half too */
};

static struct recurrence recurrence_of(const GArray *events, number_set masked_numbers)
{
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct recurrence recurrence = {0};
    for (guint i = 0; i < events->len; i++) {
        char name[FRAME_NAME_BYTES];
        frame_name_mask(g_array_index(events, struct frame_event, i).name, masked_numbers, name);
        bool is_early = i < events->len / 2;
        gpointer came_early = NULL;
        if (!g_hash_table_lookup_extended(names, name, NULL, &came_early))
            g_hash_table_insert(names, g_strdup(name), GINT_TO_POINTER(is_early));
        recurrence.late_repeats += !is_early && came_early;
    }
    recurrence.name_count = g_hash_table_size(names);
    return recurrence;
}

static bool names_recur(const GArray *events, number_set counters)
{
    struct recurrence recurrence = recurrence_of(events, counters);
    if (recurrence.name_count == 1)
        return true;
    if (recurrence.name_count > MOST_FRAME_KINDS / 2)
        return false;
    bool half_come_again = recurrence.late_repeats > events->len / 4;
    return half_come_again || events->len >= SURE_RECURRENCES * recurrence.name_count;
}

static int count_numbers(const char *name)
{
    int count = 0;
    for (const char *c = name; *c; c++)
        count += g_ascii_isdigit(*c) && !g_ascii_isdigit(c[1]);
    return count;
}

/* Of the numbers that are no counters yet, the one with the most different values. */
static number_set most_varied(const GArray *events, number_set counters, int number_count)
{
    number_set found = 0;
    guint most_values = 0;
    for (int i = 0; i < number_count; i++) {
        number_set number = UINT64_C(1) << i;
        guint values = counters & number ? 0 : recurrence_of(events, ~number).name_count;
        if (values && values >= most_values) {
            found = number;
            most_values = values;
        }
    }
    return found;
}

number_set frame_names_find_counters(const GArray *events)
{
    int number_count = MIN(count_numbers(g_array_index(events, struct frame_event, 0).name), MOST_NUMBERS);
    number_set counters = 0;
    for (int i = 0; i < number_count && !names_recur(events, counters); i++)
        counters |= most_varied(events, counters, number_count);
    return counters;
}
