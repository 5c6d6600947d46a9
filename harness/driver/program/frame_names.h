/*
 * Which ranges are frames of one kind. "cam0" and "cam1" are two kinds, and "frame 17" and "frame 18" are
 * one, because a number that never recurs only counts the frames.
 */
#pragma once

#include "protocol/frame_file.h"

#include <glib.h>

enum {
    MOST_FRAME_KINDS = 64
};

/* A set of a name's numbers: bit 0 is the first. */
typedef uint64_t number_set;
#define ALL_NUMBERS UINT64_MAX

/* The name with a # in place of each of those numbers. */
void frame_name_mask(const char *name, number_set numbers, char masked[FRAME_NAME_BYTES]);

/* The numbers that are counters, in an array of struct frame_event whose names differ only in numbers. */
number_set frame_names_find_counters(const GArray *events);
