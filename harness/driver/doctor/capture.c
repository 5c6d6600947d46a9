#include "doctor/capture.h"

#include "board/persistence.h"
#include "board/snapshot.h"
#include "board/sysfs.h"
#include "board/tool.h"
#include "doctor/doctor.h"
#include "doctor/stage.h"
#include "files/csv.h"
#include "monitor/sensors.h"
#include "publish/scrub.h"
#include "util/text.h"

#include <string.h>

#define NOTES "/capture/"

/* Beside the files that jetmark reads, since it may be reading the wrong ones. Reading these changes nothing.
 */
static const char *const NEIGHBOURS[] = {
    "/sys/class/devfreq/*/*_freq",
    "/sys/class/devfreq/*/*governor*",
    "/sys/class/devfreq/*/available_frequencies",
    "/sys/devices/system/cpu/[op]*[et]",
    "/sys/devices/system/cpu/cpu[0-9]*/cpufreq/[cars]*_*",
    "/sys/devices/system/cpu/cpu[0-9]*/cpuidle/state*/name",
    "/sys/kernel/nvpmodel_*/*",
    "/sys/kernel/debug/bpmp/debug/clk/emc/*rate*",
    "/sys/kernel/debug/clk/override.emc/clk_*ate",
    "/sys/class/hwmon/hwmon*/name",
    "/sys/class/hwmon/hwmon*/pwm1",
    "/proc/interrupts",
    "/sys/bus/i2c/drivers/ina3221/*/hwmon/hwmon*/[su][ap]*",
    "/sys/firmware/devicetree/base/chosen/nvidia,tegra-joint_xpu_rail",
};

/* Where nothing names a person or one board among its kind. */
static bool is_copied_whole(const char *path)
{
    return g_regex_match_simple(
               "^/(sys/|dev/|proc/(device-tree/|stat$|uptime$|interrupts$)|var/lib/nvpmodel/|"
               "\\.dockerenv$)",
               path, 0, 0) &&
           !strstr(path, "serial");
}

static void copy_files(struct stage *stage, GHashTable *recorded, bool sensor_blocked)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, recorded);
    for (gpointer path; g_hash_table_iter_next(&iterator, &path, NULL);)
        if (is_copied_whole(path) &&
            !(sensor_blocked && g_regex_match_simple("(_input|/temp|_cnt)$", path, 0, 0)))
            g_ptr_array_add(paths, path);
    text_sort(paths);
    for (guint i = 0; i < paths->len; i++)
        stage_copy(stage, paths->pdata[i]);
}

static char *scrub_lines(const struct scrubber *scrubber, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *raw = *line;
        *line = scrub(scrubber, raw);
    }
    return g_strjoinv("\n", lines);
}

static void write_scrubbed(struct stage *stage, const struct scrubber *scrubber, const char *path,
                           const char *text)
{
    g_autofree char *scrubbed = scrub_lines(scrubber, text);
    stage_write(stage, path, scrubbed, 0644);
}

static char *read_whole(const char *path)
{
    g_autofree char *real = sysfs_path(path);
    char *content = NULL;
    return g_file_get_contents(real, &content, NULL, NULL) ? content : NULL;
}

/* Owners sign their comments and name modes after themselves. The link to the file may lead to their home. */
static void copy_conf(struct stage *stage, const struct scrubber *scrubber)
{
    g_autofree char *text = read_whole(MODES_CONF);
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *raw = g_strstrip(*line);
        raw[strcspn(raw, "#")] = '\0';
        bool has_own_path = strchr(raw, '/') && !g_regex_match_simple("\\s/(sys|dev)/", raw, 0, 0);
        *line = has_own_path || strstr(raw, "POWER_MODEL") ? scrub(scrubber, raw) : g_strdup(raw);
    }
    g_autofree char *conf = g_strjoinv("\n", lines);
    if (text)
        stage_write(stage, MODES_CONF, conf, 0644);
}

static void copy_release(struct stage *stage, const struct facts *facts)
{
    g_autofree char *release = sysfs_text("/etc/nv_tegra_release");
    g_autofree char *package =
        g_strdup_printf("Package: nvidia-l4t-core\nVersion: %s\n", facts_get(facts, FACT_L4T));
    g_autofree char *first_line = release ? g_strndup(release, strcspn(release, "\n")) : NULL;
    if (release)
        stage_write(stage, "/etc/nv_tegra_release", first_line, 0644);
    else if (facts_has(facts, FACT_L4T))
        stage_write(stage, "/var/lib/dpkg/status", package, 0644);
    if (sysfs_exists("/run/.containerenv"))
        stage_write(stage, "/run/.containerenv", "", 0644);
}

/*
 * Stores the answer to a query that changes nothing, and puts in the program's place a script that gives that
 * answer and refuses all else.
 */
static void replay_tool(struct stage *stage, const struct scrubber *scrubber, const char *const *argv)
{
    g_autofree char *path = tool_find(argv[0]);
    if (!path)
        return;
    g_autoptr(ProcessResult) result = argv[1] ? tool_run(argv, NULL, NULL) : NULL;
    g_autofree char *output = result ? g_strconcat(result->output->str, result->errors->str, NULL) : NULL;
    g_autofree char *answer = g_strdup_printf("%s.txt", path);
    if (output)
        write_scrubbed(stage, scrubber, answer, output);
    stage_write(stage, path,
                "#!/bin/sh\n# Stands in for a board's program, and knows only its answer to a query.\n"
                "case $* in -q* | --show | *--query-gpu*) exec cat \"$0.txt\" ;; esac\n"
                "echo 'a capture cannot be changed' >&2\nexit 1\n",
                0755);
}

static void replay_tools(struct stage *stage, const struct scrubber *scrubber, bool has_gpu_clock)
{
    replay_tool(stage, scrubber, (const char *[]){TOOL_NVPMODEL, "-q", "--verbose", NULL});
    /* With no GPU under devfreq, even --show toggles the GPU's power gating. */
    replay_tool(stage, scrubber, (const char *[]){TOOL_JETSON_CLOCKS, has_gpu_clock ? "--show" : NULL, NULL});
    replay_tool(stage, scrubber, (const char *[]){TOOL_NVIDIA_SMI, PERSISTENCE_QUERY, NULL});
}

static void write_notes(struct stage *stage, const struct scrubber *scrubber, const struct checkup *checkup)
{
    const struct facts *facts = checkup->machine->facts;
    g_autoptr(GString) info = g_string_new("key,value\n");
    for (guint i = 0; i < facts->by_key->keys->len; i++) {
        if (scrub_drops_key(facts->by_key->keys->pdata[i]))
            continue;
        csv_put_text(info, facts->by_key->keys->pdata[i]);
        csv_put_text(info, dictionary_get(facts->by_key, facts->by_key->keys->pdata[i]));
        csv_end_row(info);
    }
    write_scrubbed(stage, scrubber, NOTES "info.csv", info->str);
    g_autofree char *heading = checkup_heading(checkup);
    g_autoptr(GString) findings = g_string_append_c(g_string_new(heading), '\n');
    checkup_list(checkup, findings);
    write_scrubbed(stage, scrubber, NOTES "doctor.txt", findings->str);
    g_autofree char *log = read_whole(STATE_FOLDER "/" CHANGE_LOG_FILE);
    if (log)
        write_scrubbed(stage, scrubber, NOTES CHANGE_LOG_FILE, log);
    stage_write(stage, NOTES "files.txt", stage->listing->str, 0644);
}

/* Whatever the checks and a snapshot touch is what jetmark reads, today and after any change to them. */
static struct checkup *look_at_everything(GHashTable *recorded, GError **error)
{
    sysfs_record_paths(recorded);
    struct checkup *checkup = checkup_run(error);
    if (checkup)
        dictionary_free(snapshot_take(checkup->control->board->modes, NULL, NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(NEIGHBOURS); i++)
        g_ptr_array_unref(sysfs_glob(NEIGHBOURS[i]));
    sysfs_record_paths(NULL);
    return checkup;
}

GString *capture_board(GError **error)
{
    g_autoptr(GHashTable) recorded = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(Checkup) checkup = look_at_everything(recorded, error);
    g_autoptr(Stage) stage = checkup ? stage_new(error) : NULL;
    if (!stage)
        return NULL;
    const struct facts *facts = checkup->machine->facts;
    g_autoptr(Scrubber) scrubber = scrubber_new(".", facts);
    /* Written first, so that no link from the board can stand in their way. */
    copy_conf(stage, scrubber);
    copy_release(stage, facts);
    replay_tools(stage, scrubber, facts_has(facts, FACT_GPU_STEPS_MHZ));
    if (facts_has(facts, FACT_SOC))
        write_scrubbed(stage, scrubber, "/sys/firmware/devicetree/base/model", facts_get(facts, FACT_MODEL));
    copy_files(stage, recorded, checkup->sensor_blocked);
    write_notes(stage, scrubber, checkup);
    return stage_pack(stage, error);
}
