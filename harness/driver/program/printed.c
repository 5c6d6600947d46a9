#include "program/printed.h"

#include "program/printed_number.h"
#include "util/clock.h"
#include "util/text.h"

#include <math.h>

/* The name of a figure that gets no values, and so no row. No metric can be named so. */
#define CUDA_FAILED_MARK "CUDA failed"

enum {
    MOST_FIGURES = 200,
    MOST_VALUES = 200000,
    /* From this many times on, the first is left out as start-up. */
    MANY_TIMES = 5
};

static void printing_clear(struct printing *printing)
{
    cadence_clear(&printing->early);
    cadence_clear(&printing->cadence);
    histogram_clear(&printing->times);
    *printing = (struct printing){0};
}

static void figure_free(gpointer data)
{
    struct printed_figure *figure = data;
    g_array_unref(figure->values);
    g_free(figure->refusal);
    g_free(figure->llm);
    g_clear_pointer(&figure->course, speed_course_unref);
    printing_clear(&figure->printing);
    g_free(figure);
}

GPtrArray *printed_new(void)
{
    return g_ptr_array_new_with_free_func(figure_free);
}

struct printed_figure *printed_find(const GPtrArray *printed, const char *name)
{
    for (guint i = 0; i < printed->len; i++)
        if (text_equal(((struct printed_figure *)printed->pdata[i])->name, name))
            return printed->pdata[i];
    return NULL;
}

static bool is_time(const struct printed_figure *figure)
{
    return text_equal(figure->unit, "ns");
}

static bool is_rate(const struct printed_figure *figure)
{
    return g_str_has_suffix(figure->unit, "/s");
}

bool printed_is_speed(const struct printed_figure *figure)
{
    return is_time(figure) || is_rate(figure);
}

/* NULL if there are too many. */
static struct printed_figure *figure_named(GPtrArray *printed, const char *name, const char *unit,
                                           enum aggregate aggregate)
{
    struct printed_figure *figure = printed_find(printed, name);
    if (figure || printed->len == MOST_FIGURES)
        return figure;
    figure = g_new(struct printed_figure, 1);
    *figure = (struct printed_figure){.name = g_intern_string(name),
                                      .unit = g_intern_string(unit),
                                      .aggregate = aggregate,
                                      .values = g_array_new(FALSE, FALSE, sizeof(double))};
    g_ptr_array_add(printed, figure);
    return figure;
}

/* Reservoir sampling. */
static void keep_value(struct printed_figure *figure, double value)
{
    figure->value_count++;
    double place = g_random_double_range(0, (double)figure->value_count);
    if (figure->value_count <= MOST_VALUES)
        g_array_append_val(figure->values, value);
    else if (place < MOST_VALUES)
        g_array_index(figure->values, double, (guint)place) = value;
}

static void count_value(struct printed_figure *figure, double value)
{
    struct printing *printing = &figure->printing;
    figure->count++;
    if (is_time(figure) && value >= 1 && value < (double)INT64_MAX / 2)
        histogram_add(&printing->times, (int64_t)value);
    if (is_rate(figure) && printing->count > 2)
        moments_add(&figure->inner_rates, printing->last_rate);
    printing->last_rate = value;
    if (figure->aggregate == AGGREGATE_MEDIAN)
        keep_value(figure, value);
    else if (figure->aggregate == AGGREGATE_SUM)
        printing->aggregate += value;
    else if (figure->aggregate == AGGREGATE_LAST)
        printing->aggregate = value;
    else
        printing->aggregate = fmax(printing->aggregate, value);
}

static void take_value(struct printed_figure *figure, double value, bool may_be_start_up)
{
    struct printing *printing = &figure->printing;
    printing->count++;
    if (printing->count == 1 && figure->aggregate == AGGREGATE_MAX)
        printing->aggregate = -INFINITY;
    bool first_would_mislead = figure->aggregate == AGGREGATE_MEDIAN || figure->aggregate == AGGREGATE_MAX;
    if (printing->count == 1 && may_be_start_up && is_time(figure) && first_would_mislead) {
        printing->held_first = value;
        printing->holds_first = true;
    } else {
        count_value(figure, value);
    }
}

void printed_add(GPtrArray *printed, const char *name, struct scale stored, struct flags flags,
                 const char *text)
{
    struct printed_figure *figure = figure_named(printed, name, stored.unit, AGGREGATE_MEDIAN);
    if (!figure)
        return;
    figure->flags = flags;
    double value;
    if (printed_number_parse(text, &value) && value >= 0)
        take_value(figure, value / stored.factor, false);
    else if (!figure->refusal)
        figure->refusal = g_strdup_printf("was printed as '%.40s', which is no figure", text);
}

void printed_note_cuda_failed(GPtrArray *printed)
{
    figure_named(printed, CUDA_FAILED_MARK, "", AGGREGATE_MEDIAN);
}

bool printed_says_cuda_failed(const GPtrArray *printed)
{
    return printed_find(printed, CUDA_FAILED_MARK) != NULL;
}

static void note_moment(struct cadence *cadence, int64_t at_ns)
{
    if (!cadence->count || at_ns - cadence->last_ns >= ONE_MOMENT_NS)
        cadence_add(cadence, at_ns);
}

static bool is_called_average(const char *line, const GMatchInfo *match)
{
    static GRegex *words;
    if (!words)
        words = g_regex_new("(?<![a-z])(avg|average|mean|median)(?![a-z])",
                            G_REGEX_CASELESS | G_REGEX_OPTIMIZE, 0, NULL);
    int start;
    g_match_info_fetch_pos(match, 1, &start, NULL);
    return g_regex_match_full(words, line, start, 0, 0, NULL, NULL);
}

/* A printed rate is taken to be that of the time since the last. */
static void follow_speed(struct printed_figure *figure, double value, int64_t at_ns)
{
    if (!figure->course)
        figure->course = speed_course_new();
    double since_s = (double)(at_ns - speed_course_end_ns(figure->course)) / NS_PER_S;
    if (is_rate(figure))
        speed_course_add(figure->course, at_ns, value * since_s, NAN);
    else
        speed_course_add(figure->course, at_ns, 1, value);
}

static void take_match(struct printed_figure *figure, const struct metric_rule *rule, const GMatchInfo *match,
                       struct printed_line line)
{
    struct printing *printing = &figure->printing;
    if (line.moment == BEFORE_WINDOW) {
        note_moment(&printing->early, line.at_ns);
        return;
    }
    if (!printing->count && !printing->had_start_up_zero)
        printing->is_late = line.moment == AFTER_WINDOW;
    if (line.moment == AFTER_WINDOW && !printing->is_late)
        return;
    double value;
    g_autofree char *refusal = printed_number_at(rule, match, &value);
    if (!refusal && value < 0 && printed_is_speed(figure))
        refusal = g_strdup_printf("was printed as %g, and cannot be below 0; narrow the pattern", value);
    if (refusal) {
        text_assign(&figure->refusal, refusal);
        return;
    }
    if (is_rate(figure) && line.moment == IN_WINDOW)
        outages_add(&printing->outages, value == 0, line.at_ns, line.may_be_start_up);
    bool is_starting =
        is_rate(figure) && line.moment == IN_WINDOW ? !printing->outages.is_under_way : !printing->count;
    if (value == 0 && is_starting && line.may_be_start_up && printed_is_speed(figure)) {
        printing->had_start_up_zero = true;
        return;
    }
    take_value(figure, value / rule->stored.factor, line.may_be_start_up);
    if (line.moment == IN_WINDOW && printed_is_speed(figure))
        follow_speed(figure, value / rule->stored.factor, line.at_ns);
    /* A closing mean may follow the time of each frame. */
    if (printing->count == 2 && is_time(figure))
        figure->is_called_average = is_called_average(line.text, match);
    /* A rate of 0 is the program's own word that nothing came. */
    if (line.moment == IN_WINDOW && !(is_rate(figure) && value == 0))
        note_moment(&printing->cadence, line.at_ns);
}

void printed_match(GPtrArray *printed, const struct metric_rule *rule, struct printed_line line)
{
    g_autoptr(GMatchInfo) match = NULL;
    int place = 0;
    for (g_regex_match(rule->regex, line.text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *text = g_match_info_fetch(match, 1);
        if (text_empty(text))
            continue;
        place++;
        g_autofree char *numbered = place > 1 ? g_strdup_printf("%s.%d", rule->name, place) : NULL;
        struct printed_figure *figure =
            figure_named(printed, numbered ? numbered : rule->name, rule->stored.unit, rule->aggregate);
        if (!figure)
            return;
        take_match(figure, rule, match, line);
    }
}

static void end_execution(struct printed_figure *figure, int64_t from_ns, int64_t until_ns)
{
    struct printing *printing = &figure->printing;
    if (!printing->count && printing->had_start_up_zero)
        take_value(figure, 0, false);
    if (printing->holds_first && printing->count < MANY_TIMES)
        count_value(figure, printing->held_first);
    if (printing->count && figure->aggregate != AGGREGATE_MEDIAN)
        keep_value(figure, printing->aggregate);
    bool knows_start = printing->cadence.count > 1;
    int64_t start_ns = knows_start ? MAX(printing->cadence.first_ns, from_ns) : from_ns;
    figure->execution_count++;
    figure->printing_s += (double)(until_ns - start_ns) / NS_PER_S;
    printing_clear(printing);
}

void printed_end_execution(GPtrArray *printed, int64_t from_ns, int64_t until_ns)
{
    for (guint i = 0; i < printed->len; i++)
        end_execution(printed->pdata[i], from_ns, until_ns);
}
