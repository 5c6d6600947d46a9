#include "publish/baseline.h"

#include "analysis/assessment.h"
#include "files/date.h"
#include "files/ini.h"
#include "files/textfile.h"
#include "plan/config.h"
#include "plan/config_key.h"
#include "publish/scrub.h"
#include "store/row_reader.h"
#include "store/side_file.h"
#include "store/store.h"
#include "util/bounds.h"
#include "util/error.h"
#include "util/text.h"
#include "view/view.h"

#include <math.h>
#include <string.h>

#define CHECKSUMS "SHA256SUMS"

enum {
    KEPT_SAMPLE_ROWS = 1000,
    KEPT_READINGS = 150
};

static const char *const STORED_FILES[] = {"run.csv",     "repeats.csv",   "settings.csv",
                                           "samples.csv", "telemetry.csv", "config.ini"};

bool baseline_check_fit(const struct run *run, GError **error)
{
    const char *state = facts_get(run->facts, FACT_STATE);
    if (facts_is_yes(run->facts, FACT_SYSROOT))
        return fail(error, EXIT_BAD_INPUT,
                    "%s was made with --sysroot, so its board is not real; measure without it", run->path);
    if (text_equal(facts_get(run->facts, FACT_GPU_RUNTIME), "test-double"))
        return fail(error, EXIT_BAD_INPUT, "%s comes from a test double; measure with build/jetmark",
                    run->path);
    if (!text_equal_nocase(state, "complete"))
        return fail(error, EXIT_BAD_INPUT,
                    "%s is unfinished (its state is '%s'); finish it with 'jetmark run --resume'", run->path,
                    state);
    return run_count(run, STATUS_OK) ||
           fail(error, EXIT_BAD_INPUT, "%s has no figures; measure it again", run->path);
}

char *baseline_name(const struct run *run)
{
    int64_t started_s;
    g_autoptr(GDateTime) date = date_parse(facts_get(run->facts, FACT_STARTED), &started_s, NULL)
                                    ? g_date_time_new_from_unix_utc(started_s)
                                    : g_date_time_new_now_utc();
    g_autofree char *day = g_date_time_format(date, "%Y%m%d");
    const char *l4t = facts_get(run->facts, FACT_L4T);
    g_autofree char *name =
        g_strdup_printf("%s %s%s %s", facts_get(run->facts, FACT_BOARD), *l4t ? "l4t" : "", l4t, day);
    g_autofree char *slug = text_slug(name);
    return g_ascii_strdown(slug, -1);
}

/* These must go on matching the rows, and other runs of the board. */
static bool is_kept_whole(const char *key)
{
    static const enum fact kept[] = {FACT_FORMAT, FACT_BOARD, FACT_MODULE,
                                     FACT_MODE,   FACT_MODES, FACT_SETTINGS};
    for (size_t i = 0; i < G_N_ELEMENTS(kept); i++)
        if (text_equal(key, fact_key(kept[i])))
            return true;
    return false;
}

static bool write_facts(const struct run *run, const struct scrubber *scrubber, const struct folder *folder,
                        GError **error)
{
    g_autoptr(Facts) facts = facts_new();
    for (guint i = 0; i < run->facts->by_key->keys->len; i++) {
        const char *key = run->facts->by_key->keys->pdata[i];

        bool is_key = is_kept_whole(key);
        g_autofree char *value = is_key ? g_strdup(dictionary_get(run->facts->by_key, key))
                                        : scrub(scrubber, dictionary_get(run->facts->by_key, key));
        if (!scrub_drops_key(key))
            dictionary_set(facts->by_key, key, value);
    }
    struct flags marks = {0};
    for (guint i = 0; i < run->results->len; i++) {
        flags_merge(&marks, result_disturbances(run->results->pdata[i]));
        flags_merge(&marks, workload_faults(run->results->pdata[i], NULL));
    }
    flags_remove(&marks, FLAG_FOREIGN);
    marks.foreign_words = NULL;
    facts_set(facts, FACT_MARKS, flags_text(marks));
    return store_facts(folder, facts, error);
}

/* The metrics that jetmark names itself, such as max, are nobody's secret. */
static const char *scrub_metric(const struct scrubber *scrubber, const char *metric)
{
    bool is_ours = text_has_word("max min mean total calls share rate wall power energy missed dropped busy "
                                 "thread_busy cpu peak_memory",
                                 metric);
    return is_ours ? metric : scrub_name(scrubber, metric);
}

static void scrub_key(const struct scrubber *scrubber, struct row_key *key)
{
    if (!view_of(key->benchmark)->cases_are_named_by_user)
        return;
    key->variant = scrub_name(scrubber, key->variant);
    key->metric = scrub_metric(scrubber, key->metric);
}

static struct flags scrub_flags(const struct scrubber *scrubber, struct flags flags)
{
    if (flags.foreign_words)
        flags.foreign_words = scrub_name(scrubber, flags.foreign_words);
    return flags;
}

struct row_copier {
    const struct scrubber *scrubber;
    GString *out;
};

static bool copy_row(const struct row *row, const char *path, unsigned line, void *context, GError **error)
{
    (void)path, (void)line, (void)error;
    const struct row_copier *copier = context;
    struct row copy = *row;
    g_autofree char *note = scrub(copier->scrubber, row->note);
    copy.note = note;
    copy.flags = scrub_flags(copier->scrubber, row->flags);
    scrub_key(copier->scrubber, &copy.key);
    row_put(copier->out, &copy);
    return true;
}

static bool write_repeats(const struct run *run, const struct scrubber *scrubber, const struct folder *folder,
                          GError **error)
{
    g_autoptr(GString) out = g_string_new(ROW_HEADER);
    g_autofree char *path = g_build_filename(run->path, "repeats.csv", NULL);
    return rows_read(path, copy_row, &(struct row_copier){scrubber, out}, error) &&
           folder_write(folder, "repeats.csv", out, error);
}

/* Rows that share their `group` cell are kept or dropped together; with no group, each stands alone. */
struct side_copy {
    const char *name;
    const char *header;
    const char *numeric;
    const char *group;
    guint most_groups;
};

static bool starts_group(const struct side_file *file, const struct side_copy *copy, guint row)
{
    return !copy->group || !row ||
           !text_equal(side_file_text(file, row, copy->group), side_file_text(file, row - 1, copy->group));
}

static void put_scrubbed_cell(GString *out, const struct side_file *file, guint row, const char *column,
                              const struct scrubber *scrubber)
{
    const char *text = side_file_text(file, row, column);
    if (text_has_word("variant metric", column)) {
        struct row_key key =
            row_key_make("", side_file_text(file, row, "benchmark"), side_file_text(file, row, "variant"), 0,
                         side_file_text(file, row, "metric"), "");
        scrub_key(scrubber, &key);
        csv_put_text(out, text_equal(column, "variant") ? key.variant : key.metric);
        return;
    }
    g_autofree char *scrubbed = text_has_word("note flags sensor", column) ? scrub(scrubber, text) : NULL;
    csv_put_text(out, scrubbed ? scrubbed : text);
}

static bool write_side_file(const struct run *run, const struct side_copy *copy,
                            const struct scrubber *scrubber, const struct folder *folder, GError **error)
{
    g_auto(GStrv) columns = text_split(copy->header, ",\n");
    g_auto(GStrv) numeric = text_split(copy->numeric, " ");
    g_autoptr(SideFile) file = side_file_load(run->path, copy->name, (const char *[]){"setting", NULL},
                                              (const char *const *)numeric);
    if (!file)
        return true;
    guint groups = 0;
    for (guint row = 0; row < file->csv->row_count; row++)
        groups += starts_group(file, copy, row);
    guint stride = groups / copy->most_groups + 1;
    g_autoptr(GString) out = g_string_new(copy->header);
    for (guint row = 0, group = 0; row < file->csv->row_count; row++) {
        group += starts_group(file, copy, row);
        if ((group - 1) % stride)
            continue;
        for (char **column = columns; *column; column++) {
            if (text_has_word(copy->numeric, *column))
                csv_put_number(out, side_file_number(file, row, *column));
            else
                put_scrubbed_cell(out, file, row, *column, scrubber);
        }
        csv_end_row(out);
    }
    return folder_write(folder, copy->name, out, error);
}

static char *scrub_metric_rule(const struct scrubber *scrubber, const char *rule)
{
    g_autofree char *name = g_strstrip(g_strndup(rule, strcspn(rule, ":")));
    g_autofree char *rest = scrub_pattern(scrubber, rule + strcspn(rule, "="), ".*?");

    int unit_bytes = (int)(strcspn(rule, "=") - strcspn(rule, ":"));
    return g_strdup_printf("%s%.*s%s", scrub_metric(scrubber, name), unit_bytes, rule + strcspn(rule, ":"),
                           rest);
}

/* The value as it is to stand in the copy. */
static char *scrub_entry(const struct scrubber *scrubber, const char *section, const struct ini_entry *entry)
{
    if (text_equal(section, "check"))
        return scrub_pattern(scrubber, entry->value, "*");
    if (!text_equal(section, "program"))
        return g_strdup(entry->value);
    g_autofree char *value = NULL;
    if (g_str_has_prefix(entry->key, "metric"))
        value = scrub_metric_rule(scrubber, entry->value);
    else if (text_equal(entry->key, "name"))
        value = g_strdup(scrub_name(scrubber, entry->value));
    else if (text_has_word("frame stages", entry->key))
        value = scrub_pattern(scrubber, entry->value, "*");
    else
        value = scrub_pattern(scrubber, entry->value, ".*?");
    return config_quote(value);
}

/* Comments are left behind. */
static bool write_config(const struct run *run, const struct scrubber *scrubber, const struct folder *folder,
                         GError **error)
{
    g_autofree char *path = g_build_filename(run->path, "config.ini", NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    g_autofree char *text = textfile_read(path, LIMIT_CONFIG_BYTES, error);
    g_autoptr(Config) valid = text ? config_parse(path, text, error) : NULL;
    g_autoptr(GPtrArray) sections = valid ? ini_parse(path, text, error) : NULL;
    if (!sections)
        return false;
    g_autoptr(GString) out =
        g_string_new("# Measure the same on your board with: jetmark run --like THIS_FOLDER\n");
    for (guint s = 0; s < sections->len; s++) {
        const struct ini_section *section = sections->pdata[s];
        g_string_append_printf(out, "\n[%s]\n", section->name);
        for (guint i = 0; i < section->entries->len; i++) {
            const struct ini_entry *entry = section->entries->pdata[i];
            g_autofree char *value = scrub_entry(scrubber, section->name, entry);
            g_string_append_printf(out, "%s = %s\n", entry->key, value);
        }
    }
    g_autoptr(Config) still_valid = config_parse(path, out->str, NULL);
    if (!still_valid)
        return fail(
            error, EXIT_BAD_INPUT,
            "%s has a private name in a pattern that cannot do without it; take the name out of that file",
            path);
    return folder_write(folder, "config.ini", out, error);
}

static GString *checksums_of(const char *path)
{
    GString *sums = g_string_new(NULL);
    g_autoptr(Folder) folder = folder_open(path, FOLDER_EXISTING, NULL);
    for (size_t i = 0; folder && i < G_N_ELEMENTS(STORED_FILES); i++) {
        g_autoptr(GString) content = folder_read(folder, STORED_FILES[i], LIMIT_CSV_BYTES, NULL);
        g_autofree char *sum =
            content ? g_compute_checksum_for_string(G_CHECKSUM_SHA256, content->str, (gssize)content->len)
                    : NULL;
        if (sum)
            g_string_append_printf(sums, "%s  %s\n", sum, STORED_FILES[i]);
    }
    return sums;
}

bool baseline_write(const struct run *run, const struct folder *folder, GError **error)
{
    static const struct side_copy sides[] = {
        {"settings.csv", SETTINGS_HEADER,
         "gpu_hz emc_hz cpu_hz idle_w requested_mode_id requested_gpu_hz requested_emc_hz requested_cpu_hz "
         "temperature_c "
         "cpu_cores gpu_multiprocessors peak_gb_per_s dla_hz over_current_per_s",
         NULL, G_MAXUINT},
        {"samples.csv", SAMPLES_HEADER, "bytes repeat index value", NULL, KEPT_SAMPLE_ROWS},
        {"telemetry.csv", TELEMETRY_HEADER, "repeat time_s value", "time_s", KEPT_READINGS},
    };
    g_autoptr(Scrubber) scrubber = scrubber_new(run->path, run->facts);
    bool ok = write_config(run, scrubber, folder, error) && write_repeats(run, scrubber, folder, error);
    for (size_t i = 0; ok && i < G_N_ELEMENTS(sides); i++)
        ok = write_side_file(run, &sides[i], scrubber, folder, error);
    if (!ok || !write_facts(run, scrubber, folder, error))
        return false;
    g_autoptr(GString) sums = checksums_of(folder->path);
    return folder_write(folder, CHECKSUMS, sums, error);
}

bool baseline_is_intact(const char *path)
{
    g_autofree char *file = g_build_filename(path, CHECKSUMS, NULL);
    g_autofree char *published = textfile_read(file, LIMIT_CONFIG_BYTES, NULL);
    g_autoptr(GString) now = checksums_of(path);
    return text_equal(published, now->str);
}
