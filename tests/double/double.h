/*
 * A scriptable stand-in for CUDA and CUPTI. Work runs on the CPU, at once. JETMARK_DOUBLE holds the script,
 * as blank-separated words:
 *
 *   board=orin|nano|discrete    which attributes to report; orin if not given
 *   driver=none|old|denied      no usable GPU, for that reason
 *   wrong-arch                  every launch is refused
 *   alloc-fails=BYTES           allocations of that size fail
 *   corrupt-copy=BYTES          copies of that size flip one bit
 *   idle=KERNEL|graphs|all      reports success and computes nothing
 *   wrong=KERNEL                its first thread does nothing
 *   crash=, hang=, sticky=KERNEL   the process dies, stops, or loses its context
 *   cupti=refuse|busy|crash|silent  CUPTI fails as it starts
 *   cupti-drop=, cupti-lose=, cupti-untimed=, cupti-stretch=KERNEL   that kernel's records go wrong
 *   kernel-ns=N                 what CUPTI reports for every kernel
 *   slow=KERNEL                 it takes 2 ms more
 *   log=FILE                    gets a line for each process, launch and subscription
 *   shape=KERNEL                the log also gets its launch shape and how often it prefetched
 *
 * As on a Jetson, managed pages fault between a launch and the next synchronisation unless the board is
 * discrete.
 */
#pragma once

#include <cuda_runtime_api.h>
#include <stdbool.h>
#include <stdint.h>

/* What a block may have without asking for more. */
#define DOUBLE_SHARED_BYTES (48 << 10)

/* The value of key=value, "" for a bare word, or NULL. */
const char *script_value(const char *key);
bool script_says(const char *key, const char *value);
uint64_t script_number(const char *key);
void script_log(const char *event);

/* Every runtime call that does work starts here; the result is the sticky error, if there is one. */
#define call_begin() call_named(__func__)
cudaError_t call_named(const char *name);
void call_make_sticky(void);

bool memory_is_pageable(const void *memory);
void memory_set_gpu_busy(bool busy);

void trace_call(const char *name);
void trace_kernel(const char *name, int64_t start_ns, int64_t end_ns);
void trace_copy(enum cudaMemcpyKind kind, size_t bytes, int64_t start_ns, int64_t end_ns);
