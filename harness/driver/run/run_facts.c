#include "run/run_facts.h"

#include "board/sysfs.h"
#include "files/textfile.h"
#include "restore/boot_unit.h"
#include "store/collection.h"
#include "util/bounds.h"
#include "util/error.h"
#include "util/text.h"
#include "util/units.h"
#include "util/version.h"

#include <math.h>
#include <sys/timex.h>

/* With nobody present, root does not take its plan from a folder that a user can write to. */
static char *config_path(const struct record *record, const struct control *control)
{
    g_autofree char *identity = record_identity(record->path);
    bool is_unattended = control->just_booted && text_equal(control->journal->run, identity);
    g_autofree char *roots_copy = boot_unit_plan_path();
    if (is_unattended && g_file_test(roots_copy, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&roots_copy);
    return g_build_filename(record->path, "config.ini", NULL);
}

char *run_facts_read_config(const struct record *record, const struct control *control, char **path,
                            GError **error)
{
    *path = config_path(record, control);
    g_autofree char *text = textfile_read(*path, LIMIT_CONFIG_BYTES, error);
    if (!text)
        return NULL;
    g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    if (!text_equal(checksum, facts_get(record->run->facts, FACT_CONFIG_SHA256))) {
        error_set(error, EXIT_BAD_INPUT, "%s was changed after the run began; undo that, or start a new run",
                  *path);
        return NULL;
    }
    return g_steal_pointer(&text);
}

/* "yes", "no", or NULL if the kernel does not say. */
static const char *date_synchronised(void)
{
    struct timex query = {0};
    int state = adjtimex(&query);
    if (state < 0)
        return NULL;
    return state == TIME_ERROR ? "no" : "yes";
}

/* A Jetson has no battery for its clock, so its date alone may not put its runs in order. */
static void set_order_facts(const struct record *record, struct facts *facts)
{
    g_autofree char *place = g_path_get_dirname(record->path);
    facts_set(facts, FACT_DATE_SYNCHRONISED, date_synchronised());
    facts_set(facts, FACT_SEQUENCE,
              record->is_resumed ? NULL : number_text(collection_last_sequence(place) + 1).text);
}

static void set_facts(const struct request *request, const struct route *route, const struct record *record,
                      struct facts *facts)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *started = g_date_time_format(now, "%Y-%m-%dT%H:%M:%SZ");
    facts_printf(facts, FACT_FORMAT, "%d", RUN_FORMAT);
    /* These two get their place near the top now, and their values from the machine's facts below. */
    facts_set(facts, FACT_BOARD, NULL);
    facts_set(facts, FACT_MODEL, NULL);
    facts_set(facts, FACT_STARTED, started);
    set_order_facts(record, facts);
    facts_set(facts, FACT_STATE, "running");
    facts_set(facts, FACT_LABEL, request->label);
    if (!isnan(request->ambient_c))
        facts_set_number(facts, FACT_AMBIENT_C, request->ambient_c);
    facts_set(facts, FACT_VERSION, JETMARK_VERSION);
    facts_set(facts, FACT_COMMAND, request->command);
    facts_set(facts, FACT_MADE_BY, request->verb);
    facts_set(facts, FACT_TIMER, request->config->timer);
    facts_set(facts, FACT_SETTINGS, route->all_names);
    if (request->config->precision > 0)
        facts_printf(facts, FACT_PRECISION, "%.9f", request->config->precision);
    facts_set(facts, FACT_SYSROOT, sysfs_root() ? "yes" : "no");
    for (guint i = 0; i < request->subjects->len; i++) {
        const struct subject *subject = request->subjects->pdata[i];
        if (subject->program && subject->record == record)
            program_facts(subject->program, facts);
    }
    facts_merge(facts, request->machine->facts);
}

static bool check_same(const struct record *record, const struct facts *now, const enum fact *compared,
                       size_t count, GError **error)
{
    const struct facts *stored = record->run->facts;
    for (size_t i = 0; i < count; i++) {
        enum fact fact = compared[i];
        /* An older jetmark stored fewer facts. A run without arguments had no program. */
        bool is_known = facts_has_key(stored, fact) || fact == FACT_PROGRAM_ARGUMENTS;
        if (is_known && !text_equal(facts_get(now, fact), facts_get(stored, fact)))
            return fail(error, EXIT_BAD_INPUT,
                        "%s was begun with %s '%.200s', and here it is '%.200s'; resume it as it was begun, "
                        "or start a new run",
                        record->path, fact_key(fact), facts_get(stored, fact), facts_get(now, fact));
    }
    return true;
}

/* Refuses to resume a run on a machine, or with a program, that differs from what it began with. */
static bool check_resumable(const struct request *request, const struct route *route,
                            const struct record *record, GError **error)
{
    g_autoptr(Facts) now = facts_new();
    set_facts(request, route, record, now);
    static const enum fact of_the_run[] = {FACT_BOARD,
                                           FACT_SYSROOT,
                                           FACT_GPU_NAME,
                                           FACT_GPU_RUNTIME,
                                           FACT_L4T,
                                           FACT_CUDA,
                                           FACT_CUDA_DRIVER,
                                           FACT_CUDA_VARIABLES,
                                           FACT_SETTINGS,
                                           FACT_LINUX,
                                           FACT_PROGRAM_ARGUMENTS,
                                           FACT_PROGRAM,
                                           FACT_PROGRAM_SHA256,
                                           FACT_PROGRAM_SERVICES};
    static const enum fact of_the_setting[] = {FACT_MODE, FACT_CLOCKS_LOCKED, FACT_CPU_CORES_USABLE,
                                               FACT_GPU_MULTIPROCESSORS};
    if (!check_same(record, now, of_the_run, G_N_ELEMENTS(of_the_run), error))
        return false;
    /* A sweep sets the mode and clocks itself, and each of its settings is compared once it is entered. */
    if (route->changes_board)
        return true;
    return check_same(record, now, of_the_setting, G_N_ELEMENTS(of_the_setting), error);
}

bool run_facts_settle(const struct request *request, const struct route *route, struct record *record,
                      GError **error)
{
    struct facts *facts = record->run->facts;
    if (!record->is_resumed) {
        set_facts(request, route, record, facts);
        return true;
    }
    if (!check_resumable(request, route, record, error))
        return false;
    if (!text_equal(facts_get(facts, FACT_VERSION), JETMARK_VERSION))
        facts_set(facts, FACT_RESUMED_BY_VERSION, JETMARK_VERSION);
    const char *timer = facts_get(facts, FACT_TIMER);
    if (!text_has_word("auto cupti events", timer))
        return fail(error, EXIT_BAD_INPUT, "%s/run.csv: '%s' is not a timer; undo the edit", record->path,
                    timer);
    return true;
}
