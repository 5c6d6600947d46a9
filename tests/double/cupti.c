/* The double's CUPTI. It delivers records newest first, so that only matching by id can get them right. */
#include "double.h"
#include "util/clock.h"

#include <cupti.h>
#include <dlfcn.h>
#include <glib.h>
#include <linux/memfd.h>
#include <signal.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

union record {
    CUpti_Activity any;
    CUpti_ActivityKernel4 kernel;
    CUpti_ActivityMemcpy copy;
};

/* CUPTI counts from 1970, and not as the host timer does. */
#define EPOCH_NS INT64_C(1700000000000000000)

enum {
    RECORDS_PER_BUFFER = 1000
};

static CUpti_CallbackFunc on_call;
static CUpti_BuffersCallbackRequestFunc request_buffer;
static CUpti_BuffersCallbackCompleteFunc complete_buffer;
static bool enabled[CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL + 1];
static bool calls_enabled;
static bool has_context;
static gulong tracing_us;
static int64_t call_ns; /* that each call takes */
static uint32_t correlation_id;
static union record pending[RECORDS_PER_BUFFER];
static size_t pending_count;
static size_t dropped_count;
static GRecMutex lock;

/* As the driver does: it opens the device, for as long as the process lasts, and loads any tracer. */
static void start_cuda(void)
{
    syscall(SYS_memfd_create, "/dev/nvidia0", MFD_CLOEXEC);
    call_ns = (int64_t)script_number("call-ns");
    const char *path = g_getenv("CUDA_INJECTION64_PATH");
    void *library = path ? dlopen(path, RTLD_NOW) : NULL;
    int (*start)(void);
    if (library && (*(void **)&start = dlsym(library, "InitializeInjection")))
        start();
}

static void call_back(const char *name, int site)
{
    CUpti_CallbackData data = {correlation_id, name, site};
    on_call(NULL, CUPTI_CB_DOMAIN_RUNTIME_API, g_quark_from_static_string(name), &data);
}

/* A call returns at once, unless it does that itself with trace_return(). */
void trace_call(const char *name)
{
    if (!correlation_id)
        start_cuda();
    correlation_id++;
    if (calls_enabled)
        call_back(name, CUPTI_API_ENTER);
    for (int64_t until_ns = call_ns ? clock_now_ns() + call_ns : 0; until_ns && clock_now_ns() < until_ns;) {
    }
    if (!calls_enabled)
        return;
    if (tracing_us)
        g_usleep(tracing_us);
    if (!g_str_equal(name, "cudaDeviceSynchronize"))
        call_back(name, CUPTI_API_EXIT);
}

void trace_return(const char *name)
{
    if (calls_enabled)
        call_back(name, CUPTI_API_EXIT);
}

uint32_t trace_correlation_id(void)
{
    return correlation_id;
}

void trace_note_context(void)
{
    has_context = true;
}

static void keep(union record record)
{
    if (!enabled[record.any.kind] || script_says("cupti", "silent"))
        return;
    g_rec_mutex_lock(&lock);
    pending[pending_count++] = record;
    if (pending_count == RECORDS_PER_BUFFER)
        cuptiActivityFlushAll(1);
    g_rec_mutex_unlock(&lock);
}

static void trace_kernel(const char *name, uint32_t id, int64_t start_ns, int64_t end_ns)
{
    if (script_value("kernel-ns"))
        end_ns = start_ns + (int64_t)script_number("kernel-ns");
    if (script_says("cupti-stretch", name))
        end_ns += 1000000000;
    if (script_says("cupti-untimed", name))
        start_ns = end_ns = 0;
    dropped_count += script_says("cupti-drop", name);
    if (!script_says("cupti-drop", name) && !script_says("cupti-lose", name))
        keep((union record){.kernel = {.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
                                       .start = start_ns,
                                       .end = end_ns,
                                       .correlationId = id,
                                       .name = name}});
}

static void trace_copy(enum cudaMemcpyKind kind, size_t bytes, uint32_t id, int64_t start_ns, int64_t end_ns)
{
    uint8_t copy_kind = kind == cudaMemcpyDeviceToDevice ? CUPTI_ACTIVITY_MEMCPY_KIND_DTOD : (uint8_t)kind;
    if (!script_says("cupti-lose", "copies"))
        keep((union record){
            .copy = {.kind = CUPTI_ACTIVITY_KIND_MEMCPY,
                     .copyKind = copy_kind,
                     .srcKind = script_says("cupti", "pageable") ? CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE : 0,
                     .bytes = bytes,
                     .start = start_ns,
                     .end = end_ns,
                     .correlationId = id}});
}

void trace_work(const struct work *work, int64_t start_ns, int64_t end_ns)
{
    if (work->kernel)
        trace_kernel(work->kernel, work->correlation_id, EPOCH_NS + start_ns, EPOCH_NS + end_ns);
    else if (work->copy)
        trace_copy(work->copy, work->bytes, work->correlation_id, EPOCH_NS + start_ns, EPOCH_NS + end_ns);
}

CUptiResult cuptiGetVersion(uint32_t *version)
{
    *version = 24;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiGetTimestamp(uint64_t *now_ns)
{
    *now_ns = EPOCH_NS + clock_now_ns();
    return CUPTI_SUCCESS;
}

CUptiResult cuptiGetResultString(CUptiResult result, const char **text)
{
    *text = "CUPTI_ERROR_UNKNOWN";
    return CUPTI_SUCCESS;
}

/* By all processes that share the log. */
static uint64_t subscriptions_so_far(void)
{
    g_autofree char *log = NULL;
    if (!script_value("tracing-from") || !g_file_get_contents(script_value("log"), &log, NULL, NULL))
        return 0;
    g_auto(GStrv) parts = g_strsplit(log, "subscribe", -1);
    return g_strv_length(parts) - 1;
}

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle *handle, CUpti_CallbackFunc callback, void *user)
{
    script_log("subscribe");
    if (script_says("cupti", "crash") || (script_says("cupti", "old") && has_context))
        raise(SIGKILL);
    if (script_says("cupti", "busy") || on_call)
        return (CUptiResult)39;
    if (subscriptions_so_far() >= script_number("tracing-from"))
        tracing_us = script_number("tracing-us");
    *handle = NULL;
    on_call = callback;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiEnableDomain(uint32_t enable, CUpti_SubscriberHandle handle, CUpti_CallbackDomain domain)
{
    calls_enabled = enable;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc request,
                                           CUpti_BuffersCallbackCompleteFunc complete)
{
    request_buffer = request;
    complete_buffer = complete;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind)
{
    if (script_says("cupti", "refuse"))
        return (CUptiResult)35;
    enabled[kind] = true;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityFlushAll(uint32_t flags)
{
    script_log("flush");
    g_rec_mutex_lock(&lock);
    if (pending_count && (flags || !script_says("cupti", "old"))) {
        uint8_t *buffer;
        size_t size_bytes;
        size_t record_limit;
        request_buffer(&buffer, &size_bytes, &record_limit);
        size_t valid_bytes = 0;
        for (; pending_count; valid_bytes += sizeof *pending)
            memcpy(buffer + valid_bytes, &pending[--pending_count], sizeof *pending);
        complete_buffer(NULL, 0, buffer, size_bytes, valid_bytes);
    }
    g_rec_mutex_unlock(&lock);
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNextRecord(uint8_t *buffer, size_t valid_bytes, CUpti_Activity **record)
{
    uint8_t *next = *record ? (uint8_t *)*record + sizeof(union record) : buffer;
    *record = (CUpti_Activity *)(void *)next;
    return next < buffer + valid_bytes ? CUPTI_SUCCESS : CUPTI_ERROR_MAX_LIMIT_REACHED;
}

CUptiResult cuptiActivityGetNumDroppedRecords(CUcontext context, uint32_t stream_id, size_t *count)
{
    *count = dropped_count;
    dropped_count = 0;
    return CUPTI_SUCCESS;
}
