#include "doctor/doctor.h"

#include "doctor/check_board.h"
#include "doctor/check_software.h"

struct checkup *checkup_run(GError **error)
{
    g_autoptr(Checkup) checkup = checkup_new();
    if (!(checkup->machine = machine_probe(checkup->control->board, false, error)))
        return NULL;
    check_software(checkup);
    check_board(checkup);
    return g_steal_pointer(&checkup);
}
