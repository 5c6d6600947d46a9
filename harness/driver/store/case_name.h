/* A case's name: benchmark/variant, then /size if it has one. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

char *case_name(const char *benchmark, const char *variant, uint64_t bytes);

/* The size that a case's name or pattern ends in, or 0. */
uint64_t case_name_bytes(const char *name);
/* The same for what a user typed, where the size may also be a product. */
uint64_t case_pattern_bytes(const char *pattern);

/*
 * Whether a glob picks the case. Letter case and the spelling of a size are free, and a pattern that stops
 * at a slash takes all below it: "memcpy", "memcpy/h2d-*" and "memcpy/h2d-pinned/64M" each pick
 * memcpy/h2d-pinned/64MiB.
 */
bool case_matches(const char *pattern, const char *name);
/* The same for a comma-separated list of globs, which may be NULL. */
bool case_matches_any(const char *patterns, const char *name);
