/* CUPTI, opened at run time: it may be missing, and merely loading it slows every launch call. */
#pragma once

#include <cupti.h>
#include <stdbool.h>
#include <stddef.h>

/* Also delivers a buffer that has an unfinished record. Old headers call it otherwise. */
enum {
    CUPTI_FLUSH_FORCED = 1
};

struct cupti {
    __typeof__(cuptiGetVersion) *get_version;
    __typeof__(cuptiGetResultString) *result_string;
    __typeof__(cuptiGetTimestamp) *get_timestamp;
    __typeof__(cuptiSubscribe) *subscribe;
    __typeof__(cuptiEnableDomain) *enable_domain;
    __typeof__(cuptiActivityRegisterCallbacks) *register_callbacks;
    __typeof__(cuptiActivityEnable) *enable;
    __typeof__(cuptiActivityFlushAll) *flush_all;
    __typeof__(cuptiActivityGetNextRecord) *next_record;
    __typeof__(cuptiActivityGetNumDroppedRecords) *dropped_records;
};

extern struct cupti cupti;

struct cupti_refusal {
    const char *reason; /* with a remedy, in static storage; NULL if there was no refusal */
    bool root_may_help;
};

struct cupti_refusal cupti_load(void);

/* For a result other than success. */
struct cupti_refusal cupti_explain(CUptiResult result);

/* Starts tracing. `take_buffer` must give each buffer back. */
struct cupti_refusal cupti_start(CUpti_CallbackFunc note_call, CUpti_BuffersCallbackCompleteFunc take_buffer,
                                 const CUpti_ActivityKind *kinds, size_t kind_count);

void cupti_give_back(uint8_t *buffer);

void cupti_read_buffer(uint8_t *buffer, size_t valid_bytes, void (*take)(const CUpti_Activity *record));

/* The records lost since it was last asked. */
size_t cupti_take_dropped(CUcontext context, uint32_t stream_id);

/* Every release appends to its records, so the oldest layouts read them all. */
_Static_assert(offsetof(CUpti_ActivityKernel4, start) == 16 && offsetof(CUpti_ActivityKernel4, end) == 24 &&
                   offsetof(CUpti_ActivityKernel4, streamId) == 48 &&
                   offsetof(CUpti_ActivityKernel4, gridX) == 52 &&
                   offsetof(CUpti_ActivityKernel4, correlationId) == 92 &&
                   offsetof(CUpti_ActivityKernel4, name) == 104,
               "the kernel record has moved");
_Static_assert(offsetof(CUpti_ActivityMemcpy, bytes) == 8 && offsetof(CUpti_ActivityMemcpy, start) == 16 &&
                   offsetof(CUpti_ActivityMemcpy, end) == 24 &&
                   offsetof(CUpti_ActivityMemcpy, streamId) == 40 &&
                   offsetof(CUpti_ActivityMemcpy, correlationId) == 44,
               "the memcpy record has moved");
