#include "report/no_account.h"

#include "program/program_facts.h"
#include "protocol/names.h"
#include "store/lookup.h"
#include "view/view.h"

/* The trace's first row says what became of it, whatever its status. */
static const char *reason_of(const struct series *frame)
{
    struct row_key key =
        row_key_make(frame->key.setting, PROGRAM_BENCHMARK, frame->key.variant, 0, "gpu_time", "cupti");
    const struct series *trace = run_series(frame->result->run, key);
    if (trace && *trace->note)
        return trace->note;
    return "no trace of this setting took its frames apart; measure it again with 'jetmark run'";
}

void no_account_report(struct document *document, int heading_level, const struct result *result)
{
    const struct series *frame = result_find(result, PROGRAM_BENCHMARK ":first_frame:" TIMER_HOST);
    if (!frame || gpu_use_of(result->run) < GPU_USE_OPENED || result_find(result, FRAME_BENCHMARK))
        return;
    if (heading_level)
        document_heading(document, heading_level, "%s", view_of(FRAME_BENCHMARK)->question);
    document_text(document, "There is no account of a frame, and so no cures: %s.", reason_of(frame));
}
