/* A few traced frames of a setting, operation by operation: the file timelines/SETTING.csv of a run. */
#pragma once

#include "program/account.h"
#include "program/activity.h"
#include "store/side_file.h"
#include "util/folder.h"

/* Each names a frame in the column `frame`. */
#define TIMELINE_TYPICAL "typical"
#define TIMELINE_FASTEST "fastest"
#define TIMELINE_SLOWEST "slowest"

/* `by_length` has three or more struct frame_span that the activity covers, the shortest first. */
bool timeline_store(const struct folder *run, const char *setting, const struct activity *activity,
                    const GArray *by_length, GError **error);

enum lane_kind {
    LANE_FRAME, /* the frame itself */
    LANE_THREAD,
    LANE_STREAM
};

/* The texts belong to the file. */
struct timeline_event {
    const char *frame;
    enum lane_kind lane_kind;
    double lane; /* the thread's or the stream's number */
    enum account_entry part;
    double start_ns; /* from the frame's start */
    double length_ns;
    const char *name;
};

/* NULL if the setting has none. */
struct side_file *timeline_load(const struct result *result);
/* False for a row that makes no sense. */
bool timeline_event_at(const struct side_file *file, guint row, struct timeline_event *event);
