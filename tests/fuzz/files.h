/* Feeds bytes to every parser of a file or an option. It must return, whatever they are. */
#pragma once

#include "analysis/generation.h"
#include "analysis/lasting.h"
#include "analysis/run_limiters.h"
#include "analysis/standings.h"
#include "board/modes.h"
#include "board/nvpmodel.h"
#include "files/date.h"
#include "files/textfile.h"
#include "monitor/log_digest.h"
#include "plan/clock_choice.h"
#include "plan/config.h"
#include "plan/sizes.h"
#include "program/kernel_name.h"
#include "report/goal_report.h"
#include "store/finished.h"
#include "store/row_reader.h"
#include "store/run.h"
#include "util/kernel_counts.h"
#include "util/text.h"

#include <glib/gstdio.h>
#include <string.h>

static bool write_row_back(const struct row *row, const char *path, unsigned line, void *out, GError **error)
{
    (void)path, (void)line, (void)error;
    row_put(out, row);
    return true;
}

static void put_file(const char *folder, const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    FILE *file = text ? fopen(path, "w") : NULL;
    if (file)
        g_assert_true(fputs(text, file) >= 0 && fclose(file) == 0);
    else
        g_unlink(path);
}

/* As the files beside a run's rows and as its facts, which health and a goal then judge by. */
static void feed_run(const char *text)
{
    g_autofree char *path = g_dir_make_tmp("jetmark-fuzz-XXXXXX", NULL);
    g_autofree char *facts = g_strconcat("key,value\nformat,1\nboard,p3767-0005\n", text, NULL);
    const char *const files[][2] = {
        {"run.csv", g_str_has_prefix(text, "setting") ? "key,value\nformat,1\nboard,p3767-0005\n" : facts},
        {"settings.csv", text},
        {"finished.csv", text},
        {"samples.csv", text},
        {"telemetry.csv", text},
        {"repeats.csv", "setting,benchmark,variant,bytes,metric,timer,unit,repeat,status,samples,median\n"
                        "25W/max,bandwidth,copy-device,67108864,bandwidth,cupti,GB/s,1,ok,3,20\n"
                        "25W/max,program,node,,tg128,host,tokens/s,1,ok,3,20\n"
                        "25W/max,program,node,,p99,host,ns,1,ok,3,20\n"}};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        put_file(path, files[i][0], files[i][1]);
    g_autoptr(Folder) folder = folder_open(path, FOLDER_ANY, NULL);
    g_autoptr(GHashTable) finished = finished_read(folder, true, 2, NULL);
    g_autoptr(Run) run = run_load(path, NULL);
    if (run) {
        struct goal goal;
        goal_of_run(run, &goal);
        g_autoptr(Standings) standings = standings_of(run, &goal, NULL);
        g_array_unref(limiters_of(run->results->pdata[0]));
        g_array_unref(generation_signs_of_run(run));
        facts_set(run->facts, FACT_PROGRAM_SOAKED, "yes");
        lasting_free(lasting_of(run));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        put_file(path, files[i][0], NULL);
    g_rmdir(path);
}

static void feed_log(const uint8_t *data, size_t size_bytes)
{
    g_autoptr(LogDigest) digest = log_digest_new();
    log_digest_take(digest, (const char *)data, size_bytes);
    log_digest_end(digest);
    g_autoptr(GString) rows = g_string_new(NULL);
    g_free(log_digest_put(digest, "default", rows));
}

static void feed_files(const uint8_t *data, size_t size_bytes)
{
    feed_log(data, size_bytes);
    char *raw = g_malloc0(size_bytes + 1);
    memcpy(raw, data, size_bytes);
    g_autofree char *text = textfile_decode("fuzz", raw, size_bytes, NULL);
    if (!text)
        return;
    g_autoptr(GString) once = g_string_new(ROW_HEADER);
    g_autoptr(GString) twice = g_string_new(ROW_HEADER);
    /* What is accepted must be accepted again once jetmark has written it. */
    if (rows_parse("fuzz", g_strdup(text), write_row_back, once, NULL))
        g_assert_true(rows_parse("fuzz", g_strdup(once->str), write_row_back, twice, NULL));
    g_autoptr(Config) config = config_parse("fuzz", text, NULL);
    g_autoptr(GPtrArray) modes = modes_parse(text, NULL);
    g_autofree char *name = kernel_name_short(text, false);
    int64_t time_s;
    date_parse(text, &time_s, NULL);
    clock_choice_check(text, NULL);
    nvpmodel_parse_query(text);
    g_autoptr(GArray) sizes = sizes_parse(text, NULL);
    kernel_count(text, "MemAvailable");
    feed_run(text);
}
