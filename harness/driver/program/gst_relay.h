/* Passes the user's own debug output on to where GStreamer would have written it. */
#pragma once

#include "program/frame_source.h"
#include "util/user.h"

/* Files are opened as `user`, unless that is NULL. It must outlive the relay. */
struct gst_relay *gst_relay_new(const struct user *user, struct program_output output);
void gst_relay_free(struct gst_relay *relay);

/* The line ends in its line break. */
void gst_relay_pass(struct gst_relay *relay, uint32_t process_id, const char *line);
