/* A log of tegrastats of any length as a few thousand means, in a fixed amount of memory. */
#pragma once

#include "monitor/tegrastats.h"

/* That of tegrastats unless it is told otherwise. */
#define ASSUMED_INTERVAL_S 1.0

typedef struct log_digest LogDigest;

struct log_digest *log_digest_new(void);
void log_digest_free(struct log_digest *digest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LogDigest, log_digest_free)

/* Takes the file's bytes in pieces of any size. Lines that are not tegrastats' are passed over. */
void log_digest_take(struct log_digest *digest, const char *bytes, size_t size_bytes);
/* After the last piece. */
void log_digest_end(struct log_digest *digest);

struct log_summary {
    uint64_t line_count;
    uint64_t unstamped_count;

    double duration_s;
    const struct channel *channels; /* all that it has, without their values; the digest owns them */
    guint channel_count;
};

struct log_summary log_digest_summary(const struct log_digest *digest);

/* Appends its rows of telemetry.csv. Returns what the total watts are of, as rails_total_name() does. */
char *log_digest_put(const struct log_digest *digest, const char *setting, GString *out);
