/* jetmark: plans, stores and reports. It never links CUDA, so it also works on a laptop. */
#include "board/sysfs.h"
#include "cli/help.h"
#include "program/supervisor.h"
#include "util/text.h"
#include "util/version.h"

#include <stdio.h>

static enum exit_status dispatch(const struct invocation *invocation, GError **error)
{
    if (invocation_has(invocation, OPTION_VERSION)) {
        puts("jetmark " JETMARK_VERSION);
        return EXIT_DONE;
    }
    bool wants_help = invocation_has(invocation, OPTION_HELP);
    const char *sysroot = invocation_value(invocation, OPTION_SYSROOT);
    if (sysroot && !wants_help && !sysfs_set_root(sysroot, error))
        return EXIT_BAD_INPUT;
    if (invocation->command && !wants_help)
        return invocation->command->run(invocation, error);
    g_autofree char *help = help_text(invocation->command);
    fputs(help, wants_help ? stdout : stderr);
    return wants_help ? EXIT_DONE : EXIT_BAD_INPUT;
}

int main(int argc, char **argv)
{
    if (argc > 1 && text_equal(argv[1], SUPERVISOR_COMMAND))
        return supervisor_main(argv + 2);
    g_autoptr(GError) error = NULL;
    g_autoptr(Invocation) invocation = invocation_parse(argv, &error);
    enum exit_status status = invocation ? dispatch(invocation, &error) : EXIT_BAD_INPUT;
    if (!error)
        return (int)status;
    notice("%s", error->message);
    return error->code;
}
