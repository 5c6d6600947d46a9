#include "analysis/causes.h"
#include "analysis/ranking.h"
#include "cli/commands.h"
#include "cli/measuring.h"
#include "cli/present.h"
#include "cli/run_options.h"
#include "util/paths.h"
#include "util/text.h"

#include <stdlib.h>

static void point_to_baseline(void)
{
    g_autofree char *baselines = paths_data("baselines");
    g_autofree char *page = g_build_filename(baselines, "h100", "report.html", NULL);
    g_autofree char *real_page = realpath(page, NULL);
    if (real_page)
        notice("for what a GPU's report looks like, open %s", real_page);
}

static void list_differences(struct document *document, const struct invocation *invocation,
                             const struct run *run, GError **error)
{
    g_autofree char *path = run_options_model(invocation, error);
    g_autoptr(Run) model = path ? run_load(path, error) : NULL;
    if (!model || !model->results->len)
        return;
    const struct result *ours = ranking_pick(run->results);
    const struct result *same = run_result(model, ours->setting);
    g_autoptr(GPtrArray) phrases = causes_between(same ? same : ranking_pick(model->results), ours);
    document_text(document,
                  phrases->len ? "Conditions that differ from %s:" : "No recorded condition differs from %s.",
                  path);
    for (guint i = 0; i < phrases->len; i++)
        document_item(document, "%s", (char *)phrases->pdata[i]);
}

static void present(const struct measuring *measuring, GError **error)
{
    const struct folder *folder = request_record(&measuring->request)->folder;
    g_autoptr(Run) run = run_load(folder->path, error);
    /* A soak that was stopped has readings, and no rows. */
    if (!run || (!run->series->len && !facts_has(run->facts, FACT_PROGRAM_SOAKED)))
        return;
    g_autoptr(Document) document = document_for_stdout(measuring->invocation->format);
    present_run(document, run, folder, measuring->invocation, error);
    list_differences(document, measuring->invocation, run, error);
    document_print(document, error);
    present_failures(run, error);
    if (measuring->plan->needs_gpu && measuring->machine->no_gpu)
        point_to_baseline();
}

enum exit_status command_run(const struct invocation *invocation, GError **error)
{
    bool sweeps = invocation_has(invocation, OPTION_MODES) || invocation_has(invocation, OPTION_CLOCKS);
    struct measuring *measuring = measuring_open(invocation,
                                                 invocation->program ? "program"
                                                 : sweeps            ? "power-modes"
                                                                     : "default",
                                                 error);
    if (measuring)
        measuring->config->was_named = invocation->operands[0] || invocation_has(invocation, OPTION_RESUME);
    if (measuring && invocation->program && measuring->config->deadline_ns) {
        const struct config *config = measuring->config;
        bool has_frames =
            config->frame || config->frame_line || config->stages || text_equal(config->find_frames, "yes");
        if (!has_frames)
            notice("without --frame, no frames that miss the --deadline are counted");
    }
    if (measuring && measuring_plan(measuring, error) &&
        measuring_follow(measuring, schedule_next_of_sweep, NULL, error))
        present(measuring, error);
    measuring_close(measuring, error);
    return EXIT_DONE;
}
