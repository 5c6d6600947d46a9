/*
 * The debug logs that a program's processes write, one each. They are files, since a pipe would hold the
 * program up when jetmark is slow, and kill it when jetmark is gone. What has been read is given back to the
 * file system, so they take little room however long the program runs.
 */
#pragma once

#include "util/user.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct gst_log_origin {
    unsigned number; /* of the log, from 0 */
    uint32_t process_id;
    int64_t start_ns; /* what its lines' times count from, on jetmark's clock, within a few ms */
};

/* The line ends in its line break. A very long one is cut. */
typedef void gst_logs_take(const char *line, const struct gst_log_origin *origin, void *context);

/* `user` is who the program runs as, or NULL if that is who jetmark runs as. */
struct gst_logs *gst_logs_open(const struct user *user, gst_logs_take *take, void *context, GError **error);
void gst_logs_free(struct gst_logs *logs);

const char *gst_logs_folder(const struct gst_logs *logs);

/* Hands over the lines that have been written since the last call. */
void gst_logs_read(struct gst_logs *logs);

/* Whether any process has started GStreamer. */
bool gst_logs_exist(const struct gst_logs *logs);
/* Why lines were lost, with a remedy; NULL if none were. */
const char *gst_logs_loss(const struct gst_logs *logs);
