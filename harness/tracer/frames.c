/*
 * libjetmark-frames.so, which NVTX loads into the user's program. It is a guest there: it uses the C library
 * alone, prints nothing, takes no signal, and does not lock for a range. This file has NVTX's entry points,
 * and tells which ranges are frames.
 */
#include "tracer/nvtx_abi.h"
#include "tracer/open_frames.h"
#include "tracer/shared_frames.h"

#include <fnmatch.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum {
    NAME_BYTES = 512
};

static struct frame_header *header;
static char pattern[FRAME_PATTERN_BYTES];
static size_t literal_bytes; /* with which the pattern begins */
static bool names_a_domain;

/* A handle points at the domain's name. The first is the default domain. */
typedef char domain_name[64];
static domain_name domains[MOST_DOMAINS];
static pthread_mutex_t domains_lock = PTHREAD_MUTEX_INITIALIZER;

/* The handle of a registered string is its frame's name, or else this. */
static const char NO_FRAME[] = "";

/* Where a frame's name is put together. */
struct name_room {
    char narrowed[NAME_BYTES];
    char with_domain[sizeof(domain_name) + NAME_BYTES];
};

static int index_of(const domain_name *domain)
{
    uintptr_t index = ((uintptr_t)domain - (uintptr_t)domains) / sizeof *domains;
    return index < MOST_DOMAINS ? (int)index : 0;
}

static void note_seen(const char *name)
{
    uint32_t hash = 1;
    for (const char *c = name; *c; c++)
        hash = hash * 31 + (unsigned char)*c;
    hash |= 1U << 31;
    for (int i = 0; i < FRAME_SEEN_NAMES && header->seen[i].hash != hash; i++) {
        if (!header->seen[i].hash &&
            atomic_compare_exchange_strong(&header->seen[i].hash, &(uint32_t){0}, hash)) {
            memcpy(header->seen[i].name, name, strnlen(name, sizeof header->seen[i].name - 1));
            return;
        }
    }
}

static bool fits(const char *name)
{
    const char *rest = pattern + literal_bytes;
    if (strncmp(name, pattern, literal_bytes) != 0)
        return false;
    return !*rest ? !name[literal_bytes] : strcmp(rest, "*") == 0 || fnmatch(pattern, name, 0) == 0;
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

/* The name under which the range counts as a frame, which is DOMAIN:NAME in a domain; NULL if it is none. */
static const char *frame_name(const domain_name *domain, const char *name, struct name_room *room)
{
    if (!name)
        return NULL;
    if (fits(name) || (names_a_domain && fits(with_domain(domain, name, room))))
        return with_domain(domain, name, room);
    if (!atomic_load_explicit(&header->matched, memory_order_relaxed))
        note_seen(name);
    return NULL;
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

static const char *wide_frame_name(const domain_name *domain, const wchar_t *wide, struct name_room *room)
{
    return frame_name(domain, narrow(wide, room->narrowed), room);
}

static const char *event_frame_name(const domain_name *domain, const struct nvtx_event *event,
                                    struct name_room *room)
{
    if (!event || event->size_bytes < sizeof *event)
        return NULL;
    switch (event->message_type) {
    case NVTX_REGISTERED:
        return event->message == NO_FRAME ? NULL : event->message;
    case NVTX_WIDE:
        return wide_frame_name(domain, event->message, room);
    case NVTX_ASCII:
        return frame_name(domain, event->message, room);
    default:
        return NULL;
    }
}

static const domain_name *domain_create(const char *name)
{
    pthread_mutex_lock(&domains_lock);
    int i = 1;
    while (name && i < MOST_DOMAINS - 1 && *domains[i] && strncmp(domains[i], name, sizeof *domains - 1) != 0)
        i++;
    if (name && !*domains[i])
        memcpy(domains[i], name, strnlen(name, sizeof *domains - 1));
    pthread_mutex_unlock(&domains_lock);
    return (const domain_name *)&domains[name && *name ? i : 0];
}

static const domain_name *domain_create_wide(const wchar_t *wide)
{
    char name[NAME_BYTES];
    return domain_create(narrow(wide, name));
}

/* NVTX never gives a registered string back, so the copy lasts as long as the process. */
static const char *handle_of(const char *name)
{
    const char *copy = name ? strdup(name) : NULL;
    return copy ? copy : NO_FRAME;
}

static const char *register_ascii(const domain_name *domain, const char *name)
{
    struct name_room room;
    return handle_of(frame_name(domain, name, &room));
}

static const char *register_wide(const domain_name *domain, const wchar_t *name)
{
    struct name_room room;
    return handle_of(wide_frame_name(domain, name, &room));
}

static uint64_t domain_start(const domain_name *domain, const struct nvtx_event *event)
{
    struct name_room room;
    return open_frames_start(event_frame_name(domain, event, &room));
}

static void domain_end(const domain_name *domain, uint64_t id)
{
    (void)domain;
    open_frames_end(id);
}

static int domain_push(const domain_name *domain, const struct nvtx_event *event)
{
    struct name_room room;
    return open_frames_push(index_of(domain), event_frame_name(domain, event, &room));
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
    return open_frames_start(frame_name(NULL, name, &room));
}

static uint64_t start_wide(const wchar_t *name)
{
    struct name_room room;
    return open_frames_start(wide_frame_name(NULL, name, &room));
}

static int push_event(const struct nvtx_event *event)
{
    return domain_push(NULL, event);
}

static int push_ascii(const char *name)
{
    struct name_room room;
    return open_frames_push(0, frame_name(NULL, name, &room));
}

static int push_wide(const wchar_t *name)
{
    struct name_room room;
    return open_frames_push(0, wide_frame_name(NULL, name, &room));
}

static int pop(void)
{
    return domain_pop(NULL);
}

/* Another thread of the parent may have held it. */
static void free_the_lock(void)
{
    pthread_mutex_init(&domains_lock, NULL);
}

static void attach(void)
{
    struct frame_file *file = shared_frames_map(FRAME_FILE_VARIABLE);
    if (!file)
        return;
    header = &file->header;
    memcpy(pattern, header->pattern, sizeof pattern - 1);
    literal_bytes = strcspn(pattern, "*?[\\");
    names_a_domain = strchr(pattern, ':') != NULL;
    open_frames_init(file);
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
