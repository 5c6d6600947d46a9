/* What a run has learnt about its program, beyond the figures. */
#pragma once

#include "program/frames.h"
#include "store/run.h"

/* Its use of the GPU, from no evidence to the most use. */
enum gpu_use {
    GPU_USE_UNKNOWN,
    GPU_USE_UNOPENED, /* no process opened the device */
    GPU_USE_IDLE,     /* CUDA was started and traced, and ran nothing */
    GPU_USE_OPENED,   /* a GPU or a DLA was opened, and no trace says for what */
    GPU_USE_WORKED    /* the trace has kernels or copies */
};

/* The most that any traced execution of the run showed. */
enum gpu_use gpu_use_of(const struct run *run);
void gpu_use_note(struct run *run, enum gpu_use use);

/* Whether going from the one to the other is a fall back to the CPU. */
bool gpu_use_fell_back(enum gpu_use before, enum gpu_use after);

/* Whether the program may use the GPU, and no trace has shown if its frames wait for that. */
bool program_waits_are_unchecked(const struct run *run);
void program_note_waits_checked(struct run *run);

/* Records whether its frames' times are latencies or periods, and what was taken for a frame. */
void program_note_frames(struct run *run, const struct frames *frames);

/* What came of its stages' numbers. It is NUMBERING_UNSOUGHT unless the stages are NVTX ranges. */
enum numbering program_numbering(const struct run *run);
/* Whether the program may use the GPU, and its stages are ranges, whose waits for that no trace checks. */
bool program_stage_waits_are_unchecked(const struct run *run);

/* Whether a printed time came for each frame, and is no average. */
bool program_prints_per_frame(const struct run *run, const char *metric);
void program_note_per_frame(struct run *run, const char *metric);

/* Whether ranges of several names, and several matches in a line, each got their own rows. In 0.2.0 they did
 * not. */
bool program_keeps_names_apart(const struct run *run);
void program_note_names_apart(struct facts *facts);
