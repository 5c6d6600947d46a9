/* The program's side of the ring of frames. */
#pragma once

#include "protocol/frame_file.h"

/* Hands jetmark a frame that has ended. Any thread of any process may call it. */
void frame_ring_put(struct frame_file *file, const struct frame_event *frame);
