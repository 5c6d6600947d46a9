/*
 * libjetmark-frames.so, which NVTX loads into the user's program. It is a guest there: it uses the C library
 * alone, prints nothing, takes no signal, and does not lock for a range. This file has NVTX's entry points,
 * and tells which ranges are frames or stages.
 */
#include "tracer/nvtx_abi.h"
#include "tracer/open_frames.h"
#include "tracer/shared_frames.h"

#include <fnmatch.h>
#include <pthread.h>
#include <search.h>

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum {
    NAME_BYTES = 512
};

struct pattern {
    char glob[FRAME_PATTERN_BYTES];
    size_t literal_bytes; /* with which the glob begins */
    bool names_a_domain;
    uint32_t role;
};

static struct frame_header *header;
static struct frame_header *stage_header; /* NULL if there are no stages */
static struct pattern patterns[1 + FRAME_MOST_STAGES];
static int pattern_count;
static uint32_t all_roles;

/* A handle points at the domain's name. The first is the default domain. */
typedef char domain_name[64];
static domain_name domains[MOST_DOMAINS];
static pthread_mutex_t handles_lock = PTHREAD_MUTEX_INITIALIZER;

/* The handle of a registered string is a struct range, which is this one if it has no role. */
static const struct range NO_ROLE;
static void *registered_ranges; /* a tree of tsearch() */

/* Where a range and its name are put together. */
struct name_room {
    struct range range;
    char narrowed[NAME_BYTES];
    char with_domain[sizeof(domain_name) + NAME_BYTES];
};

static int index_of(const domain_name *domain)
{
    uintptr_t index = ((uintptr_t)domain - (uintptr_t)domains) / sizeof *domains;
    return index < MOST_DOMAINS ? (int)index : 0;
}

static void note_seen(struct frame_header *in, const char *name)
{
    uint32_t hash = 1;
    for (const char *c = name; *c; c++)
        hash = hash * 31 + (unsigned char)*c;
    hash |= 1U << 31;
    for (int i = 0; i < FRAME_SEEN_NAMES && in->seen[i].hash != hash; i++) {
        if (!in->seen[i].hash && atomic_compare_exchange_strong(&in->seen[i].hash, &(uint32_t){0}, hash)) {
            memcpy(in->seen[i].name, name, strnlen(name, sizeof in->seen[i].name - 1));
            return;
        }
    }
}

static bool fits(const struct pattern *pattern, const char *name)
{
    /* This settles it for most ranges, and saves them a call. */
    if (pattern->literal_bytes && name[0] != pattern->glob[0])
        return false;
    const char *rest = pattern->glob + pattern->literal_bytes;
    if (strncmp(name, pattern->glob, pattern->literal_bytes) != 0)
        return false;
    if (!*rest)
        return !name[pattern->literal_bytes];
    return strcmp(rest, "*") == 0 || fnmatch(pattern->glob, name, 0) == 0;
}

static const char *with_domain(const domain_name *domain, const char *name, struct name_room *room)
{
    if (!index_of(domain))
        return name;
    char *end = stpcpy(room->with_domain, domains[index_of(domain)]);
    *end++ = ':';
    size_t length = strnlen(name, NAME_BYTES - 1);
    memcpy(end, name, length);
    end[length] = '\0';
    return room->with_domain;
}

/* Names are kept only while an error may yet have to list them. */
static void note_name(const char *name, uint32_t roles)
{
    bool is_passed_over = all_roles & ~roles & ROLE_FRAME;
    if (is_passed_over && !atomic_load_explicit(&header->matched, memory_order_relaxed))
        note_seen(header, name);
    if (stage_header &&
        atomic_load_explicit(&stage_header->matched, memory_order_relaxed) != (all_roles & ROLES_OF_STAGES))
        note_seen(stage_header, name);
}

/* NULL if it has no role. In a domain, its name is DOMAIN:NAME. */
static const struct range *range_called(const domain_name *domain, const char *name, struct name_room *room)
{
    if (!name)
        return NULL;
    uint32_t roles = 0;
    for (const struct pattern *pattern = patterns; pattern < patterns + pattern_count; pattern++)
        if (fits(pattern, name) ||
            (pattern->names_a_domain && fits(pattern, with_domain(domain, name, room))))
            roles |= pattern->role;
    note_name(name, roles);
    if (!roles)
        return NULL;
    room->range = (struct range){with_domain(domain, name, room), roles, FRAME_NO_NUMBER};
    return &room->range;
}

/* As UTF-8, whatever the program's locale. */
static const char *narrow(const wchar_t *wide, char name[NAME_BYTES])
{
    char *out = name;
    for (; wide && *wide && out < name + NAME_BYTES - 5; wide++) {
        uint32_t letter = (uint32_t)*wide;
        int more = (letter > 0x7F) + (letter > 0x7FF) + (letter > 0xFFFF);
        *out++ = (char)((more ? 0xFF80U >> more : 0) | letter >> 6 * more);
        while (more--)
            *out++ = (char)(0x80 | (letter >> 6 * more & 0x3F));
    }
    *out = '\0';
    return name;
}

static const struct range *wide_range(const domain_name *domain, const wchar_t *wide, struct name_room *room)
{
    return range_called(domain, narrow(wide, room->narrowed), room);
}

static const struct range *range_of_message(const domain_name *domain, const struct nvtx_event *event,
                                            struct name_room *room)
{
    switch (event->message_type) {
    case NVTX_REGISTERED:
        return event->message == &NO_ROLE ? NULL : event->message;
    case NVTX_WIDE:
        return wide_range(domain, event->message, room);
    case NVTX_ASCII:
        return range_called(domain, event->message, room);
    default:
        return NULL;
    }
}

/* A whole number is the same in every type. Any other, such as a time stamp, is known by its bits. */
static uint64_t number_of_real(double real)
{
    if (real > -0x1p63 && real < 0x1p63 && (double)(int64_t)real == real)
        return (uint64_t)(int64_t)real;
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    return bits;
}

static uint64_t frame_number_of(const struct nvtx_event *event)
{
    switch (event->payload_type) {
    case NVTX_UINT64:
    case NVTX_INT64:
        return event->payload.as_uint64;
    case NVTX_UINT32:
        return event->payload.as_uint32;
    case NVTX_INT32:
        return (uint64_t)(int64_t)event->payload.as_int32;
    case NVTX_DOUBLE:
        return number_of_real(event->payload.as_double);
    case NVTX_FLOAT:
        return number_of_real(event->payload.as_float);
    default:
        return FRAME_NO_NUMBER;
    }
}

static const struct range *event_range(const domain_name *domain, const struct nvtx_event *event,
                                       struct name_room *room)
{
    if (!event || event->size_bytes < sizeof *event)
        return NULL;
    const struct range *range = range_of_message(domain, event, room);
    if (!range)
        return NULL;
    room->range = (struct range){range->name, range->roles, frame_number_of(event)};
    return &room->range;
}

static const domain_name *domain_create(const char *name)
{
    pthread_mutex_lock(&handles_lock);
    int i = 1;
    while (name && i < MOST_DOMAINS - 1 && *domains[i] && strncmp(domains[i], name, sizeof *domains - 1) != 0)
        i++;
    if (name && !*domains[i])
        memcpy(domains[i], name, strnlen(name, sizeof *domains - 1));
    pthread_mutex_unlock(&handles_lock);
    return (const domain_name *)&domains[name && *name ? i : 0];
}

static const domain_name *domain_create_wide(const wchar_t *wide)
{
    char name[NAME_BYTES];
    return domain_create(narrow(wide, name));
}

static int compare_ranges(const void *left, const void *right)
{
    const struct range *first = left;
    const struct range *second = right;
    if (first->roles != second->roles)
        return first->roles < second->roles ? -1 : 1;
    return strcmp(first->name, second->name);
}

/* NVTX never gives a registered string back, so the copy lasts as long as the process. Some programs register
 * the same string in every frame, and get the same copy. */
static const struct range *handle_of(const struct range *range)
{
    struct range *copy = range ? malloc(sizeof *copy + strlen(range->name) + 1) : NULL;
    if (!copy)
        return &NO_ROLE;
    *copy = *range;
    copy->name = memcpy(copy + 1, range->name, strlen(range->name) + 1);
    pthread_mutex_lock(&handles_lock);
    struct range **found = tsearch(copy, &registered_ranges, compare_ranges);
    const struct range *handle = found ? *found : &NO_ROLE;
    pthread_mutex_unlock(&handles_lock);
    if (handle != copy)
        free(copy);
    return handle;
}

static const struct range *register_ascii(const domain_name *domain, const char *name)
{
    struct name_room room;
    return handle_of(range_called(domain, name, &room));
}

static const struct range *register_wide(const domain_name *domain, const wchar_t *name)
{
    struct name_room room;
    return handle_of(wide_range(domain, name, &room));
}

static uint64_t domain_start(const domain_name *domain, const struct nvtx_event *event)
{
    struct name_room room;
    return open_frames_start(event_range(domain, event, &room));
}

static void domain_end(const domain_name *domain, uint64_t id)
{
    (void)domain;
    open_frames_end(id);
}

static int domain_push(const domain_name *domain, const struct nvtx_event *event)
{
    struct name_room room;
    return open_frames_push(index_of(domain), event_range(domain, event, &room));
}

static int domain_pop(const domain_name *domain)
{
    return open_frames_pop(index_of(domain));
}

static uint64_t start_event(const struct nvtx_event *event)
{
    return domain_start(NULL, event);
}

static uint64_t start_ascii(const char *name)
{
    struct name_room room;
    return open_frames_start(range_called(NULL, name, &room));
}

static uint64_t start_wide(const wchar_t *name)
{
    struct name_room room;
    return open_frames_start(wide_range(NULL, name, &room));
}

static int push_event(const struct nvtx_event *event)
{
    return domain_push(NULL, event);
}

static int push_ascii(const char *name)
{
    struct name_room room;
    return open_frames_push(0, range_called(NULL, name, &room));
}

static int push_wide(const wchar_t *name)
{
    struct name_room room;
    return open_frames_push(0, wide_range(NULL, name, &room));
}

static int pop(void)
{
    return domain_pop(NULL);
}

/* Another thread of the parent may have held it. */
static void free_the_lock(void)
{
    pthread_mutex_init(&handles_lock, NULL);
}

static void add_pattern(const char *glob, uint32_t role)
{
    if (!*glob)
        return;
    struct pattern *pattern = &patterns[pattern_count++];
    memcpy(pattern->glob, glob, sizeof pattern->glob - 1);
    pattern->literal_bytes = strcspn(pattern->glob, "*?[\\");
    pattern->names_a_domain = strchr(pattern->glob, ':') != NULL;
    pattern->role = role;
    all_roles |= role;
}

static void attach(void)
{
    struct frame_file *file = shared_frames_map(FRAME_FILE_VARIABLE);
    if (!file)
        return;
    header = &file->header;
    add_pattern(header->pattern, ROLE_FRAME);
    struct frame_file *stage_file = shared_frames_map(STAGE_FILE_VARIABLE);
    stage_header = stage_file ? &stage_file->header : NULL;
    for (int i = 0; stage_header && i < FRAME_MOST_STAGES; i++)
        add_pattern(stage_header->stage_patterns[i], 1U << i);
    open_frames_init(file, stage_file);
    pthread_atfork(NULL, NULL, free_the_lock);
}

__attribute__((visibility("default"))) int InitializeInjectionNvtx2(const void *(*get_table)(uint32_t));

/* Every library of the program that uses NVTX calls this for itself. 0 switches NVTX off there. */
int InitializeInjectionNvtx2(const void *(*get_table)(uint32_t))
{
#define HOOK(module, slot, function)            \
    {                                           \
        module, slot, (nvtx_function)(function) \
    }
    static const struct {
        enum nvtx_module module;
        unsigned slot;
        nvtx_function function;
    } hooks[] = {
        HOOK(NVTX_CORE, 4, start_event),        HOOK(NVTX_CORE, 5, start_ascii),
        HOOK(NVTX_CORE, 6, start_wide),         HOOK(NVTX_CORE, 7, open_frames_end),
        HOOK(NVTX_CORE, 8, push_event),         HOOK(NVTX_CORE, 9, push_ascii),
        HOOK(NVTX_CORE, 10, push_wide),         HOOK(NVTX_CORE, 11, pop),
        HOOK(NVTX_DOMAINS, 2, domain_start),    HOOK(NVTX_DOMAINS, 3, domain_end),
        HOOK(NVTX_DOMAINS, 4, domain_push),     HOOK(NVTX_DOMAINS, 5, domain_pop),
        HOOK(NVTX_DOMAINS, 10, register_ascii), HOOK(NVTX_DOMAINS, 11, register_wide),
        HOOK(NVTX_DOMAINS, 12, domain_create),  HOOK(NVTX_DOMAINS, 13, domain_create_wide),
    };
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, attach);
    const struct nvtx_callbacks *callbacks = header ? get_table(NVTX_CALLBACKS_TABLE) : NULL;
    for (size_t i = 0; callbacks && i < sizeof hooks / sizeof *hooks; i++) {
        nvtx_function **slots;
        unsigned last_slot;
        if (callbacks->get_module((int)hooks[i].module, &slots, &last_slot) && hooks[i].slot <= last_slot &&
            slots[hooks[i].slot])
            *slots[hooks[i].slot] = hooks[i].function;
    }
    return callbacks != NULL;
}
