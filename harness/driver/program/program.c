#include "program/program.h"

#include "plan/metric_rule.h"
#include "program/program_facts.h"
#include "protocol/frame_file.h"
#include "util/clock.h"
#include "util/error.h"
#include "util/paths.h"
#include "util/shell.h"
#include "util/text.h"
#include "util/units.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#define DEFAULT_TIMEOUT_NS (600 * NS_PER_S)

char *program_case_word(const char *text)
{
    g_autofree char *slug = text_slug(text + strspn(text, "_"));

    uint64_t bytes;
    bool misread = text_is_missing_value(slug) || parse_size(slug, &bytes);
    return g_strconcat(slug, misread ? "_" : "", NULL);
}

static bool read_timeout(const char *text, int64_t *timeout_ns, GError **error)
{
    g_autofree char *in_seconds = g_strconcat(text ? text : "", "s", NULL);
    *timeout_ns = DEFAULT_TIMEOUT_NS;
    return !text ||
           ((parse_duration(text, timeout_ns) || parse_duration(in_seconds, timeout_ns)) &&
            *timeout_ns > 0) ||
           fail(error, EXIT_BAD_INPUT, "--timeout: '%s' is not a time above 0; write it as 90 or 5min", text);
}

static bool check_stages(char **globs, GError **error)
{
    guint count = g_strv_length(globs);
    if (!count)
        return fail(error, EXIT_BAD_INPUT, "--stage: the glob is empty; give the name of an NVTX range");
    if (count > FRAME_MOST_STAGES)
        return fail(
            error, EXIT_BAD_INPUT,
            "--stage: %u stages are too many; name at most %d, with the first and the last among them", count,
            FRAME_MOST_STAGES);
    for (guint i = 0; i < count; i++) {
        if (strlen(globs[i]) >= FRAME_PATTERN_BYTES)
            return fail(error, EXIT_BAD_INPUT,
                        "--stage: glob %u is longer than %d bytes; put a * for a part of it", i + 1,
                        FRAME_PATTERN_BYTES - 1);
        if (g_strv_contains((const char *const *)globs + i + 1, globs[i]))
            return fail(error, EXIT_BAD_INPUT,
                        "--stage: '%s' is given twice; give each stage a range of its own name", globs[i]);
    }
    return true;
}

static bool take_frame_options(struct program *program, const struct config *config, GError **error)
{
    program->frame = g_strdup(config->frame);
    program->frame_line = config->frame_line ? line_regex_parse(config->frame_line, NULL) : NULL;
    program->finds_frames = text_equal(config->find_frames, "yes");
    program->stages = config->stages ? text_split(config->stages, ",") : NULL;
    if (program->finds_frames && (program->frame || program->frame_line || program->stages))
        return fail(error, EXIT_BAD_INPUT,
                    "--find-frames is for a program whose frames you cannot name; leave it out beside "
                    "--frame, --frame-line or --stage");
    if (program->frame && program->frame_line)
        return fail(error, EXIT_BAD_INPUT,
                    "--frame and --frame-line both say what a frame is; give one of them");
    return !program->stages || check_stages(program->stages, error);
}

static bool take_config(struct program *program, const struct config *config, GError **error)
{
    if (!take_frame_options(program, config, error))
        return false;
    const char *taken = "";
    if (program_has_frames(program))
        taken = "p50 p99 p999 max first_frame rate missed energy_per_frame end_to_end_p50 end_to_end_p99";
    program->ready = config->ready ? line_regex_parse(config->ready, NULL) : NULL;
    program->is_soaked = text_equal(config->soak, "yes");
    program->deadline_ns = config->deadline_ns;
    program->duration_ns = config->duration_ns;
    program->skip_ns = config->skip_ns;
    program->max_pause_ns = config->max_pause_ns;
    for (guint i = 0; i < config->metrics->len; i++) {
        struct metric_rule *rule = metric_rule_parse(config->metrics->pdata[i], NULL);
        g_ptr_array_add(program->metrics, rule);
        if (text_has_word(taken, rule->name) ||
            text_has_word(
                "wall power power_above_idle energy energy_above_idle gpu_time gpu_busy tracing_overhead",
                rule->name))
            return fail(error, EXIT_BAD_INPUT, "--metric: jetmark measures '%s' itself; call yours own_%s",
                        rule->name, rule->name);
    }
    return true;
}

struct program *program_new(char *const *argv, const struct config *config, const char *timeout,
                            bool trace_as_root, GError **error)
{
    g_autoptr(Program) program = g_new0(struct program, 1);
    g_autofree char *file = g_path_get_basename(argv[0]);
    program->path = strchr(argv[0], '/') ? g_strdup(argv[0]) : paths_find_program(argv[0]);
    program->argv = g_strdupv((char **)argv);
    program->name = program_case_word(config->program_name ? config->program_name : file);
    program->metrics = g_ptr_array_new_with_free_func((GDestroyNotify)metric_rule_free);
    program->trace_as_root = trace_as_root;
    if (strchr(argv[0], '/') && access(program->path, X_OK) != 0)
        error_set(error, EXIT_BAD_INPUT,
                  "'%s' is not a program that can be run: %s; check its path and its mode", argv[0],
                  g_strerror(errno));
    else if (!program->path || access(program->path, X_OK) != 0 ||
             !g_file_test(program->path, G_FILE_TEST_IS_REGULAR))
        error_set(error, EXIT_BAD_INPUT, "'%s' is not a program that can be run; give its path, as in ./%s%s",
                  argv[0], file, geteuid() == 0 ? " (root searches only the system's folders)" : "");
    else if (trace_as_root && geteuid() != 0)
        error_set(error, EXIT_BAD_INPUT, "--trace-as-root needs root; put sudo before the command");
    else if (read_timeout(timeout, &program->timeout_ns, error) && take_config(program, config, error))
        return g_steal_pointer(&program);
    return NULL;
}

bool program_take_services(struct program *program, char **names, GError **error)
{
    if (!names)
        return true;
    program->services = g_strdupv(names);
    program->service = service_find(names, error);
    return program->service != NULL;
}

void program_free(struct program *program)
{
    g_free(program->path);
    g_strfreev(program->argv);
    g_free(program->name);
    g_free(program->frame);
    g_clear_pointer(&program->frame_line, g_regex_unref);
    g_strfreev(program->stages);
    g_strfreev(program->services);
    g_clear_pointer(&program->service, service_free);
    g_clear_pointer(&program->ready, g_regex_unref);
    g_ptr_array_unref(program->metrics);
    g_free(program);
}

char *program_command(const struct program *program)
{
    GString *line = g_string_new(NULL);
    for (char **word = program->argv; *word; word++)
        shell_append(line, *word);
    return g_string_free(line, FALSE);
}

char *program_options(const struct program *program)
{
    g_autofree char *command = program_command(program);
    GString *options = g_string_new(program->trace_as_root ? " --trace-as-root" : "");
    if (program->timeout_ns != DEFAULT_TIMEOUT_NS)
        g_string_append_printf(options, " --timeout %s", duration_text(program->timeout_ns).text);
    for (char **name = program->services; name && *name; name++) {
        g_string_append(options, " --service");
        shell_append(options, *name);
    }
    g_string_append_printf(options, " -- %s", command);
    return g_string_free(options, FALSE);
}

bool program_has_frames(const struct program *program)
{
    return program->frame || program->frame_line || program->finds_frames || program->stages;
}

bool program_has_window(const struct program *program)
{
    return program->ready || program->skip_ns || program->duration_ns;
}

bool program_start_is_given(const struct program *program)
{
    return program->ready || program->skip_ns;
}

bool program_lines_are_timed(const struct program *program)
{
    return program->ready || program->frame_line || program->metrics->len;
}

bool program_leaves_out_startup(const struct program *program)
{
    return program_has_frames(program) || program_has_window(program);
}

/* What an interpreter runs says more than its own name; NULL for any other program. */
static const char *script_of(const struct program *program)
{
    if (!g_regex_match_simple("(^|/)(python[0-9.]*|(ba|da|z)?sh|perl|ruby|node|julia|lua|Rscript)$",
                              program->argv[0], 0, 0))
        return NULL;
    char **word = program->argv + 1;
    for (; *word && **word == '-'; word++)
        if (g_str_has_suffix(*word, "c") || text_equal(*word, "-e"))
            return NULL;
    return *word;
}

static void add_content(GChecksum *checksum, const char *path)
{
    g_autoptr(GMappedFile) file =
        path && g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    if (file && g_mapped_file_get_length(file))
        g_checksum_update(checksum, (const guchar *)g_mapped_file_get_contents(file),
                          (gssize)g_mapped_file_get_length(file));
}

void program_facts(const struct program *program, struct facts *facts)
{
    g_autofree char *command = program_command(program);
    g_autofree char *script = script_of(program) ? g_path_get_basename(script_of(program)) : NULL;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    add_content(checksum, program->path);
    add_content(checksum, script_of(program));
    facts_set(facts, FACT_PROGRAM, program->name);
    facts_set(facts, FACT_PROGRAM_SCRIPT, script);
    program_note_names_apart(facts);
    if (program->is_soaked)
        facts_set(facts, FACT_PROGRAM_SOAKED, "yes");
    facts_set(facts, FACT_PROGRAM_ARGUMENTS, command);
    /* Their number and not their names, since a process's id changes with a boot. */
    facts_set_number(facts, FACT_PROGRAM_SERVICES,
                     program->services ? (double)g_strv_length(program->services) : NAN);
    facts_set(facts, FACT_PROGRAM_SHA256, g_checksum_get_string(checksum));
    facts_set(facts, FACT_FRAME_DEADLINE_NS,
              program->deadline_ns ? number_text((double)program->deadline_ns).text : NULL);
}
