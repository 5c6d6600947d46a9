/* The one timing loop: set up a case, warm it up, sample it, verify it. */
#pragma once

#include "measure/samples.h"
#include "measure/timer.h"

struct sampling {
    int64_t warmup_ns;
    int64_t sample_ns;
    int64_t limit_ns;                 /* a case whose fewest samples would take longer is skipped */
    const struct device_timer *timer; /* NULL: the host's clock */
    bool is_shared;                   /* the host's figures of this traced pass are wanted too */
    void (*check_finished)(struct trial *trial); /* objects to work that is still pending; optional */
    bool steady_load;                            /* count operations instead of timing each */
};

/* The samples stay valid until the next call, and mean nothing unless the trial is still ok. */
const struct samples *sampler_run(const struct benchmark *benchmark, struct trial *trial,
                                  const struct sampling *sampling);
