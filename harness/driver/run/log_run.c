#include "run/log_run.h"

#include "files/textfile.h"
#include "monitor/log_digest.h"
#include "store/store.h"
#include "util/bounds.h"
#include "util/error.h"
#include "util/text.h"
#include "util/version.h"

#include <math.h>

#define SETTING_NAME "default"

/* A log gives no trip points, so they go by the generation, which its zones show. */
static double assumed_trip_c(struct log_summary summary)
{
    static const struct {
        const char *zone;
        double celsius;
    } generations[] = {{"soc012", 109} /* Thor */, {"tj", 99} /* Orin */};
    const double earlier_boards_c = 90;
    for (size_t g = 0; g < G_N_ELEMENTS(generations); g++)
        for (guint c = 0; c < summary.channel_count; c++)
            if (text_equal(summary.channels[c].name, generations[g].zone))
                return generations[g].celsius;
    return earlier_boards_c;
}

static struct facts *facts_of(struct log_summary summary, const char *log_path, double ambient_c)
{
    struct facts *facts = facts_new();
    g_autofree char *name = g_path_get_basename(log_path);
    facts_printf(facts, FACT_FORMAT, "%d", RUN_FORMAT);
    facts_set(facts, FACT_BOARD, "tegrastats-log");
    facts_set(facts, FACT_STATE, "complete");
    facts_set(facts, FACT_LABEL, name);
    facts_set(facts, FACT_VERSION, JETMARK_VERSION);
    facts_set(facts, FACT_MADE_BY, MADE_BY_REPORT);
    facts_set_number(facts, FACT_DURATION_S, summary.duration_s);
    facts_set_number(facts, FACT_SLOWDOWN_C, assumed_trip_c(summary));
    facts_set_number(facts, FACT_AMBIENT_C, ambient_c);
    facts_set_number(facts, FACT_LOG_INTERVAL_ASSUMED_S,
                     summary.unstamped_count > 1 ? ASSUMED_INTERVAL_S : NAN);
    return facts;
}

static void take_piece(const char *bytes, size_t size_bytes, void *digest)
{
    log_digest_take(digest, bytes, size_bytes);
}

struct folder *log_run_make(const char *log_path, const char *run_path, double ambient_c, GError **error)
{
    g_autoptr(LogDigest) digest = log_digest_new();
    if (!textfile_read_in_pieces(log_path, LIMIT_LOG_BYTES, take_piece, digest, error))
        return NULL;
    log_digest_end(digest);
    struct log_summary summary = log_digest_summary(digest);
    if (!summary.line_count) {
        error_set(error, EXIT_BAD_INPUT,
                  "%s has no line of tegrastats with a temperature; name a run's folder, or a log as "
                  "'tegrastats --logfile' "
                  "writes it, unpacked if it is compressed",
                  log_path);
        return NULL;
    }
    g_autoptr(Facts) facts = facts_of(summary, log_path, ambient_c);
    g_autoptr(GString) telemetry = g_string_new(TELEMETRY_HEADER);
    g_autofree char *total = log_digest_put(digest, SETTING_NAME, telemetry);
    facts_set(facts, FACT_POWER_TOTAL, total);
    g_autoptr(GString) no_rows = g_string_new(ROW_HEADER);
    g_autoptr(Folder) folder = folder_open(run_path, FOLDER_FRESH, error);
    bool is_stored = folder && folder_write(folder, "telemetry.csv", telemetry, error) &&
                     folder_write(folder, "repeats.csv", no_rows, error) && store_facts(folder, facts, error);
    return is_stored ? g_steal_pointer(&folder) : NULL;
}
