#include "measure/topology.h"

#include "util/text.h"
#include "util/units.h"

#include <hwloc.h>

static hwloc_topology_t topology;
static hwloc_bitmap_t allowed;
static hwloc_obj_type_t core_type;
static GPtrArray *cores; /* hwloc_obj_t, the highest-numbered first */

/* hwloc goes by cluster, which on a TX2 would put a Denver core, number 2, after the A57s. */
static int by_falling_number(gconstpointer a, gconstpointer b)
{
    return hwloc_bitmap_first((*(const hwloc_obj_t *)b)->cpuset) -
           hwloc_bitmap_first((*(const hwloc_obj_t *)a)->cpuset);
}

void topology_load(void)
{
    /* hwloc's plug-ins open GPUs, which would hide part of the cost of creating a context. */
    g_setenv("HWLOC_PLUGINS_PATH", "/nonexistent", TRUE);
    cores = g_ptr_array_new();
    if (hwloc_topology_init(&topology) != 0 || hwloc_topology_load(topology) != 0) {
        topology = NULL;
        return;
    }
    allowed = hwloc_bitmap_alloc();
    if (hwloc_get_cpubind(topology, allowed, HWLOC_CPUBIND_THREAD) != 0)
        hwloc_bitmap_fill(allowed);
    core_type = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_CORE) > 0 ? HWLOC_OBJ_CORE : HWLOC_OBJ_PU;
    for (int i = hwloc_get_nbobjs_by_type(topology, core_type) - 1; i >= 0; i--) {
        hwloc_obj_t core = hwloc_get_obj_by_type(topology, core_type, (unsigned)i);
        if (hwloc_bitmap_intersects(core->cpuset, allowed))
            g_ptr_array_add(cores, core);
    }
    g_ptr_array_sort(cores, by_falling_number);
}

int topology_core_count(void)
{
    return MAX((int)cores->len, 1);
}

bool topology_has_one_memory(void)
{
    return topology && hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_NUMANODE) <= 1;
}

bool topology_pin(int core)
{
    if ((guint)core >= cores->len)
        return false;
    hwloc_bitmap_t one = hwloc_bitmap_alloc();
    hwloc_bitmap_and(one, ((hwloc_obj_t)cores->pdata[core])->cpuset, allowed);
    hwloc_bitmap_singlify(one);
    bool pinned = hwloc_set_cpubind(topology, one, HWLOC_CPUBIND_THREAD) == 0;
    hwloc_bitmap_free(one);
    return pinned;
}

void topology_unpin(void)
{
    if (topology)
        hwloc_set_cpubind(topology, allowed, HWLOC_CPUBIND_THREAD);
}

char *topology_measuring_cpus(void)
{
    GString *list = g_string_new(NULL);
    hwloc_const_bitmap_t set = cores->len ? ((hwloc_obj_t)cores->pdata[0])->cpuset : NULL;
    for (int cpu = set ? hwloc_bitmap_first(set) : -1; cpu >= 0; cpu = hwloc_bitmap_next(set, cpu))
        text_append_item(list, " ", "%d", cpu);
    return g_string_free(list, FALSE);
}

static bool is_cache(hwloc_obj_t object)
{
#if HWLOC_API_VERSION >= 0x00020000
    return hwloc_obj_type_is_dcache(object->type);
#else
    return object->type == HWLOC_OBJ_CACHE;
#endif
}

static void measuring_core_facts(struct facts *facts)
{
    for (hwloc_obj_t object = cores->len ? cores->pdata[0] : NULL; object; object = object->parent) {
        const char *model = hwloc_obj_get_info_by_name(object, "CPUModel");
        if (model)
            facts_set(facts, FACT_CPU_NAME, model);
        if (!is_cache(object) || !object->attr->cache.size)
            continue;
        g_autofree char *key = g_strdup_printf("cpu_l%u_bytes", object->attr->cache.depth);
        dictionary_set(facts->by_key, key, number_text((double)object->attr->cache.size).text);
    }
}

void topology_facts(struct facts *facts)
{
    facts_set(facts, FACT_CPU_NAME, NULL);
    if (!topology)
        return;
    facts_set(facts, FACT_CPU_ARCHITECTURE,
              hwloc_obj_get_info_by_name(hwloc_get_root_obj(topology), "Architecture"));
    facts_printf(facts, FACT_CPU_CORES, "%d", hwloc_get_nbobjs_by_type(topology, core_type));
    facts_printf(facts, FACT_CPU_CORES_USABLE, "%d", topology_core_count());
    facts_printf(facts, FACT_CPU_THREADS, "%d", hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_PU));
    /* Arm kernels present each cluster as a package. */
    int packages = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_PACKAGE);
    if (packages > 0)
        facts_printf(facts, FACT_CPU_PACKAGES_OR_CLUSTERS, "%d", packages);
    g_autofree char *measuring = topology_measuring_cpus();
    facts_set(facts, FACT_CPU_MEASURING, measuring);
    measuring_core_facts(facts);
    unsigned version = hwloc_get_api_version();
    facts_printf(facts, FACT_HWLOC_API, "%u.%u", version >> 16, (version >> 8) & 0xff);
}
