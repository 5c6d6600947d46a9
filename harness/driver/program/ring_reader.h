/* jetmark's side of a file of protocol/frame_file.h: it makes the file, and reads its ring on a thread of its
 * own. */
#pragma once

#include "protocol/frame_file.h"

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>

/* Called on the reader's thread, with its lock held. The event's name ends in a NUL. */
typedef void ring_take(const struct frame_event *event, void *context);

/* The file begins with that header, but with its window shut. With `take` NULL nothing is read. */
struct ring_reader *ring_reader_open(const struct frame_header *header, ring_take *take, void *context,
                                     GError **error);
const char *ring_reader_path(const struct ring_reader *reader);

/* Round any use of what `take` works on, while the reader runs. */
void ring_reader_lock(struct ring_reader *reader);
void ring_reader_unlock(struct ring_reader *reader);

/* Tells the program's processes when to measure. */
void ring_reader_set_window(struct ring_reader *reader, int64_t start_ns, int64_t end_ns);

/* Reads what is left, and ends the thread. */
void ring_reader_stop(struct ring_reader *reader);

/* After that: gives the header. Returns why events were lost, with a remedy, or NULL if none were. */
const char *ring_reader_outcome(const struct ring_reader *reader, struct frame_header *header);

/* Removes the file. */
void ring_reader_free(struct ring_reader *reader);
