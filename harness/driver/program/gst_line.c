#include "program/gst_line.h"

#include "util/clock.h"
#include "util/text.h"

#include <glib.h>
#include <string.h>

/* A year. Sums of times that are bounded by it do not overflow. */
#define MOST_ELAPSED_NS (NS_PER_S * 3600 * 24 * 366)

enum {
    INPUT_DIRECTION = 2
};

static const char *past_blanks_and_colours(const char *text)
{
    while (*text == ' ' || *text == '\033') {
        if (*text == '\033')
            text += strcspn(text, "m");
        if (*text)
            text++;
    }
    return text;
}

/* Returns what follows the word. */
static const char *take_word(const char *text, char word[GST_NAME_BYTES])
{
    text = past_blanks_and_colours(text);
    size_t length = strcspn(text, " \033\n");
    size_t kept_length = MIN(length, GST_NAME_BYTES - 1);
    memcpy(word, text, kept_length);
    word[kept_length] = '\0';
    return text + length;
}

/* Of "0:00:01.250000000"; 0 for any other word. */
static int64_t elapsed_ns_in(const char *word)
{
    const struct {
        char end;
        int64_t unit_ns;
    } parts[] = {{':', 3600 * NS_PER_S}, {':', 60 * NS_PER_S}, {'.', NS_PER_S}, {'\0', 1}};
    int64_t elapsed_ns = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        char *end;
        uint64_t count = g_ascii_strtoull(word, &end, 10);
        if (end == word || *end != parts[i].end || count > (uint64_t)(MOST_ELAPSED_NS / parts[i].unit_ns))
            return 0;
        elapsed_ns += (int64_t)count * parts[i].unit_ns;
        word = end + 1;
    }
    return elapsed_ns;
}

int gst_line_level(const char *word)
{
    static const char *const NAMES[] = {"NONE",  "ERROR", "WARN",  "FIXME", "INFO",
                                        "DEBUG", "LOG",   "TRACE", "8",     "MEMDUMP"};
    if (g_ascii_isdigit(word[0]))
        return g_ascii_digit_value(word[0]);
    for (int level = 0; level < (int)G_N_ELEMENTS(NAMES); level++)
        if (g_ascii_strncasecmp(word, NAMES[level], strlen(NAMES[level])) == 0)
            return level;
    return 0;
}

/* A field is written as ", name=(type)value", and `key` is all before the type. "" if there is none. */
static const char *value_of(const char *record, const char *key)
{
    const char *field = strstr(record, key);
    const char *type_end = field ? strchr(field, ')') : NULL;
    return type_end ? type_end + 1 : "";
}

/* All ones if there is none. */
static uint64_t number_of(const char *record, const char *key)
{
    const char *value = value_of(record, key);
    return g_ascii_isdigit(*value) ? g_ascii_strtoull(value, NULL, 10) : UINT64_MAX;
}

/* Names reach the terminal and the run's files, so only plain characters are kept. */
static void copy_name(const char *value, char name[GST_NAME_BYTES])
{
    size_t length = strcspn(value, ",;\\\n");
    g_strlcpy(name, value, MIN(length + 1, GST_NAME_BYTES));
    g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_.", '_');
}

static enum gst_line_kind read_buffer(const char *record, struct gst_line *line)
{
    uint64_t pushed_ns = number_of(record, ", ts=");
    /* The last field of use shows that the record is whole. */
    if (pushed_ns > (uint64_t)MOST_ELAPSED_NS || !*value_of(record, ", buffer-flags="))
        return GST_LINE_UNUSED;
    line->elapsed_ns = (int64_t)pushed_ns;
    line->thread = number_of(record, ", thread-id=");
    line->pad = (uint32_t)number_of(record, ", pad-ix=");
    line->element = (uint32_t)number_of(record, ", element-ix=");
    line->peer_pad = (uint32_t)number_of(record, ", peer-pad-ix=");
    line->peer_element = (uint32_t)number_of(record, ", peer-element-ix=");
    line->stamp_ns = number_of(record, ", buffer-pts=");
    line->duration_ns = number_of(record, ", buffer-duration=");
    return GST_LINE_BUFFER;
}

static enum gst_line_kind read_message(const char *record, struct gst_line *line)
{
    line->element = (uint32_t)number_of(record, ", element-ix=");
    const char *subject = value_of(record, ", name=");
    if (g_str_has_prefix(subject, "qos,"))
        return GST_LINE_LATE;
    /* In 1.14 an element is recorded before it gets the user's name. It tells that when it is linked. */
    const char *before_name = "\\\\\\)\\\\\\ ";
    const char *owner = g_str_has_prefix(subject, "structure-change,") ? strstr(subject, before_name) : NULL;
    if (!owner)
        return GST_LINE_UNUSED;
    copy_name(owner + strlen(before_name), line->name);
    return GST_LINE_NAME;
}

static enum gst_line_kind read_record(const char *record, struct gst_line *line)
{
    if (g_str_has_prefix(record, "buffer, thread-id="))
        return read_buffer(record, line);
    if (g_str_has_prefix(record, "new-element, ")) {
        line->element = (uint32_t)number_of(record, ", ix=");
        line->is_bin = number_of(record, ", is-bin=") == 1;
        copy_name(value_of(record, ", name="), line->name);
        copy_name(value_of(record, ", type="), line->type);
        return GST_LINE_ELEMENT;
    }
    if (g_str_has_prefix(record, "new-pad, ")) {
        line->pad = (uint32_t)number_of(record, ", ix=");
        line->element = (uint32_t)number_of(record, ", parent-ix=");
        line->is_input = number_of(record, ", pad-direction=") == INPUT_DIRECTION;
        return GST_LINE_PAD;
    }
    if (g_str_has_prefix(record, "message, "))
        return read_message(record, line);
    bool is_of_stats = g_str_has_prefix(record, "event, ") || g_str_has_prefix(record, "query, ") ||
                       g_str_has_prefix(record, "element-query, ");
    return is_of_stats ? GST_LINE_UNUSED : GST_LINE_OTHER_TRACER;
}

/* With QoS off, a sink leaves no record of what it discards, and only says so here. */
static enum gst_line_kind read_performance(const char *text)
{
    if (!strstr(text, ":gst_base_sink_is_too_late:"))
        return GST_LINE_PERFORMANCE;
    return strstr(text, "**emergency**") ? GST_LINE_SINK_RELENTS : GST_LINE_SINK_DISCARDS;
}

/* A line has its time, process, thread, level, category and place in the source, and then the message. */
struct gst_line gst_line_read(const char *text)
{
    struct gst_line line = {.kind = GST_LINE_DEBUG};
    char word[GST_NAME_BYTES];
    text = take_word(text, word);
    line.elapsed_ns = elapsed_ns_in(word);
    if (!line.elapsed_ns)
        return line;
    text = take_word(text, word);
    line.process_id = (uint32_t)g_ascii_strtoull(word, NULL, 10);
    text = take_word(text, word);
    line.thread = g_ascii_strtoull(word, NULL, 16);
    text = take_word(text, word);
    line.level = gst_line_level(word);
    text = take_word(text, word);
    if (text_equal(word, "GST_PERFORMANCE"))
        line.kind = read_performance(text);
    if (!text_equal(word, "GST_TRACER"))
        return line;
    text = take_word(text, word);
    if (text_equal(word, ":0::"))
        line.kind = read_record(past_blanks_and_colours(text), &line);
    else if (strstr(text, "new format string: new-pad,"))
        line.kind = GST_LINE_STATS_BEGIN;
    else
        line.kind = GST_LINE_ABOUT_TRACERS;
    return line;
}
