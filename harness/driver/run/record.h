/* A run that is being measured: its folder, and the same rows in memory for a schedule to look at. */
#pragma once

#include "monitor/telemetry.h"
#include "store/run.h"
#include "util/folder.h"

typedef struct record {
    char *path;
    struct folder *folder; /* locked; NULL until a new run begins */
    struct run *run;       /* its facts are those of run.csv; a new run has none yet */
    bool is_resumed;
    bool cannot_be_resumed;
    GHashTable *finished; /* see finished_has() */
    struct telemetry telemetry;
} Record;

/* Makes nothing on disk yet. */
struct record *record_new(const char *path);
/* A stored run, to go on with. It is locked unless this is `only_a_look`. */
struct record *record_take_up(const char *path, bool only_a_look, GError **error);
void record_free(struct record *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Record, record_free)

/* Makes the folder of a new run, whose facts are set; or drops the unfinished repeats of a stored one. */
bool record_begin(struct record *record, const GString *config, GError **error);
bool record_store_facts(struct record *record, GError **error);
/* Takes an array of struct row, and lines for samples.csv. */
bool record_store_rows(struct record *record, GArray *rows, const GString *samples, GError **error);
bool record_store_conditions(struct record *record, const struct setting *setting,
                             const struct conditions *conditions, GError **error);

/* The name by which the journal knows a run. */
char *record_identity(const char *run);
