/* Notes the work that each thread gives the GPU, and reports each wait for it to jetmark. */
#pragma once

#include <stdint.h>

/* What a function of the driver does. */
enum call_kind {
    CALL_LAUNCH,    /* of the kernel that is its first argument */
    CALL_LAUNCH_EX, /* of its second */
    CALL_LAUNCH_GRAPH,
    CALL_COPY_TO_DEVICE,
    CALL_COPY_TO_HOST,
    CALL_COPY_ANYWHERE,
    CALL_WAIT_FOR_STREAM,
    CALL_WAIT_FOR_CONTEXT,
    CALL_WAIT_FOR_EVENT,
    CALL_WAIT_FOR_COPY,
    CALL_GET_ADDRESS
};

/* Maps jetmark's file. It is called once the program has found CUDA, so that other processes pay nothing. */
void waits_attach(void);

void waits_note_launch(uintptr_t kernel);
void waits_note_copy(enum call_kind kind);

/* Round a call that waits. The first returns when it began, or 0 if it is not to be reported. */
int64_t waits_begin(void);
void waits_end(enum call_kind kind, int64_t start_ns);
