/*
 * What jetmark and jetmark-worker say to each other. The worker answers on standard output in lines of
 * tab-separated fields, the first of which is one of the words below. An empty number is unknown.
 *
 *   jetmark-worker describe
 *   jetmark-worker facts
 *   jetmark-worker accompany BENCHMARK VARIANT SHARED_FD
 *   jetmark-worker measure TIMER BUDGET_BYTES LIMIT_NS GOVERNOR_LIMIT_NS FILE... TASK...
 *
 * A FILE is gpu=DEVFREQ_FOLDER, emc=RATE_FILE or sysroot=FOLDER.
 * A TASK is PHASE,BENCHMARK,VARIANT,BYTES,WARMUP_NS,SAMPLE_NS,IS_SHARED, and tasks are done in the order
 * given.
 */
#pragma once

#define WORKER_NAME "jetmark-worker"
/* As its first argument, this makes it the kernel's first choice to kill, before it opens the GPU. */
#define WORKER_EXPENDABLE "expendable"

/* describe */
#define SAY_BENCHMARK "benchmark" /* name, is built, default sizes, goes last, fills memory, summary */
/* name, needs a GPU, is sparse, happens once, has no size, the fact it needs, long from bytes, summary */
#define SAY_VARIANT "variant"
#define SAY_METRIC "metric" /* name, unit, is timed on the device */

/* facts; and in measure, for the version of a library that a case opened */
#define SAY_FACT "fact"     /* key, value */
#define SAY_NO_GPU "no-gpu" /* cause and remedy */

/* measure */
#define SAY_CPUS "cpus"             /* the measuring core's CPU numbers */
#define SAY_OPENING "opening"       /* "gpu" or "cupti": who is to blame for a crash before the next line */
#define SAY_NEEDS_ROOT "needs-root" /* root may cure the refusal of CUPTI that comes next */
#define SAY_TIMER "timer"           /* "cupti" and its version, or "events" and why CUPTI was given up */
#define SAY_NO_CUPTI "no-cupti"     /* why it was refused, where no other timer may be used */
#define SAY_CALL_COST \
    "call-cost" /* "traced" or "untraced", the ns of a launch and its wait, and of a copy and its wait */
#define SAY_BEGIN "begin"         /* the next task has started */
#define SAY_LOADING "loading"     /* 1 while a library loads, which no case limit bounds; then 0 */
#define SAY_FIGURE "figure"       /* metric, samples, median, min, p99, max, step, note */
#define SAY_ROW_FLAGS "row-flags" /* metric, the flags of its row alone */
#define SAY_SAMPLES "samples"     /* metric, blank-separated values */
/* A traced task's figures and samples by the host's clock follow. Fields: how many calls and records were
 * traced in an operation, and the shortest time in ns that one of those figures is of. */
#define SAY_HOST_SIDE "host-side"
#define SAY_END "end" /* ok, skipped or failed; start_ns, end_ns and count of the sampling; flags, note */
#define SAY_CLOCKS "clocks" /* gpu_hz, emc_hz */

/* Indexed by the worker's enum outcome, and by enum status, whose values are the same. */
#define STATUS_WORDS "ok", "skipped", "failed"

/* A launch or a copy, its record, and the wait for it. */
#define TRACED_EVENTS_IN_A_ROUND_TRIP 3

/* Loading CUPTI slows launch calls for the rest of a process, so tasks must come in this order. */
enum phase {
    PHASE_HOST,
    PHASE_LOAD,
    PHASE_DEVICE
};
