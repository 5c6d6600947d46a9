/* A check as JUnit XML. */
#pragma once

#include "analysis/rack.h"

/* With `strict`, an inconclusive row fails; otherwise it is skipped. */
GString *junit_of_check(const struct check *check, const char *board, bool strict);
/* A suite for each board. */
GString *junit_of_rack(const struct rack *rack, bool strict);
/* For a check that could not be made, so that no older file passes in its place. */
GString *junit_of_error(const char *message);
