/* What a function of CUDA's runtime or driver does to a frame, going by its name. */
#pragma once

#include <stdbool.h>
#include <string.h>

/* What the tracer does in a thread of the program is logged as a call of this name. */
#define TRACERS_OWN_CALL "jetmark fetches its records"

enum cuda_call {
    CUDA_CALL_OTHER,
    CUDA_CALL_LAUNCH,
    CUDA_CALL_LAUNCH_GRAPH,
    CUDA_CALL_QUEUE_COPY, /* or a fill */
    CUDA_CALL_BLOCKING_COPY,
    CUDA_CALL_WAIT,
    CUDA_CALL_POLL,
    CUDA_CALL_TRACER,
    CUDA_CALL_ALLOCATE /* or free, or register */
};

static inline bool cuda_call_manages_memory(const char *name)
{
    static const char *const parts[] = {"Malloc",       "MemAlloc",       "HostAlloc",   "Free",
                                        "HostRegister", "HostUnregister", "MemCreate",   "MemRelease",
                                        "MemMap",       "MemUnmap",       "MemSetAccess"};
    /* A stream's pool keeps its memory, and a graph may use it. */
    if (strstr(name, "Async"))
        return false;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        if (strstr(name, parts[i]))
            return true;
    return false;
}

static inline enum cuda_call cuda_call_of(const char *name)
{
    if (strcmp(name, TRACERS_OWN_CALL) == 0)
        return CUDA_CALL_TRACER;
    if (strstr(name, "GraphLaunch"))
        return CUDA_CALL_LAUNCH_GRAPH;
    if (strstr(name, "Graphics") && strstr(name, "egister"))
        return CUDA_CALL_ALLOCATE;
    /* These only describe work, as cudaGraphAddMemcpyNode does. */
    if (strstr(name, "Graph"))
        return CUDA_CALL_OTHER;
    if (strstr(name, "LaunchKernel") || strstr(name, "LaunchCooperativeKernel"))
        return CUDA_CALL_LAUNCH;
    if (strstr(name, "Memset"))
        return CUDA_CALL_QUEUE_COPY;
    if (strstr(name, "Memcpy"))
        return strstr(name, "Async") ? CUDA_CALL_QUEUE_COPY : CUDA_CALL_BLOCKING_COPY;
    if (strstr(name, "Synchronize"))
        return CUDA_CALL_WAIT;
    if (strstr(name, "StreamQuery") || strstr(name, "EventQuery"))
        return CUDA_CALL_POLL;
    return cuda_call_manages_memory(name) ? CUDA_CALL_ALLOCATE : CUDA_CALL_OTHER;
}
