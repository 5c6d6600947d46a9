/*
 * libjetmark-waits.so, which is preloaded into the user's program to see its waits for the GPU. It needs no
 * root and no CUPTI. CUDA's runtime, which is often linked statically, finds the driver's functions with
 * dlsym(), so that is where this library hands out its stand-ins. It uses the C library alone, and prints
 * nothing.
 */
#include "hook/wrappers.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stddef.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))

/* The version that glibc has had since it first ran on this processor. */
#ifdef __aarch64__
#define DLSYM_VERSION "GLIBC_2.17"
#else
#define DLSYM_VERSION "GLIBC_2.2.5"
#endif

enum {
    CUDA_ERROR_NOT_INITIALIZED = 3
};

typedef void *dlsym_function(void *library, const char *name);

static __attribute__((noinline)) dlsym_function *real_dlsym(void)
{
    static dlsym_function *_Atomic found;
    if (!found) {
        union {
            void *address;
            dlsym_function *function;
        } symbol = {dlvsym(RTLD_NEXT, "dlsym", DLSYM_VERSION)};
        found = symbol.function;
    }
    return found;
}

/*
 * What RTLD_NEXT and RTLD_DEFAULT find depends on who calls. So the real dlsym() must be reached by a jump,
 * which leaves the caller's address in place; the Makefile builds this file so that the last statement is
 * one.
 */
EXPORTED void *dlsym(void *restrict handle, const char *restrict name)
{
    dlsym_function *real = real_dlsym();
    bool names_a_library = handle != RTLD_NEXT && handle != RTLD_DEFAULT;
    if (names_a_library && wrappers_cover(name))
        return wrappers_wrap(name, real(handle, name));
    return real(handle, name);
}

/* The driver may have been loaded for one library alone, and is then not among those that come next. */
static driver_function *stand_in_for(const char *name)
{
    void *function = real_dlsym()(RTLD_NEXT, name);
    void *driver = function ? NULL : dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    if (driver)
        function = real_dlsym()(driver, name);
    void *address = wrappers_wrap(name, function);
    driver_function *stand_in;
    memcpy(&stand_in, &address, sizeof stand_in);
    return stand_in;
}

/* For a program that is linked with the driver itself. */
#define INTERPOSE(name)                                                            \
    EXPORTED driver_function name;                                                 \
    int name(DRIVER_PARAMETERS)                                                    \
    {                                                                              \
        static driver_function *_Atomic stand_in;                                  \
        if (!stand_in)                                                             \
            stand_in = stand_in_for(#name);                                        \
        driver_function *function = stand_in;                                      \
        return function ? function(DRIVER_ARGUMENTS) : CUDA_ERROR_NOT_INITIALIZED; \
    }

INTERPOSE(cuLaunchKernel)
INTERPOSE(cuGraphLaunch)
INTERPOSE(cuStreamSynchronize)
INTERPOSE(cuCtxSynchronize)
INTERPOSE(cuEventSynchronize)
INTERPOSE(cuMemcpyDtoH_v2)
