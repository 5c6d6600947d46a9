/* The cases that a run will measure. */
#pragma once

#include "plan/catalog.h"
#include "plan/config.h"
#include "util/facts.h"

struct planned_case {
    const struct known_variant *variant;
    uint64_t bytes;
    char *name;
    int64_t warmup_ns;
    int64_t sample_ns;
    double overhead_ns; /* a rough guess at all that it takes beside its warm-up and sampling */
    bool wants_power;   /* it also runs as a steady load */
};

typedef struct plan {
    GPtrArray *cases; /* struct planned_case, in the catalogue's order */
    const GPtrArray *catalog;
    bool needs_gpu;      /* some case does, or would if the worker had been built with CUDA */
    bool gpu_named;      /* and --only asked for it */
    bool has_host_cases; /* some case does not */
    bool fills_memory;   /* some case takes all the memory that it safely can */
} Plan;

/*
 * The config's cases, or with `only` those of them that any of its globs picks. A glob that picks none of the
 * config's cases is looked up among all cases. The plan points into the catalogue.
 *
 * A benchmark that fills the memory is taken only from a config that `was_named`, or where `only` spells it
 * out.
 */
struct plan *plan_make(const GPtrArray *catalog, const struct config *config, char *const *only,
                       GError **error);
void plan_free(struct plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

/* Leaves out what this GPU does not offer, unless it was `named`, and estimates the cases for this machine.
 */
void plan_fit_machine(struct plan *plan, const struct facts *machine, bool named);

/* The cases in the order for one repeat: the same for the same seed, on every machine. */
GPtrArray *plan_shuffled(const struct plan *plan, int64_t seed, int repeat);

/* A config that gives exactly this plan again. */
GString *plan_resolved_config(const struct plan *plan, const struct config *config);
