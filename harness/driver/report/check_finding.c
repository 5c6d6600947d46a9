#include "report/check_finding.h"

#include "util/text.h"

#include <math.h>
#include <string.h>

enum {
    FEWEST_NAME_BYTES = 40,
    MOST_OTHER_NAMES = 3
};

enum kind {
    KIND_NO_FIGURE,
    KIND_FAULT,
    KIND_SLOWER,
    KIND_MORE_ENERGY,
    KIND_FASTER,
    KIND_LESS_ENERGY,
    KIND_COUNT
};

static const struct {
    const char *before_names;
    const char *of_one;
    const char *of_several;
} KIND_WORDS[KIND_COUNT] = {
    [KIND_NO_FIGURE] = {"no figure", "has no figure", "have no figure"},
    [KIND_FAULT] = {"gone wrong", "went wrong", "went wrong"},
    [KIND_SLOWER] = {"slower", "is slower", "are slower"},
    [KIND_MORE_ENERGY] = {"more energy", "takes more energy", "take more energy"},
    [KIND_FASTER] = {"faster", "is faster", "are faster"},
    [KIND_LESS_ENERGY] = {"less energy", "takes less energy", "take less energy"},
};

static double to_a_tenth(double percent)
{
    /* Adding zero turns -0.0 into 0.0. */
    return round(10 * percent) / 10 + 0.0;
}

double check_percent(double log_slowdown)
{
    return to_a_tenth(100 * expm1(log_slowdown));
}

bool check_is_energy(const struct series *series)
{
    return text_equal(series->unit, "J");
}

static enum kind kind_of(const struct change *change)
{
    if (change->fault != FLAG_COUNT)
        return change->fault == FLAG_NO_FIGURE ? KIND_NO_FIGURE : KIND_FAULT;
    bool is_worse = change->difference.log_slowdown > 0;
    if (check_is_energy(change->before))
        return is_worse ? KIND_MORE_ENERGY : KIND_LESS_ENERGY;
    return is_worse ? KIND_SLOWER : KIND_FASTER;
}

static char *predicate_of(const struct change *change)
{
    double log_slowdown = change->difference.log_slowdown;
    switch (kind_of(change)) {
    case KIND_SLOWER:
        return g_strdup_printf("is %.1f%% slower", check_percent(log_slowdown));
    case KIND_FASTER:
        return g_strdup_printf("is %.1f%% faster", check_percent(-log_slowdown));
    case KIND_MORE_ENERGY:
        return g_strdup_printf("is %.1f%% more", check_percent(log_slowdown));
    case KIND_LESS_ENERGY:
        return g_strdup_printf("is %.1f%% less", -check_percent(log_slowdown));
    default:
        return g_strdup(flag_meaning(change->fault)->finding);
    }
}

/* A fault of the whole program is named by its case, and any other finding by its row. */
static bool is_of_whole_program(enum flag fault)
{
    return fault != FLAG_COUNT && fault != FLAG_NO_FIGURE && fault != FLAG_ZERO_RATE;
}

static char *name_of(const struct series *series, enum flag fault)
{
    return g_strjoin(" ", series->case_name, is_of_whole_program(fault) ? NULL : series->key.metric, NULL);
}

static size_t columns_of(const char *opening, const char *name, const char *predicate)
{
    return strlen(opening) + strlen(name) + strlen(predicate) + strlen("  .");
}

char *finding_line(const char *opening, const struct series *series, enum flag fault, const char *predicate)
{
    g_autofree char *whole = name_of(series, fault);
    size_t taken = MIN(columns_of(opening, "", predicate), CHECK_COLUMNS - FEWEST_NAME_BYTES);
    g_autofree char *name = text_shorten(whole, CHECK_COLUMNS - taken);
    return g_strdup_printf("%s %s %s.", opening, name, predicate);
}

/* The rows that a program's fault fails are one finding. */
static bool repeats_a_fault(const GPtrArray *changes, guint index)
{
    const struct change *change = changes->pdata[index];
    for (guint i = 0; is_of_whole_program(change->fault) && i < index; i++) {
        const struct change *earlier = changes->pdata[i];
        if (earlier->fault == change->fault && earlier->before->key.setting == change->before->key.setting)
            return true;
    }
    return false;
}

/* Its name, with the setting or the timer if only that tells it from an earlier one. */
static char *distinct_name(const GPtrArray *changes, guint index)
{
    const struct change *change = changes->pdata[index];
    const struct series *series = change->before;
    g_autofree char *name = name_of(series, change->fault);
    for (guint i = 0; i < index; i++) {
        const struct series *earlier = ((const struct change *)changes->pdata[i])->before;
        if (earlier->case_name != series->case_name || earlier->key.metric != series->key.metric)
            continue;
        if (earlier->key.setting != series->key.setting)
            return g_strdup_printf("%s in %s", name, series->key.setting);
        return g_strdup_printf("%s by %s", name, series->key.timer);
    }
    return g_steal_pointer(&name);
}

/* With `most_names` 0 they are only counted. */
static void append_others_of_kind(GString *text, const GPtrArray *changes, enum kind kind, guint most_names)
{
    g_autoptr(GString) names = g_string_new(NULL);
    guint count = 0;
    for (guint i = 1; i < changes->len; i++) {
        if (kind_of(changes->pdata[i]) != kind || repeats_a_fault(changes, i))
            continue;
        if (count < most_names) {
            g_autofree char *name = distinct_name(changes, i);
            text_append_item(names, ", ", "%s", name);
        }
        count++;
    }
    if (!count)
        return;
    bool is_like_first = kind == kind_of(changes->pdata[0]);
    if (!most_names) {
        g_string_append_printf(text, "; %u %srow%s %s", count, is_like_first ? "more " : "",
                               text_plural(count),
                               count == 1 ? KIND_WORDS[kind].of_one : KIND_WORDS[kind].of_several);
        return;
    }
    g_string_append_printf(text, "; %s%s: %s", is_like_first ? "also " : "", KIND_WORDS[kind].before_names,
                           names->str);
    if (count > most_names)
        g_string_append_printf(text, " and %u more", count - most_names);
}

char *finding_of_changes(const char *opening, const GPtrArray *changes, const char *where)
{
    const struct change *first = changes->pdata[0];
    g_autofree char *name = name_of(first->before, first->fault);
    g_autofree char *predicate = predicate_of(first);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint most_names = MOST_OTHER_NAMES + 1; most_names-- > 0;) {
        g_string_printf(text, "%s%s", predicate, where);
        for (enum kind kind = 0; kind < KIND_COUNT; kind++)
            append_others_of_kind(text, changes, kind, most_names);
        if (columns_of(opening, name, text->str) <= CHECK_COLUMNS)
            break;
    }
    return finding_line(opening, first->before, first->fault, text->str);
}
