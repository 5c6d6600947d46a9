/* Runs in the formats that other tools keep histories in. */
#pragma once

#include "store/run.h"

#define EXPORT_CSV_HEADER \
    "date,board,setting,case,metric,timer,unit,status,repeats,median,ci_low,ci_high,run,label,valid,flags\n"

/* The rows that have a figure which is no evidence, such as those of a program that stalled. */
guint export_count_invalid(const struct run *run);

/* Each appends the run's figures. Only the CSV has those that are not valid, and says so. */
void export_csv(const struct run *run, GString *out);
void export_bencher(const struct run *run, GString *out);
/* github-action-benchmark takes one direction at a time. */
void export_github_smaller(const struct run *run, GString *out);
void export_github_bigger(const struct run *run, GString *out);
void export_prometheus(const struct run *run, GString *out);
