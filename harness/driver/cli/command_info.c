#include "cli/commands.h"

#include "report/overview.h"
#include "run/machine.h"

enum exit_status command_info(const struct invocation *invocation, GError **error)
{
    g_autoptr(Board) board = board_probe();
    g_autoptr(Machine) machine = machine_probe(board, false, error);
    if (!machine)
        return EXIT_INCOMPLETE;
    if (machine->no_gpu)
        notice("no GPU: %s", machine->no_gpu);
    if (board->is_jetson && !board->modes)
        notice("no modes: %s", board->no_modes);
    if (board->not_in_force)
        notice("%s", board->not_in_force);
    g_autoptr(Document) document = document_for_stdout(invocation->format);
    overview_facts(document, machine->facts);
    document_print(document, error);
    return EXIT_DONE;
}
