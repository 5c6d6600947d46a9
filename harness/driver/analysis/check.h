/* A run's gated rows, compared with its baseline's. */
#pragma once

#include "analysis/check_result.h"

/* The worst first. */
enum check_outcome {
    CHECK_FAILS,
    CHECK_HAS_NO_VERDICT, /* both sides went wrong, or the run is unfinished */
    CHECK_IS_INCONCLUSIVE,
    CHECK_PASSES
};

/* `baselines` is an array of struct run, the oldest first. Refuses runs that have nothing to compare. */
struct check *check_make(const GPtrArray *baselines, const struct run *run, const struct gate *gate,
                         GError **error);
void check_free(struct check *check);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Check, check_free)

/* With `strict`, any unclear row is inconclusive; otherwise one whose interval reaches above its threshold.
 */
enum check_outcome check_outcome(const struct check *check, bool strict);
guint check_count_unsettled(const struct check *check, bool strict);

/* The first fault of the baseline that the run shares, or with `shared` false the first that it does not; or
 * NULL. */
const struct baseline_fault *check_baseline_fault(const struct check *check, bool shared);

/* An unclear row that is worse by several thresholds. */
bool check_looks_far_worse(const struct change *change);
