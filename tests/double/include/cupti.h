/* The part of CUPTI that jetmark calls. The records keep the real offsets of the fields that are read. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define CUPTIAPI

typedef enum {
    CUPTI_SUCCESS,
    CUPTI_ERROR_MAX_LIMIT_REACHED = 12,
    CUPTI_ERROR_UNKNOWN = 999
} CUptiResult;
typedef enum {
    CUPTI_CB_DOMAIN_DRIVER_API = 1,
    CUPTI_CB_DOMAIN_RUNTIME_API
} CUpti_CallbackDomain;
typedef enum {
    CUPTI_ACTIVITY_KIND_MEMCPY = 1,
    CUPTI_ACTIVITY_KIND_MEMSET,
    CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL = 10,
} CUpti_ActivityKind;

enum {
    CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE = 1,
    CUPTI_ACTIVITY_MEMCPY_KIND_DTOD = 8
};

typedef uint32_t CUpti_CallbackId;
typedef struct double_context *CUcontext;
typedef struct double_subscriber *CUpti_SubscriberHandle;

enum {
    CUPTI_API_ENTER,
    CUPTI_API_EXIT
};

typedef struct {
    uint32_t correlationId;
    const char *functionName;
    int callbackSite;
} CUpti_CallbackData;

typedef struct {
    CUpti_ActivityKind kind;
} CUpti_Activity;

typedef struct {
    CUpti_ActivityKind kind;
    char gap_1[12];
    uint64_t start, end;
    char gap_2[16];
    uint32_t streamId;
    int32_t gridX, gridY, gridZ;
    char gap_3[28];
    uint32_t correlationId;
    char gap_4[8];
    const char *name;
} CUpti_ActivityKernel4;

typedef struct {
    CUpti_ActivityKind kind;
    uint8_t copyKind, srcKind, dstKind, flags;
    uint64_t bytes, start, end;
    char gap[8];
    uint32_t streamId;
    uint32_t correlationId;
} CUpti_ActivityMemcpy;

typedef void (*CUpti_CallbackFunc)(void *user, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                                   const void *data);
typedef void (*CUpti_BuffersCallbackRequestFunc)(uint8_t **buffer, size_t *size_bytes, size_t *record_limit);
typedef void (*CUpti_BuffersCallbackCompleteFunc)(CUcontext context, uint32_t stream_id, uint8_t *buffer,
                                                  size_t size_bytes, size_t valid_bytes);

CUptiResult cuptiGetVersion(uint32_t *version);
CUptiResult cuptiGetTimestamp(uint64_t *now_ns);
CUptiResult cuptiGetResultString(CUptiResult result, const char **text);
CUptiResult cuptiSubscribe(CUpti_SubscriberHandle *handle, CUpti_CallbackFunc callback, void *user);
CUptiResult cuptiEnableDomain(uint32_t enable, CUpti_SubscriberHandle handle, CUpti_CallbackDomain domain);
CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc request,
                                           CUpti_BuffersCallbackCompleteFunc complete);
CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind);
CUptiResult cuptiActivityFlushAll(uint32_t flags);
CUptiResult cuptiActivityGetNextRecord(uint8_t *buffer, size_t valid_bytes, CUpti_Activity **record);
CUptiResult cuptiActivityGetNumDroppedRecords(CUcontext context, uint32_t stream_id, size_t *count);
