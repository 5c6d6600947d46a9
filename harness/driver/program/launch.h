/* Runs the user's program once: no shell, no input, its output in a log, and nothing left running. */
#pragma once

#include "program/execution.h"

/* A signal to jetmark ends it too. */
struct execution execution_run(const struct execution_spec *spec);
