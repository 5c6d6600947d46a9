/* Properties of the readers. */
#include "support.h"

#include "../fuzz/files.h"
#include "../fuzz/program.h"
#include "util/folder.h"
#include "util/text.h"

static char *random_text(GRand *random)
{
    static const char *const pieces[] = {",",  ";",  "\"", "'", "=", "-", "@", " ",
                                         "\t", "\n", "é",  "1", "a", "|", "#"};
    GString *text = g_string_new(NULL);
    for (int i = g_rand_int_range(random, 0, 9); i > 0; i--)
        g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
    return g_string_free(text, FALSE);
}

static bool keep_row(const struct row *row, const char *path, unsigned line, void *kept, GError **error)
{
    *(struct row *)kept = *row;
    return true;
}

TEST(any_row_survives_the_round_trip)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    /* Past 2048 interned strings GLib leaks its old table on purpose, which LeakSanitizer would report. */
    for (int trial = 0; trial < 1500; trial++) {
        g_autofree char *note = random_text(random);
        g_autofree char *line = text_one_line(note);
        struct row row = row_make(
            row_key_make("MAXN/max", "b", "v", UINT64_C(1) << g_rand_int_range(random, 12, 33), "m", "host"),
            "W", trial % 1000);
        row.median = exp(g_rand_double_range(random, -25, 25)) * (g_rand_boolean(random) ? 1 : -1);
        row.note = note;
        GString *text = g_string_new(ROW_HEADER);
        row_put(text, &row);
        struct row read = {0};
        assert_true(rows_parse("t", g_string_free(text, FALSE), keep_row, &read, NULL));
        assert_true(row_key_equal(&row.key, &read.key));
        assert_int_equal(read.repeat, row.repeat);
        assert_near(read.median / row.median, 1.0, 1e-6);
        assert_string_equal(read.note, line);
    }
}

TEST(dates_as_spreadsheets_spell_them)
{
    static const char *const same[] = {"2026-12-25T14:30:00Z",      "2026-12-25 14:30",
                                       "2026/12/25 15:30:00+01:00", "25.12.2026 14:30",
                                       "12/25/2026 2:30 PM",        "25/12/26 14:30:00",
                                       "25 Dec 2026 14:30",         "December 25, 2026 2:30:00 pm UTC"};
    static const char *const refused[] = {"3/4/2026", "2026-02-30", "2026-12-25 25:00", "46381.6", "soon"};
    int64_t time_s;
    for (size_t i = 0; i < G_N_ELEMENTS(same); i++) {
        assert_true(date_parse(same[i], &time_s, NULL));
        assert_int_equal(time_s, 1798209000);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++)
        assert_false(date_parse(refused[i], &time_s, NULL));
}

TEST(what_fuzzing_has_kept)
{
    g_autofree char *folder =
        g_build_filename(g_getenv("ROOT") ? g_getenv("ROOT") : ".", "tests/fuzz/kept", NULL);
    g_autoptr(GPtrArray) names = folder_list(folder);
    assert_true(names->len > 0);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        g_autofree char *data = NULL;
        gsize size_bytes;
        assert_true(g_file_get_contents(path, &data, &size_bytes, NULL));
        feed_files((const uint8_t *)data, size_bytes);
        feed_program((const uint8_t *)data, size_bytes);
    }
}

RUN_TESTS(CASE(any_row_survives_the_round_trip), CASE(dates_as_spreadsheets_spell_them),
          CASE(what_fuzzing_has_kept))
