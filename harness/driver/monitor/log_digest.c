#include "monitor/log_digest.h"

#include "monitor/rails.h"
#include "monitor/telemetry.h"
#include "store/course.h"
#include "util/clock.h"
#include "util/text.h"

#include <math.h>
#include <string.h>

enum {
    MOST_ROWS = 4096,
    LONGEST_LINE_BYTES = 4096,
    /* Of lines whose rails differ from their averages. A board at rest can have many in a row that do not. */
    UNEVEN_LINES_BEFORE_A_RESTART = 10
};

/* A step in time is a gap if it is this long, and so many times the one before. */
#define SHORTEST_GAP_S 10.0
#define GAP_FACTOR 3.0
/* A Jetson has no battery for its clock, so after a reboot its date can be anything. Such a gap is drawn
 * short. */
#define LONGEST_KEPT_GAP_S 3600.0
#define UNKNOWN_GAP_S 60.0

struct mean_row {
    double time_sum_s;
    guint line_count;
    bool follows_break;
    double sums[TEGRASTATS_MOST_CHANNELS];
    double highest[TEGRASTATS_MOST_CHANNELS]; /* 0 at the least */
    guint counts[TEGRASTATS_MOST_CHANNELS];
};

struct log_digest {
    char text[LONGEST_LINE_BYTES + 1];
    size_t text_length;

    struct log_summary summary;
    struct channel channels[TEGRASTATS_MOST_CHANNELS];
    double last_stamp_s;
    double last_step_s; /* the latest that was above 0 */
    double last_used_bytes;
    guint uneven_lines;

    double stride_s;
    struct mean_row rows[MOST_ROWS];
};

struct log_digest *log_digest_new(void)
{
    struct log_digest *digest = g_new0(struct log_digest, 1);
    digest->summary.channels = digest->channels;

    digest->last_stamp_s = NAN;
    digest->last_step_s = INFINITY;
    digest->stride_s = 1;
    return digest;
}

void log_digest_free(struct log_digest *digest)
{
    g_free(digest);
}

/* TEGRASTATS_MOST_CHANNELS if there is no room for it. */
static guint place_of(struct log_digest *digest, const struct channel *channel, guint likely_place)
{
    guint count = digest->summary.channel_count;
    for (guint i = 0; i < count; i++) {
        guint place = (likely_place + i) % count;
        if (text_equal(digest->channels[place].name, channel->name) &&
            text_equal(digest->channels[place].kind, channel->kind))
            return place;
    }
    if (count < TEGRASTATS_MOST_CHANNELS)
        digest->channels[digest->summary.channel_count++] =
            (struct channel){channel->kind, g_intern_string(channel->name), channel->unit};
    return count;
}

static void double_stride(struct log_digest *digest)
{
    for (size_t i = 0; i < MOST_ROWS / 2; i++) {
        struct mean_row row = digest->rows[2 * i];
        const struct mean_row *next = &digest->rows[2 * i + 1];
        row.time_sum_s += next->time_sum_s;
        row.line_count += next->line_count;
        row.follows_break |= next->follows_break;
        for (guint c = 0; c < TEGRASTATS_MOST_CHANNELS; c++) {
            row.sums[c] += next->sums[c];
            row.highest[c] = fmax(row.highest[c], next->highest[c]);
            row.counts[c] += next->counts[c];
        }
        digest->rows[i] = row;
    }
    memset(&digest->rows[MOST_ROWS / 2], 0, sizeof digest->rows / 2);
    digest->stride_s *= 2;
}

/* Without stamps, a reboot shows as averages that start again while the memory in use drops. */
static bool shows_a_reboot(struct log_digest *digest, const struct tegrastats_line *line)
{
    const struct channel *first = line->channel_count ? &line->channels[0] : NULL;
    double used_bytes = first && text_equal(first->kind, KIND_MEMORY) ? first->value : NAN;
    bool has_restarted = line->starts_afresh && digest->uneven_lines >= UNEVEN_LINES_BEFORE_A_RESTART;
    bool is_reboot = has_restarted && used_bytes < 0.9 * digest->last_used_bytes;
    digest->uneven_lines = line->starts_afresh ? 0 : digest->uneven_lines + 1;
    digest->last_used_bytes = used_bytes;
    return is_reboot;
}

/* Moves the log's own time on to the line, and returns whether a break lay between. */
static bool advance(struct log_digest *digest, const struct tegrastats_line *line)
{
    struct log_summary *summary = &digest->summary;
    double step_s = line->stamp_s - digest->last_stamp_s;
    bool is_reboot = shows_a_reboot(digest, line);
    digest->last_stamp_s = line->stamp_s;

    if (isnan(line->stamp_s))
        summary->unstamped_count++;
    if (summary->line_count++ == 0)
        return false;
    if (isnan(step_s)) {
        summary->duration_s += is_reboot ? UNKNOWN_GAP_S : ASSUMED_INTERVAL_S;
        return is_reboot;
    }
    bool has_jumped = step_s < 0 || step_s > LONGEST_KEPT_GAP_S;
    bool is_gap = has_jumped || step_s > fmax(SHORTEST_GAP_S, GAP_FACTOR * digest->last_step_s);
    summary->duration_s += has_jumped ? UNKNOWN_GAP_S : step_s;
    if (step_s > 0 && !has_jumped)
        digest->last_step_s = step_s;
    return is_gap;
}

static void take_line(struct log_digest *digest)
{
    digest->text[digest->text_length] = '\0';
    digest->text_length = 0;
    struct tegrastats_line line;
    if (!tegrastats_parse(digest->text, &line))
        return;
    bool follows_break = advance(digest, &line);
    double time_s = digest->summary.duration_s;
    while (time_s / digest->stride_s >= MOST_ROWS)
        double_stride(digest);
    struct mean_row *row = &digest->rows[(size_t)(time_s / digest->stride_s)];
    row->time_sum_s += time_s;
    row->line_count++;
    row->follows_break |= follows_break;
    for (guint c = 0; c < line.channel_count; c++) {
        guint place = place_of(digest, &line.channels[c], c);
        if (place == TEGRASTATS_MOST_CHANNELS)
            continue;
        row->sums[place] += line.channels[c].value;
        row->highest[place] = fmax(row->highest[place], line.channels[c].value);
        row->counts[place]++;
    }
}

/* tegrastats prints ASCII. Passing over all else also reads UTF-16, and the zeros that a power cut leaves. */
void log_digest_take(struct log_digest *digest, const char *bytes, size_t size_bytes)
{
    for (size_t i = 0; i < size_bytes; i++) {
        if (bytes[i] == '\n' || bytes[i] == '\r')
            take_line(digest);
        else if (g_ascii_isprint(bytes[i]) && digest->text_length < LONGEST_LINE_BYTES)
            digest->text[digest->text_length++] = bytes[i];
        else if ((bytes[i] == '\t' || bytes[i] == '\xa0') && digest->text_length < LONGEST_LINE_BYTES)
            digest->text[digest->text_length++] = ' ';
    }
}

void log_digest_end(struct log_digest *digest)
{
    take_line(digest);
}

struct log_summary log_digest_summary(const struct log_digest *digest)
{
    return digest->summary;
}

/* A struct rail for each channel, in their order; those of other kinds are in no total. */
static GPtrArray *rails_of(const struct log_digest *digest)
{
    GPtrArray *rails = g_ptr_array_new_with_free_func(g_free);
    for (guint c = 0; c < digest->summary.channel_count; c++) {
        struct rail *rail = g_new0(struct rail, 1);
        rail->name = text_equal(digest->channels[c].kind, KIND_POWER) ? digest->channels[c].name : "-";
        g_ptr_array_add(rails, rail);
    }
    rails_mark_total(rails);
    return rails;
}

char *log_digest_put(const struct log_digest *digest, const char *setting, GString *out)
{
    g_autoptr(GPtrArray) rails = rails_of(digest);
    for (const struct mean_row *row = digest->rows; row < digest->rows + MOST_ROWS; row++) {
        if (!row->line_count)
            continue;
        int64_t elapsed_ns = (int64_t)(row->time_sum_s / row->line_count * NS_PER_S);
        struct channel total = {KIND_POWER, SENSOR_TOTAL, "W", 0};
        for (guint c = 0; c < digest->summary.channel_count; c++) {
            struct channel mean = digest->channels[c];
            mean.value = row->counts[c] ? row->sums[c] / row->counts[c] : NAN;
            telemetry_put(out, setting, 1, elapsed_ns, &mean);
            if (digest->stride_s > 1 && row->counts[c] && text_equal(mean.kind, KIND_TEMPERATURE))
                telemetry_put(out, setting, 1, elapsed_ns,
                              &(struct channel){KIND_PEAK, mean.name, mean.unit, row->highest[c]});
            if (((const struct rail *)rails->pdata[c])->in_total)
                total.value += mean.value;
        }
        if (total.value > 0)
            telemetry_put(out, setting, 1, elapsed_ns, &total);
        if (row->follows_break)
            telemetry_put(out, setting, 1, elapsed_ns, &(struct channel){KIND_LOG, SENSOR_BREAK, "count", 1});
    }
    return rails_total_name(rails);
}
