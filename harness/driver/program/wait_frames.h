/* Frames from a program's waits for the GPU, which libjetmark-waits.so reports. Their times are periods. */
#pragma once

#include "program/frame_source.h"

/*
 * It gives frames only for --find-frames, where GStreamer gave none, or only the input of the program's own
 * loop. Otherwise it just notes whether the program has a loop.
 */
struct frame_source *wait_frames_open(const struct program *program, GError **error);

/* Whether its library is there, under a name that LD_PRELOAD can hold. */
bool wait_frames_are_possible(void);
