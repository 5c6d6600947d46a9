/*
 * The little of NVTX's injection interface that jetmark needs. It has been frozen since NVTX 2, and is
 * spelled out here so that frames can be measured by a jetmark that was built without a CUDA toolkit.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef void (*nvtx_function)(void);

enum {
    NVTX_CALLBACKS_TABLE = 1
};

struct nvtx_callbacks {
    size_t size_bytes;
    int (*get_module)(int module, nvtx_function ***slots, unsigned *last_slot);
};

enum nvtx_module {
    NVTX_CORE = 1,
    NVTX_DOMAINS = 5
};
enum nvtx_message {
    NVTX_ASCII = 1,
    NVTX_WIDE,
    NVTX_REGISTERED
};
enum nvtx_payload {
    NVTX_UINT64 = 1,
    NVTX_INT64,
    NVTX_DOUBLE,
    NVTX_UINT32,
    NVTX_INT32,
    NVTX_FLOAT
};

struct nvtx_event {
    uint16_t version;
    uint16_t size_bytes;
    uint32_t category_and_colour[3];
    int32_t payload_type;
    int32_t reserved;
    union {
        uint64_t as_uint64;
        double as_double;
        uint32_t as_uint32;
        int32_t as_int32;
        float as_float;
    } payload;
    int32_t message_type;
    const void *message;
};
