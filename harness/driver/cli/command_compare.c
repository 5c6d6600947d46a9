#include "cli/commands.h"

#include "analysis/gate.h"
#include "analysis/odd_board.h"
#include "cli/goal_options.h"
#include "cli/present.h"
#include "report/compare_report.h"
#include <math.h>

enum exit_status command_compare(const struct invocation *invocation, GError **error)
{
    g_autoptr(Gate) gate = gate_load(NULL, (const char *[]){NULL}, error);
    struct goal goal = GOAL_NONE;
    g_autoptr(Sides) sides = gate_override(gate, invocation_value(invocation, OPTION_THRESHOLD), error) &&
                                     goal_options_read(invocation, &goal, error)
                                 ? sides_make(invocation->operands, goal.max_watts, error)
                                 : NULL;
    if (sides)
        sides->is_rack = invocation_has(invocation, OPTION_STRICT);
    g_autoptr(Document) document = document_for_stdout(invocation->format);
    g_autoptr(Compared) compared = sides ? compared_new(sides, gate->threshold) : NULL;
    if (!compared || !compare_report(document, compared, invocation->values[OPTION_ONLY], error))
        return EXIT_BAD_INPUT;
    bool wants_page = invocation_has(invocation, OPTION_OUTPUT) || invocation_has(invocation, OPTION_PLOT) ||
                      invocation_has(invocation, OPTION_PNG) || invocation->command->run != command_compare;
    g_autoptr(Folder) output = wants_page ? present_page_folder(invocation, "compare", error) : NULL;
    struct page_options options = present_page_options(invocation, output);
    if (output && compare_page(compared, &options, error))
        present_page_path(document, output);
    document_print(document, error);
    return sides->is_rack && odd_boards_fail(sides->results) ? EXIT_REGRESSION : EXIT_DONE;
}
