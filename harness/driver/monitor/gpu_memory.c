#include "monitor/gpu_memory.h"

#include "board/sysfs.h"
#include "monitor/nvml.h"
#include "util/text.h"
#include "util/units.h"

/*
 * Up to Orin, CUDA allocates through nvmap. This file has a line "user NAME PID 1234K" for each client, and
 * divides a buffer that several share among them.
 */
#define NVMAP_CLIENTS "/sys/kernel/debug/nvmap/iovmm/clients"
/* Thor's GPU is on the PCI bus and its driver bypasses nvmap, whose file then shows nothing of CUDA. */
#define PCI_GPUS "/sys/bus/pci/drivers/nvidia/*:*"

/* The name may hold blanks, so the fields are counted from the end. The heading and the total have no id. */
static void take_client(GArray *holdings, const char *line)
{
    g_auto(GStrv) fields = text_split(line, " ");
    guint count = g_strv_length(fields);
    int64_t pid;
    if (count < 3 || !parse_integer(fields[count - 2], 1, G_MAXINT32, &pid))
        return;
    int64_t kib = g_ascii_strtoll(fields[count - 1], NULL, 10);
    struct gpu_holding holding = {(pid_t)pid, CLAMP(kib, 0, G_MAXINT32) * (int64_t)KIB};
    g_array_append_val(holdings, holding);
}

static bool add_nvmap_clients(GArray *holdings)
{
    g_autofree char *path = sysfs_path(NVMAP_CLIENTS);
    g_autofree char *content = NULL;
    if (!g_file_get_contents(path, &content, NULL, NULL))
        return false;
    g_auto(GStrv) lines = text_split(content, "\n");
    for (char **line = lines; *line; line++)
        take_client(holdings, *line);
    return true;
}

static bool add_nvml_processes(GArray *holdings)
{
    struct nvml_process processes[NVML_MOST_PROCESSES];
    int count = nvml_processes(processes);
    for (int i = 0; i < count; i++) {
        if (processes[i].used_bytes == NVML_UNKNOWN_BYTES)
            return false;
        struct gpu_holding holding = {(pid_t)processes[i].pid, (int64_t)processes[i].used_bytes};
        g_array_append_val(holdings, holding);
    }
    return count >= 0;
}

GArray *gpu_memory_read(void)
{
    g_autoptr(GArray) holdings = g_array_new(FALSE, FALSE, sizeof(struct gpu_holding));
    g_autoptr(GPtrArray) pci_gpus = sysfs_glob(PCI_GPUS);
    bool is_read = pci_gpus->len ? add_nvml_processes(holdings) : add_nvmap_clients(holdings);
    return is_read ? g_steal_pointer(&holdings) : NULL;
}

int64_t gpu_memory_bytes_of(const GArray *holdings, pid_t pid)
{
    int64_t bytes = 0;
    for (guint i = 0; holdings && i < holdings->len; i++) {
        const struct gpu_holding *holding = &g_array_index(holdings, struct gpu_holding, i);
        if (holding->pid == pid)
            bytes += holding->bytes;
    }
    return bytes;
}
