#include "hook/wrappers.h"

#include "hook/waits.h"

#include <stdatomic.h>
#include <stddef.h>
#include <string.h>

/* Each graph has a handle of its own, also those that take turns at the same work, so all count as one
 * kernel. */
#define ANY_GRAPH 1

static const struct known_function {
    const char *name;
    enum call_kind kind;
} KNOWN[] = {
    {"cuLaunchKernel", CALL_LAUNCH},
    {"cuLaunchCooperativeKernel", CALL_LAUNCH},
    {"cuLaunchKernelEx", CALL_LAUNCH_EX},
    {"cuGraphLaunch", CALL_LAUNCH_GRAPH},
    {"cuMemcpyHtoD", CALL_COPY_TO_DEVICE},
    {"cuMemcpyHtoDAsync", CALL_COPY_TO_DEVICE},
    {"cuMemcpyDtoHAsync", CALL_COPY_TO_HOST},
    {"cuMemcpyAsync", CALL_COPY_ANYWHERE},
    {"cuStreamSynchronize", CALL_WAIT_FOR_STREAM},
    {"cuCtxSynchronize", CALL_WAIT_FOR_CONTEXT},
    {"cuEventSynchronize", CALL_WAIT_FOR_EVENT},
    {"cuMemcpyDtoH", CALL_WAIT_FOR_COPY},
    {"cuMemcpy", CALL_WAIT_FOR_COPY},
    {"cuMemcpy2D", CALL_WAIT_FOR_COPY},
    {"cuMemcpy2DUnaligned", CALL_WAIT_FOR_COPY},
    {"cuGetProcAddress", CALL_GET_ADDRESS},
};

enum {
    /* A function has up to four forms: an old and a new one, each for two kinds of default stream. */
    SLOT_COUNT = 64
};

/* Wrapper number n passes its calls on to the function in slot n. A slot is filled once. */
static struct slot {
    driver_function *_Atomic function;
    _Atomic enum call_kind kind;
} slots[SLOT_COUNT];

static const struct known_function *known_as(const char *name)
{
    if (!name || name[0] != 'c' || name[1] != 'u')
        return NULL;
    size_t length = strcspn(name, "_");
    for (size_t n = 0; n < sizeof KNOWN / sizeof *KNOWN; n++)
        if (strlen(KNOWN[n].name) == length && strncmp(KNOWN[n].name, name, length) == 0)
            return &KNOWN[n];
    return NULL;
}

bool wrappers_cover(const char *name)
{
    return known_as(name) != NULL;
}

/* Since CUDA 11.3 the runtime asks the driver for its functions, with a name and a place for the answer. */
static void wrap_answer(uintptr_t name, uintptr_t place)
{
    void **function = (void **)place;                         // NOLINT(performance-no-int-to-ptr)
    *function = wrappers_wrap((const char *)name, *function); // NOLINT(performance-no-int-to-ptr)
}

static int pass_on(const struct slot *slot, DRIVER_PARAMETERS)
{
    driver_function *function = slot->function;
    enum call_kind kind = slot->kind;
    int status;
    switch (kind) {
    case CALL_LAUNCH:
        waits_note_launch(a);
        break;
    case CALL_LAUNCH_EX:
        waits_note_launch(b);
        break;
    case CALL_LAUNCH_GRAPH:
        waits_note_launch(ANY_GRAPH);
        break;
    case CALL_COPY_TO_DEVICE:
    case CALL_COPY_TO_HOST:
    case CALL_COPY_ANYWHERE:
        waits_note_copy(kind);
        break;
    case CALL_GET_ADDRESS:
        status = function(DRIVER_ARGUMENTS);
        if (status == 0 && b)
            wrap_answer(a, b);
        return status;
    default: {
        int64_t start_ns = waits_begin();
        status = function(DRIVER_ARGUMENTS);
        waits_end(kind, start_ns);
        return status;
    }
    }
    return function(DRIVER_ARGUMENTS);
}

/* The wrappers are numbered in octal, 000 to 077. */
// clang-format off
#define EIGHT_OF(each, row) each(row##0) each(row##1) each(row##2) each(row##3) each(row##4) each(row##5) each(row##6) each(row##7)
#define ALL_OF(each) EIGHT_OF(each, 00) EIGHT_OF(each, 01) EIGHT_OF(each, 02) EIGHT_OF(each, 03) \
                     EIGHT_OF(each, 04) EIGHT_OF(each, 05) EIGHT_OF(each, 06) EIGHT_OF(each, 07)
#define DEFINE_WRAPPER(number) static int wrapper_##number(DRIVER_PARAMETERS) { return pass_on(&slots[number], DRIVER_ARGUMENTS); }
#define NAME_WRAPPER(number) wrapper_##number,

ALL_OF(DEFINE_WRAPPER)
static driver_function *const WRAPPERS[SLOT_COUNT] = {ALL_OF(NAME_WRAPPER)};
// clang-format on

void *wrappers_wrap(const char *name, void *function)
{
    const struct known_function *known = known_as(name);
    if (!known || !function)
        return function;
    waits_attach();
    driver_function *wanted;
    memcpy(&wanted, &function, sizeof wanted);
    for (int n = 0; n < SLOT_COUNT; n++) {
        if (wanted == WRAPPERS[n])
            return function;
        driver_function *held = NULL;
        bool was_free = atomic_compare_exchange_strong(&slots[n].function, &held, wanted);
        if (!was_free && held != wanted)
            continue;
        slots[n].kind = known->kind;
        void *wrapper;
        memcpy(&wrapper, &WRAPPERS[n], sizeof wrapper);
        return wrapper;
    }
    return function;
}
