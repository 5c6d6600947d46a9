/* What this machine is, learnt without changing anything. */
#pragma once

#include "board/board.h"

#include <stdint.h>

typedef struct machine {
    struct facts *facts;
    char *no_gpu; /* the cause and a remedy; NULL if there is a usable GPU */
} Machine;

/* With `is_expendable`, the worker that it asks is the kernel's first choice to kill. */
struct machine *machine_probe(const struct board *board, bool is_expendable, GError **error);
void machine_free(struct machine *machine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Machine, machine_free)

bool machine_has_real_gpu(const struct machine *machine);

/* A quarter of the memory that is available now, a container's limit included. */
uint64_t machine_memory_budget_bytes(void);
