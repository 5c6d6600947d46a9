#include "measure/bench.h"

#include "util/text.h"

void trial_stop(struct trial *trial, enum outcome outcome, const char *format, ...)
{
    if (!trial_ok(trial))
        return;
    trial->outcome = outcome;
    va_list args;
    va_start(args, format);
    g_vsnprintf(trial->note, sizeof trial->note, format, args);
    va_end(args);
}

void trial_note(struct trial *trial, const char *format, ...)
{
    if (!trial_ok(trial))
        return;
    va_list args;
    va_start(args, format);
    g_vsnprintf(trial->note, sizeof trial->note, format, args);
    va_end(args);
}

void trial_flag(struct trial *trial, enum flag flag)
{
    flags_add(&trial->flags, flag);
}
