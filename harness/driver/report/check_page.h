/* The pages of check and ab: the verdict, its causes and each change with its interval, and then the rest. */
#pragma once

#include "analysis/rack.h"
#include "render/gallery.h"
#include "report/check_report.h"

/* `baselines` is an array of struct run, the oldest first. */
bool check_page(const struct check *check, const GPtrArray *baselines, const struct run *run,
                const struct gate *gate, struct check_style style, const struct page_options *options,
                GError **error);

bool check_page_of_rack(const struct rack *rack, struct check_style style, const struct page_options *options,
                        GError **error);

/* For a check that could not be made, so that no older page passes in its place. */
bool check_page_of_error(const char *message, const struct folder *output);
