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

bool trial_needs_multiple(struct trial *trial, uint64_t unit_bytes)
{
    if (trial->bytes % unit_bytes == 0)
        return true;
    uint64_t next_bytes = (trial->bytes / unit_bytes + 1) * unit_bytes;
    return trial_skip(trial, "needs a multiple of %" G_GUINT64_FORMAT " bytes, such as %s", unit_bytes,
                      size_text(next_bytes).text);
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
