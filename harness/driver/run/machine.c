#include "run/machine.h"

#include "board/remedy.h"
#include "board/thermal.h"
#include "monitor/heat_guard.h"
#include "monitor/rails.h"
#include "protocol/protocol.h"
#include "util/clock.h"
#include "util/paths.h"
#include "util/process.h"
#include "util/text.h"
#include "util/units.h"

#include <string.h>
#include <sys/utsname.h>

#define QUERY_TIMEOUT_NS (60 * NS_PER_S)

/* Takes in a line of the worker's answer, and returns how long to wait for the next. */
static int64_t read_line(char *line, void *context)
{
    struct machine *machine = context;
    g_auto(GStrv) fields = g_strsplit(line, "\t", -1);
    guint count = g_strv_length(fields);
    if (count == 3 && text_equal(fields[0], SAY_FACT))
        dictionary_set(machine->facts->by_key, fields[1], fields[2]);
    else if (count == 2 && text_equal(fields[0], SAY_NO_GPU))
        text_assign(&machine->no_gpu, fields[1]);
    return QUERY_TIMEOUT_NS;
}

/* The number after a label in a small system file, or 0. */
static uint64_t number_after(const char *path, const char *label)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return 0;
    const char *at = strstr(text, label);
    return at ? g_ascii_strtoull(at + strlen(label), NULL, 10) : 0;
}

static void system_facts(struct facts *facts)
{
    struct utsname system;
    if (uname(&system) == 0)
        facts_set(facts, FACT_LINUX, system.release);
    uint64_t total_bytes = number_after("/proc/meminfo", "MemTotal:") * KIB;
    facts_set(facts, FACT_MEMORY_BYTES, total_bytes ? number_text((double)total_bytes).text : NULL);
}

/* Each of these changes what a launch or an allocation costs. */
static void environment_facts(struct facts *facts)
{
    static const char *const names[] = {"CUDA_LAUNCH_BLOCKING", "CUDA_MODULE_LOADING",
                                        "CUDA_DEVICE_MAX_CONNECTIONS", "CUDA_MANAGED_FORCE_DEVICE_ALLOC",
                                        "CUDA_FORCE_PTX_JIT"};
    g_autoptr(GString) set = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (!text_empty(g_getenv(names[i])))
            text_append_item(set, " ", "%s=%s", names[i], g_getenv(names[i]));
    facts_set(facts, FACT_CUDA_VARIABLES, set->str);
}

/* The most specific name that is known. */
static const char *board_name(const struct facts *facts)
{
    static const enum fact sources[] = {FACT_MODULE, FACT_GPU_NAME, FACT_CPU_NAME, FACT_CPU_ARCHITECTURE};
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
        if (facts_has(facts, sources[i]))
            return facts_get(facts, sources[i]);
    return "unknown";
}

static void name_board(struct facts *facts)
{
    const char *name = board_name(facts);
    facts_set(facts, FACT_BOARD, name);
    if (!facts_has(facts, FACT_MODEL))
        facts_set(facts, FACT_MODEL, name);
}

static void sensor_facts(struct facts *facts, const struct board *board)
{
    g_autoptr(Sensors) sensors = sensors_probe(board->is_jetson, facts_get(facts, FACT_GPU_PCI));
    g_autoptr(GString) rails = g_string_new(NULL);
    g_autoptr(GString) zones = g_string_new(NULL);
    g_autofree char *total = sensors_total_name(sensors);
    for (guint i = 0; i < sensors->rails->len; i++)
        text_append_item(rails, " ", "%s", ((const struct rail *)sensors->rails->pdata[i])->name);
    for (guint i = 0; i < sensors->zones->len; i++)
        text_append_item(zones, " ", "%s", ((const struct zone *)sensors->zones->pdata[i])->name);
    if (sensors->has_nvml)
        text_append_item(rails, " ", "NVML");
    facts_set(facts, FACT_RAILS, rails->str);
    facts_set(facts, FACT_POWER_TOTAL, total);
    facts_set(facts, FACT_THERMAL_ZONES, zones->str);
    if (!board->is_jetson)
        return;
    g_auto(Reading) reading = sensors_read(sensors);
    heat_sight_store(facts, reading.heat_sight);
    facts_set_number(facts, FACT_SLOWDOWN_C, sensors_slowdown_c(sensors));
    g_autofree char *trips = sensors_trips_text(sensors);
    facts_set(facts, FACT_THROTTLE_TRIPS_C, trips);
    facts_set_number(facts, FACT_OVER_CURRENT_EVENTS, reading.over_current.limit);
    facts_set_number(facts, FACT_UNDER_VOLTAGE_EVENTS, reading.over_current.supply);
}

/* Only for a GPU with memory of its own are CUDA's clock and bus width right. */
static void discrete_gpu_facts(struct facts *facts, const struct board *board)
{
    if (board->is_jetson || facts_number(facts, FACT_GPU_INTEGRATED) != 0)
        return;
    facts_set(facts, FACT_MEMORY_BUS_BITS, facts_get(facts, FACT_CUDA_SAYS_BUS_BITS));
    double memory_hz = facts_number(facts, FACT_CUDA_SAYS_MEMORY_KHZ) * 1000;
    facts_set(facts, FACT_PEAK_GB_PER_S, number_text(board_peak_gb_per_s(facts, memory_hz)).text);
}

/* Asks a worker for the facts that need CUDA. A GPU that cannot be used sets no_gpu, and is no error. */
static bool query_worker(struct machine *machine, bool is_expendable, GError **error)
{
    g_autofree char *worker = paths_helper(WORKER_NAME);
    const char *plain[] = {worker, "facts", NULL};
    const char *expendable[] = {worker, WORKER_EXPENDABLE, "facts", NULL};
    const struct process_spec spec = {.argv = is_expendable ? expendable : plain,
                                      .timeout_ns = QUERY_TIMEOUT_NS,
                                      .interruptible = true,
                                      .on_line = read_line,
                                      .context = machine};
    g_autoptr(ProcessResult) result = process_run(&spec, error);
    if (!result)
        return false;
    if (!process_succeeded(result) && !machine->no_gpu) {
        g_autofree char *end = process_describe_end(result);
        machine->no_gpu = g_strdup_printf("the device query %s; check the driver", end);
    }
    if (machine->no_gpu && text_equal(facts_get(machine->facts, FACT_GPU_RUNTIME), "none")) {
        g_autofree char *remedy = remedy_toolkit(facts_get(machine->facts, FACT_L4T));
        g_autofree char *cause = machine->no_gpu;
        machine->no_gpu = g_strconcat(cause, "; ", remedy, NULL);
    }
    return true;
}

struct machine *machine_probe(const struct board *board, bool is_expendable, GError **error)
{
    g_autoptr(Machine) machine = g_new0(struct machine, 1);
    machine->facts = facts_new();
    /* Facts keep the order in which they were first set, and these two are to lead. */
    facts_set(machine->facts, FACT_BOARD, NULL);
    facts_set(machine->facts, FACT_MODEL, NULL);
    if (board->is_jetson)
        facts_merge(machine->facts, board->facts);
    system_facts(machine->facts);
    environment_facts(machine->facts);
    if (!query_worker(machine, is_expendable, error))
        return NULL;
    name_board(machine->facts);
    sensor_facts(machine->facts, board);
    discrete_gpu_facts(machine->facts, board);
    return g_steal_pointer(&machine);
}

void machine_free(struct machine *machine)
{
    if (!machine)
        return;
    facts_free(machine->facts);
    g_free(machine->no_gpu);
    g_free(machine);
}

bool machine_has_real_gpu(const struct machine *machine)
{
    return !machine->no_gpu && text_equal(facts_get(machine->facts, FACT_GPU_RUNTIME), "cuda");
}

uint64_t machine_memory_budget_bytes(void)
{
    static const char *const limits[] = {"/sys/fs/cgroup/memory.max",
                                         "/sys/fs/cgroup/memory/memory.limit_in_bytes"};
    uint64_t available_bytes = number_after("/proc/meminfo", "MemAvailable:") * KIB;
    if (!available_bytes)
        available_bytes = GIB;
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++) {
        uint64_t limit_bytes = number_after(limits[i], "");
        if (limit_bytes)
            available_bytes = MIN(available_bytes, limit_bytes);
    }
    return available_bytes / 4;
}
