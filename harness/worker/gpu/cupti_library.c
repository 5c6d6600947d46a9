/* Uses the C library alone, because it is also part of what is loaded into a user's program. */
#include "gpu/cupti_library.h"

#include <dlfcn.h>
#include <glob.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define NEEDS_ROOT "CUPTI needs root on this machine"

/* Spelled as numbers because CUDA 10's header has no names for them. */
enum {
    RESULT_INSUFFICIENT_PRIVILEGES = 35,
    RESULT_MULTIPLE_SUBSCRIBERS = 39
};

enum {
    BUFFER_BYTES = 1 << 20
};

struct cupti cupti;
static char reason[400];

/* CUPTI asks for a buffer after every flush, in the next launch call, and mapping a new one takes up to 1 ms.
 */
static uint8_t *_Atomic spare_buffer;

/* CUDA 13's CUPTI crashes instead of refusing when it cannot open these. */
static bool profiling_nodes_closed(void)
{
    glob_t nodes;
    if (glob("/dev/nvgpu/*/prof*", 0, NULL, &nodes) != 0)
        return false;
    bool closed = false;
    for (size_t i = 0; i < nodes.gl_pathc; i++)
        closed |= access(nodes.gl_pathv[i], R_OK | W_OK) != 0;
    globfree(&nodes);
    return closed;
}

static bool find(void *library, const char *name, void *slot)
{
    *(void **)slot = dlsym(library, name);
    return *(void **)slot != NULL;
}

struct cupti_refusal cupti_load(void)
{
    if (profiling_nodes_closed())
        return (struct cupti_refusal){NEEDS_ROOT, true};
    /* By soname first, so that a copy which the process already holds is shared, not doubled. */
    void *library = dlopen(JETMARK_CUPTI_SONAME, RTLD_NOW | RTLD_NOLOAD);
    if (!library)
        library = dlopen(JETMARK_CUPTI_DIR "/" JETMARK_CUPTI_SONAME, RTLD_NOW);
    if (!library)
        library = dlopen(JETMARK_CUPTI_SONAME, RTLD_NOW);
    if (library && find(library, "cuptiGetVersion", &cupti.get_version) &&
        find(library, "cuptiGetResultString", &cupti.result_string) &&
        find(library, "cuptiGetTimestamp", &cupti.get_timestamp) &&
        find(library, "cuptiSubscribe", &cupti.subscribe) &&
        find(library, "cuptiEnableDomain", &cupti.enable_domain) &&
        find(library, "cuptiActivityRegisterCallbacks", &cupti.register_callbacks) &&
        find(library, "cuptiActivityEnable", &cupti.enable) &&
        find(library, "cuptiActivityFlushAll", &cupti.flush_all) &&
        find(library, "cuptiActivityGetNextRecord", &cupti.next_record) &&
        find(library, "cuptiActivityGetNumDroppedRecords", &cupti.dropped_records))
        return (struct cupti_refusal){0};
    snprintf(reason, sizeof reason, "CUPTI cannot be loaded (%s); 'jetmark doctor' says how to get it",
             dlerror());
    return (struct cupti_refusal){reason, false};
}

struct cupti_refusal cupti_explain(CUptiResult result)
{
    if ((int)result == RESULT_INSUFFICIENT_PRIVILEGES && geteuid() != 0)
        return (struct cupti_refusal){NEEDS_ROOT, true};
    if ((int)result == RESULT_INSUFFICIENT_PRIVILEGES)
        return (struct cupti_refusal){NEEDS_ROOT ", and in a container also --cap-add SYS_ADMIN", true};
    if ((int)result == RESULT_MULTIPLE_SUBSCRIBERS || result == CUPTI_ERROR_MAX_LIMIT_REACHED)
        return (struct cupti_refusal){"CUPTI is held by another profiler; run without that profiler", false};
    const char *name = "an unknown error";
    cupti.result_string(result, &name);
    snprintf(reason, sizeof reason, "CUPTI answered %s; check that it is the one from the driver's JetPack",
             name);
    return (struct cupti_refusal){reason, false};
}

static void CUPTIAPI give_buffer(uint8_t **buffer, size_t *size_bytes, size_t *record_limit)
{
    *buffer = atomic_exchange(&spare_buffer, NULL);
    if (!*buffer)
        *buffer = malloc(BUFFER_BYTES);
    *size_bytes = *buffer ? BUFFER_BYTES : 0;
    *record_limit = 0;
}

void cupti_give_back(uint8_t *buffer)
{
    free(atomic_exchange(&spare_buffer, buffer));
}

struct cupti_refusal cupti_start(CUpti_CallbackFunc note_call, CUpti_BuffersCallbackCompleteFunc take_buffer,
                                 const CUpti_ActivityKind *kinds, size_t kind_count)
{
    /* Subscribing comes first because it is the call that notices another profiler. */
    CUpti_SubscriberHandle subscriber;
    CUptiResult result = cupti.subscribe(&subscriber, note_call, NULL);
    if (result == CUPTI_SUCCESS)
        result = cupti.enable_domain(1, subscriber, CUPTI_CB_DOMAIN_RUNTIME_API);
    if (result == CUPTI_SUCCESS)
        result = cupti.enable_domain(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API);
    if (result == CUPTI_SUCCESS)
        result = cupti.register_callbacks(give_buffer, take_buffer);
    for (size_t i = 0; result == CUPTI_SUCCESS && i < kind_count; i++)
        result = cupti.enable(kinds[i]);
    return result == CUPTI_SUCCESS ? (struct cupti_refusal){0} : cupti_explain(result);
}

void cupti_read_buffer(uint8_t *buffer, size_t valid_bytes, void (*take)(const CUpti_Activity *record))
{
    for (CUpti_Activity *record = NULL;
         valid_bytes && cupti.next_record(buffer, valid_bytes, &record) == CUPTI_SUCCESS;)
        take(record);
}

size_t cupti_take_dropped(CUcontext context, uint32_t stream_id)
{
    size_t count = 0;
    return cupti.dropped_records(context, stream_id, &count) == CUPTI_SUCCESS ? count : 0;
}
