/*
 * A scriptable stand-in for CUDA and CUPTI. Work is queued by stream, and done on the CPU when it is waited
 * for. JETMARK_DOUBLE holds the script, as blank-separated words:
 *
 *   board=orin|nano|thor|discrete   which attributes to report; orin if not given
 *   driver=none|old|denied      no usable GPU, for that reason
 *   no-priorities               all streams are equal
 *   wrong-arch                  every launch is refused
 *   alloc-fails=BYTES           allocations of that size fail
 *   memory-bytes=BYTES          allocations beyond that much in all fail
 *   block-bytes=BYTES           so do those that are larger than that
 *   card-bytes=BYTES            the memory that cudaMemGetInfo() counts down from
 *   ram=SYSROOT                 plays the kernel's counts of memory in a fixture; see ram.c
 *   corrupt-copy=BYTES          copies of that size flip one bit
 *   corrupt-end=BYTES           copies of that size get their last byte wrong
 *   tracing-us=N                each call takes that much longer once CUPTI traces
 *   tracing-from=N              but only from the Nth subscription in the log on
 *   idle=KERNEL|graphs|all      reports success and computes nothing
 *   wrong=KERNEL                its first thread does nothing
 *   crash=, hang=, sticky=KERNEL   the process dies, stops, or loses its context
 *   cupti=refuse|busy|crash|silent  CUPTI fails as it starts
 *   cupti=old                   as before 11.7: it crashes if it attaches late, and withholds records until
 * forced cupti-drop=, cupti-lose=, cupti-untimed=, cupti-stretch=KERNEL   that kernel's records go wrong
 *   kernel-ns=N                 what CUPTI reports for every kernel
 *   slow=KERNEL                 it takes 2 ms more, or as long as slow-us=N says
 *   slow-call                   each launch call takes 2 ms
 *   power-hungry=KERNEL         it lowers the clock by 12% for 30 ms
 *   hungry-from=N               but only from its Nth launch on
 *   governor=FOLDER             plays a Jetson's governor in a fixture's devfreq folder; see governor.c
 *   forgetful                   that governor remembers no load
 *   log=FILE                    gets a line for each process, launch, subscription and flush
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

/* Reports an error that cudaGetLastError() gives once. */
cudaError_t call_fail(cudaError_t status);
void clock_drop_for_power(void);

/* After each allocation and each free. */
void ram_note_context(void);
void ram_note_held(size_t device_bytes);

void memory_set_gpu_busy(bool busy);
/* The size of all the allocations that these words point into. */
size_t memory_bytes_behind(const void *words, size_t size_bytes);

struct work {
    /* Does it, and returns what it would cost a GPU in cycles, or 0 for as long as it took. Frees `data`. */
    double (*run)(void *data);
    void *data;
    const char *kernel;       /* for CUPTI: a kernel of this name, */
    enum cudaMemcpyKind copy; /* or else a copy of this kind, or neither */
    size_t bytes;
    int64_t *time_ns; /* gets the time at which the stream came to it */
    uint32_t correlation_id;
    int64_t queued_ns;
};

void queue_add(cudaStream_t handle, struct work work);
/* Does the work that is queued. It still counts as pending until it has been waited for. */
void queue_run(cudaStream_t handle);
/* Has a thread run a kernel that waits for the host, until the stream is next waited for. */
void queue_run_beside(cudaStream_t handle, void *(*run)(void *), void *data);
bool queue_has_work(void);

/* With a governor, the process has a clock of its own, on which the GPU's work takes what it costs. */
bool governor_is_played(void);
/* Returns when the work starts, and sets when it ends. */
int64_t governor_schedule(int64_t queued_ns, double cycles, int64_t took_ns, int64_t *end_ns);
void governor_set_resident(bool resident);
/* Sets that clock, to hide the time that the CPU took, or to wait. */
void governor_set_now(int64_t now_ns);

void trace_call(const char *name);
void trace_return(const char *name);
uint32_t trace_correlation_id(void);
void trace_note_context(void);
void trace_work(const struct work *work, int64_t start_ns, int64_t end_ns);
