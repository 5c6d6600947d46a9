#include "monitor/service.h"

#include "board/sysfs.h"
#include "monitor/unit_cgroup.h"
#include "util/error.h"
#include "util/text.h"
#include "util/units.h"

#include <string.h>

/* What one --service stands for. Exactly one of these is set. */
struct target {
    char *cgroup;
    char *process_name;
    pid_t pid;
};

struct service {
    GArray *targets;
    GHashTable *unit_pids; /* those in the targets' cgroups, as of the look in hand */
    struct family *family;
};

static void target_clear(gpointer data)
{
    struct target *target = data;
    g_free(target->cgroup);
    g_free(target->process_name);
}

/* A unit goes before a process of the same name, since it also holds the daemons that have left their parent.
 */
static struct target target_of(const char *name)
{
    int64_t pid;
    if (parse_integer(name, 1, G_MAXINT32, &pid))
        return (struct target){.pid = (pid_t)pid};
    char *cgroup = unit_cgroup_find(name);
    if (cgroup)
        return (struct target){.cgroup = cgroup};
    return (struct target){.process_name = g_strndup(name, PROCESS_NAME_BYTES)};
}

static bool is_founder(const struct process_stat *stat, void *context)
{
    const struct service *service = context;
    if (stat->has_ended)
        return false;
    for (guint i = 0; i < service->targets->len; i++) {
        const struct target *target = &g_array_index(service->targets, struct target, i);
        if (target->pid == stat->pid || text_equal(target->process_name, stat->name))
            return true;
    }
    return g_hash_table_contains(service->unit_pids, GINT_TO_POINTER(stat->pid));
}

static struct service *service_new(char *const *names)
{
    struct service *service = g_new(struct service, 1);
    service->targets = g_array_new(FALSE, FALSE, sizeof(struct target));
    g_array_set_clear_func(service->targets, target_clear);
    for (char *const *name = names; *name; name++) {
        struct target target = target_of(*name);
        g_array_append_val(service->targets, target);
    }
    service->unit_pids = g_hash_table_new(NULL, NULL);
    g_autofree char *proc = sysfs_path("/proc");
    service->family = family_new((struct family_spec){proc, is_founder, service, .leaves_out_jetmark = true});
    return service;
}

static bool is_running(char *name)
{
    g_autoptr(Service) alone = service_new((char *[]){name, NULL});
    return family_members(service_look(alone))->len > 0;
}

struct service *service_find(char *const *names, GError **error)
{
    for (char *const *name = names; *name; name++) {
        if (is_running(*name))
            continue;
        error_set(error, EXIT_BAD_INPUT,
                  "--service: no running unit or process is called '%s'; start it first, and give its unit, "
                  "or its name or id as 'ps -e' shows them. In a container, only that container's are seen",
                  *name);
        return NULL;
    }
    return service_new(names);
}

void service_free(struct service *service)
{
    family_free(service->family);
    g_hash_table_unref(service->unit_pids);
    g_array_unref(service->targets);
    g_free(service);
}

const struct family *service_look(struct service *service)
{
    g_hash_table_remove_all(service->unit_pids);
    for (guint i = 0; i < service->targets->len; i++) {
        const struct target *target = &g_array_index(service->targets, struct target, i);
        if (target->cgroup)
            unit_cgroup_add_pids(target->cgroup, service->unit_pids);
    }
    family_look(service->family);
    return service->family;
}

enum gpu_hold service_gpu_hold(struct service *service)
{
    const struct family *family = service_look(service);
    const GArray *members = family_members(family);
    enum gpu_hold firmest = GPU_NOT_HELD;
    for (guint i = 0; i < members->len && firmest != GPU_HELD; i++) {
        const struct process_stat *member = &g_array_index(members, struct process_stat, i);
        /* What a zombie had open is denied to all but root, and is nothing. */
        if (member->has_ended)
            continue;
        enum gpu_hold hold = processes_gpu_hold(family_proc(family), member->pid);
        firmest = MAX(firmest, hold);
    }
    return firmest;
}
