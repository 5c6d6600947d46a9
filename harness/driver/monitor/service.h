/* The units and processes that --service names, with all that they start. They are only ever read. */
#pragma once

#include "monitor/family.h"

typedef struct service Service;

/* Fails if one of the names matches nothing that is running. */
struct service *service_find(char *const *names, GError **error);
void service_free(struct service *service);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Service, service_free)

/* Its processes as they are now, valid until the next call. */
const struct family *service_look(struct service *service);

/* The firmest hold that any of its processes has now. */
enum gpu_hold service_gpu_hold(struct service *service);
