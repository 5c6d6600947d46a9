/* jetmark's side of the frame file: it sets the window, and reads the frames on a thread of its own. */
#pragma once

#include "program/frames.h"

struct frame_channel;

/* The window is shut until frame_channel_set_window(). */
struct frame_channel *frame_channel_open(const struct program *program, GError **error);
const char *frame_channel_path(const struct frame_channel *channel);
void frame_channel_set_window(struct frame_channel *channel, int64_t start_ns, int64_t end_ns);

/* Removes the file, and frees the channel. The frames are empty if the program has no --frame. */
struct frames frame_channel_close(struct frame_channel *channel, struct due_time due);
