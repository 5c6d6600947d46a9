#include "cli/measuring.h"

#include "board/remedy.h"
#include "cli/ambient_option.h"
#include "cli/run_options.h"
#include "run/dry_run.h"
#include "run/fill_guard.h"
#include "run/run_facts.h"
#include "util/bounds.h"
#include "util/interrupt.h"
#include "util/text.h"

static bool resume(struct measuring *measuring, const char *run, GError **error)
{
    struct record *record = record_take_up(run, invocation_has(measuring->invocation, OPTION_DRY_RUN), error);
    if (!record)
        return false;
    g_ptr_array_add(measuring->request.records, record);
    const char *program = facts_get(record->run->facts, FACT_PROGRAM);
    const char *verb =
        facts_has(record->run->facts, FACT_MADE_BY) ? facts_get(record->run->facts, FACT_MADE_BY) : "run";
    if (!text_equal(verb, measuring->request.verb))
        return fail(error, EXIT_BAD_INPUT, "%s was begun by 'jetmark %s'; %s", run, verb,
                    text_equal(verb, "ab") ? "start that again" : "resume it with that");
    if (*program && !measuring->invocation->program)
        return fail(error, EXIT_BAD_INPUT,
                    "that run measures the program '%s', and for safety a program comes only from the "
                    "command line; give it again after --",
                    program);
    g_autofree char *path = NULL;
    g_autofree char *text = run_facts_read_config(record, measuring->control, &path, error);
    measuring->config_text = g_string_new(text);
    measuring->config = text ? config_parse(path, text, error) : NULL;
    return measuring->config && run_options_agree(measuring->invocation, measuring->config, error);
}

struct measuring *measuring_open(const struct invocation *invocation, const char *usual, GError **error)
{
    if (!run_options_check(invocation, error))
        return NULL;
    interrupt_catch();
    bool is_dry = invocation_has(invocation, OPTION_DRY_RUN);
    struct control *control = is_dry ? control_look() : control_take(CONTROL_BRIEF_WAIT_NS, error);
    if (!control)
        return NULL;
    struct measuring *measuring = g_new(struct measuring, 1);
    *measuring = (struct measuring){invocation,
                                    control,
                                    .programs = g_ptr_array_new_with_free_func((GDestroyNotify)program_free),
                                    .command = run_options_as_typed(invocation),
                                    .sudo_line = run_options_with_sudo(invocation, false),
                                    .sudo_retry_line = run_options_with_sudo(invocation, true)};
    measuring->request = (struct request){
        .control = control,
        .subjects = g_ptr_array_new_with_free_func(g_free),
        .records = g_ptr_array_new_with_free_func((GDestroyNotify)record_free),
        .verb = text_equal(invocation->command->name, "health") ? "run" : invocation->command->name,

        .label = invocation_value(invocation, OPTION_LABEL),
        .command = measuring->command,
        .sudo_line = measuring->sudo_line,
        .sudo_retry_line = measuring->sudo_retry_line,
        .is_dry = is_dry,
        .allow_reboot = invocation_has(invocation, OPTION_ALLOW_REBOOT),
        .allow_busy = invocation_has(invocation, OPTION_ALLOW_BUSY)};
    const char *resumed = invocation_value(invocation, OPTION_RESUME);
    if (resumed ? resume(measuring, resumed, error)
                : (measuring->config = run_options_config(invocation, usual, error)) != NULL)
        return measuring;
    measuring_close(measuring, error);
    return NULL;
}

/* Each of ab's two programs has a run of its own. */
static void add_subjects(struct measuring *measuring)
{
    static const char *const sides[][2] = {{"old", "old, "}, {"new", "new, "}};
    struct request *request = &measuring->request;
    bool is_pair = measuring->programs->len == 2;
    for (guint i = request->records->len; i < (is_pair ? 2 : 1); i++) {
        g_autofree char *path = g_build_filename(measuring->output, is_pair ? sides[i][0] : NULL, NULL);
        g_ptr_array_add(request->records, record_new(path));
    }
    for (guint i = 0; i < MIN(measuring->programs->len, 2); i++) {
        struct subject *subject = subject_of_program(measuring->programs->pdata[i], measuring->plan,
                                                     measuring->config, request->records->pdata[i]);
        subject->title = is_pair ? sides[i][1] : "";
        g_ptr_array_add(request->subjects, subject);
    }
    if (measuring->plan->cases->len || !measuring->programs->len)
        g_ptr_array_add(request->subjects,
                        subject_of_cases(measuring->plan, measuring->config, request_record(request)));
}

/* Some words would make a config that cannot be read back, and so a run that cannot be resumed. */
static bool resolve_config(struct measuring *measuring, GError **error)
{
    if (measuring->config_text)
        return true;
    measuring->config_text = plan_resolved_config(measuring->plan, measuring->config);
    g_autoptr(Config) again = measuring->config_text->len < LIMIT_LINE_BYTES
                                  ? config_parse("config.ini", measuring->config_text->str, NULL)
                                  : NULL;
    return again || fail(error, EXIT_BAD_INPUT,
                         "this config cannot be stored so that it reads back; shorten its lists, and leave # "
                         "and ; out of them");
}

bool measuring_plan(struct measuring *measuring, GError **error)
{
    const struct invocation *invocation = measuring->invocation;
    struct request *request = &measuring->request;
    const char *resumed = invocation_value(invocation, OPTION_RESUME);
    g_autofree char *identity = resumed ? record_identity(resumed) : NULL;
    if (!ambient_option_read(invocation, &request->ambient_c, error) ||
        !run_options_programs(invocation, measuring->config, measuring->programs, error) ||
        !(measuring->catalog = catalog_load(error)) ||
        !(measuring->plan =
              plan_make(measuring->catalog, measuring->config, invocation->values[OPTION_ONLY], error)) ||
        (!request->is_dry && !control_notice_leftovers(measuring->control, identity, error)))
        return false;
    bool fills_memory = measuring->plan->fills_memory;
    if (fills_memory && !request->is_dry && !fill_require_room(error))
        return false;
    measuring->machine = machine_probe(measuring->control->board, fills_memory, error);
    if (!measuring->machine || !interrupt_check(error) ||
        (!request->is_dry && machine_has_real_gpu(measuring->machine) &&
         !control_lock(measuring->control, CONTROL_BRIEF_WAIT_NS, error)))
        return false;
    plan_fit_machine(measuring->plan, measuring->machine->facts,
                     resumed || invocation_has(invocation, OPTION_ONLY));
    if (!resolve_config(measuring, error))
        return false;
    request->config = measuring->config;
    request->config_text = measuring->config_text;
    request->plan = measuring->plan;
    request->machine = measuring->machine;
    request->program = measuring->programs->len ? measuring->programs->pdata[0] : NULL;
    request->output = measuring->output = run_options_output(invocation, measuring->config);
    add_subjects(measuring);
    bool ok = (measuring->route = route_make(request, error)) != NULL;
    for (guint i = 0; ok && i < request->records->len; i++)
        ok = run_facts_settle(request, measuring->route, request->records->pdata[i], error);
    return ok;
}

bool measuring_follow(struct measuring *measuring, bool (*next)(struct schedule *, struct step *),
                      void *state, GError **error)
{
    if (measuring->request.is_dry) {
        g_autoptr(Document) document = document_for_stdout(measuring->invocation->format);
        dry_run_describe(measuring->route, &measuring->request, document);
        document_print(document, error);
        return false;
    }
    g_autoptr(GHashTable) cases = g_hash_table_new(NULL, NULL);
    loop_run(&(struct schedule){next, &measuring->request, measuring->route, 0, cases, state},
             &measuring->end, error);
    if (measuring->end.paused || measuring->end.rebooting)
        error_set(error, EXIT_PAUSED,
                  measuring->end.paused ? "paused" : "rebooting; the run goes on after the boot");
    return measuring->end.began && !measuring->end.rebooting;
}

void measuring_close(struct measuring *measuring, GError **error)
{
    if (!measuring)
        return;
    if (measuring->end.next_steps && measuring->programs->len < 2)
        error_add_advice(error, measuring->end.next_steps);
    g_autofree char *capture = remedy_jetmark(NULL, "capture", NULL);
    if (measuring->end.board_failed)
        error_add(error,
                  "jetmark may be wrong about this board. Please send us the file that this makes:\n  %s",
                  capture);
    if (*error && (*error)->code != EXIT_PAUSED)
        control_give_up(measuring->control, error);
    g_free(measuring->end.next_steps);
    g_clear_pointer(&measuring->route, route_free);
    g_ptr_array_unref(measuring->request.subjects);
    g_ptr_array_unref(measuring->request.records);
    g_ptr_array_unref(measuring->programs);
    machine_free(measuring->machine);
    plan_free(measuring->plan);
    g_clear_pointer(&measuring->catalog, g_ptr_array_unref);
    if (measuring->config_text)
        g_string_free(measuring->config_text, TRUE);
    config_free(measuring->config);
    control_release(measuring->control);
    g_free(measuring->output);
    g_free(measuring->command);
    g_free(measuring->sudo_line);
    g_free(measuring->sudo_retry_line);
    g_free(measuring);
}
