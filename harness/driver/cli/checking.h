/* What check and ab share: a check's output, its page, its JUnit file and its exit status. */
#pragma once

#include "analysis/gate.h"
#include "cli/options.h"

/* Refuses a --junit that cannot be written to. */
bool checking_begin(const struct invocation *invocation, GError **error);

/*
 * Each prints the check, writes its page into `page_path` unless that is NULL, and returns its status.
 * `baselines` is an array of struct run.
 */
enum exit_status checking_judge(const struct invocation *invocation, const GPtrArray *baselines,
                                const struct run *run, const char *page_path, GError **error);
enum exit_status checking_judge_rack(const struct invocation *invocation, const char *before,
                                     const char *after, const char *page_path, GError **error);

/* For a check that could not be made, so that no older JUnit file or page passes in its place. */
void checking_give_up(const struct invocation *invocation, const char *page_path, GError **error);
