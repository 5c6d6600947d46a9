/* A traced execution of the user's program, and what its processes' kernels and copies add up to. */
#pragma once

#include "program/account.h"
#include "program/activity.h"
#include "program/execution.h"
#include "program/program_facts.h"
#include "store/row.h"

enum {
    PROFILE_MOST_KERNELS = 200,
    PROFILE_MOST_ROWS = 8 * PROFILE_MOST_KERNELS + ACCOUNT_ENTRY_COUNT
};

typedef struct profile {
    struct execution execution;
    char *unavailable; /* why there is no trace, with a remedy; NULL if there is one */
    char *incomplete;  /* why it lacks some of the work; NULL if it does not */
    enum gpu_use gpu_use;
    GPtrArray *kernels;
    double total_ns;
    double busy_ns;
    struct activity *activity; /* settled; NULL for a program without frames */
} Profile;

struct profile *profile_take(struct execution_spec spec);
void profile_free(struct profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_free)

/* Appends a case kernel/NAME for each kernel and each kind of copy, to an array of struct row. */
void profile_rows(const struct profile *profile, const struct program *program, const char *setting,
                  int repeat, GArray *rows);
