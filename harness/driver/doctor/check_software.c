/* Whether CUDA, CUPTI and gnuplot can be reached and work. */
#include "doctor/check_software.h"

#include "board/remedy.h"
#include "board/sysfs.h"
#include "protocol/names.h"
#include "run/subject.h"
#include "util/clock.h"
#include "util/paths.h"
#include "util/process.h"
#include "util/text.h"
#include "util/units.h"

#include <grp.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void check_nodes(struct checkup *checkup)
{
    static const char *const patterns[] = {"/dev/nvmap",     "/dev/nvhost-ctrl-gpu", "/dev/nvgpu/igpu0/ctrl",
                                           "/dev/nvidiactl", "/dev/nvidia[0-9]",     "/dev/dri/renderD*"};
    guint found = 0;
    for (size_t p = 0; p < G_N_ELEMENTS(patterns); p++) {
        /* Other makers' GPUs have render nodes too. */
        g_autoptr(GPtrArray) nodes = sysfs_glob(patterns[p]);
        bool counts = !strstr(patterns[p], "dri") || (found && checkup->control->board->is_jetson);
        for (guint i = 0; counts && i < nodes->len; i++, found++) {
            g_autofree char *real = sysfs_path(nodes->pdata[i]);
            struct stat info;
            if (access(real, R_OK | W_OK) == 0 || stat(real, &info) != 0)
                continue;
            const struct group *group = getgrgid(info.st_gid);
            g_autofree char *fix =
                remedy_confinement() == CONFINED_IN_CONTAINER
                    ? g_strdup_printf("start the container with --group-add %u", info.st_gid)
                : group && info.st_gid && (info.st_mode & S_IWGRP)
                    ? g_strdup_printf("sudo usermod -aG %s $USER  # then log in again", group->gr_name)
                    : remedy_jetmark(NULL, "doctor", NULL);
            checkup_add(checkup, GRADE_FAIL, "device nodes", fix, "%s cannot be opened",
                        (char *)nodes->pdata[i]);
            return;
        }
    }
    if (found)
        checkup_add(checkup, GRADE_PASS, "device nodes", NULL, "%u found, all readable and writable", found);
    else
        checkup_add(checkup, checkup->machine->no_gpu ? GRADE_FAIL : GRADE_WARN, "device nodes",
                    remedy_confinement() ? "start the container with --runtime nvidia"
                    : checkup->control->board->is_jetson
                        ? "reboot; if they are still missing, 'dmesg' says why the GPU's driver did not start"
                        : "install NVIDIA's driver, if this machine has such a GPU",
                    "no NVIDIA device is in /dev");
}

static void check_confinement(struct checkup *checkup)
{
    if (remedy_confinement() == CONFINED_IN_SNAP)
        checkup_add(
            checkup, GRADE_WARN, "confinement",
            "sudo snap connect NAME:opengl; sudo snap connect NAME:hardware-observe  # with the snap's name",
            "in a snap: the GPU and the sensors need plugs, and modes cannot be changed");
    else if (remedy_confinement() == CONFINED_IN_CONTAINER)
        checkup_add(checkup, GRADE_WARN, "confinement", "for sweeps, run jetmark on the host",
                    "in a container: modes and clocks cannot be changed from here");
    else
        checkup_add(checkup, GRADE_PASS, "confinement", NULL, "no container or snap was seen");
}

/* The one that holds libcuda.so. */
static const char *driver_package(const struct facts *facts)
{
    if (strverscmp(facts_get(facts, FACT_L4T), "39") < 0)
        return "nvidia-l4t-cuda";
    return text_equal(facts_get(facts, FACT_SOC), "tegra234") ? "nvidia-l4t-cuda-nvgpu"
                                                              : "nvidia-l4t-cuda-openrm";
}

static void check_driver(struct checkup *checkup)
{
    const struct facts *facts = checkup->machine->facts;
    const char *toolkit = facts_get(facts, FACT_CUDA);
    const char *driver = facts_get(facts, FACT_CUDA_DRIVER);
    const char *rebuild = "make NVCC=/path/to/nvcc, with the toolkit that came with the driver";
    g_autofree char *get_toolkit = remedy_toolkit(facts_get(facts, FACT_L4T));
    g_autofree char *get_driver = remedy_confinement() ? g_strdup("start the container with --runtime nvidia")
                                  : checkup->control->board->is_jetson
                                      ? remedy_install(driver_package(facts), true)
                                      : g_strdup("install NVIDIA's driver, if this machine has such a GPU");
    if (!*toolkit)
        checkup_add(checkup, GRADE_FAIL, "driver", get_toolkit, "jetmark was built without a CUDA toolkit");
    else if (!*driver)
        checkup_add(checkup, GRADE_FAIL, "driver", get_driver, "no driver answers; the toolkit is CUDA %s",
                    toolkit);
    else if (strverscmp(driver, toolkit) < 0)
        checkup_add(checkup, checkup->machine->no_gpu ? GRADE_FAIL : GRADE_WARN, "driver", rebuild,
                    "the driver supports CUDA %s, older than the toolkit's %s", driver, toolkit);
    else
        checkup_add(checkup, GRADE_PASS, "driver", NULL, "supports CUDA %s; the toolkit is %s", driver,
                    toolkit);
}

static char *how_to_get_cupti(const struct checkup *checkup, bool root_may_help)
{
    if (!root_may_help)
        return remedy_toolkit(facts_get(checkup->machine->facts, FACT_L4T));
    if (remedy_confinement())
        return g_strdup("start the container as root, with --cap-add SYS_ADMIN");
    if (geteuid() != 0)
        return remedy_jetmark(NULL, "doctor", NULL);
    return g_strdup("measure with --timer events");
}

/* Measures the empty kernel once, which proves a kernel's result and then CUPTI's record of it. */
static void try_gpu(struct checkup *checkup)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text =
        g_strdup_printf("[run]\nwarmup = 0\nsample_time = 0\n[%s]\nvariants = %s", PROBE_KERNEL);
    g_autoptr(Config) config = config_parse("doctor", text, &error);
    g_autoptr(GPtrArray) catalog = catalog_load(&error);
    g_autoptr(Plan) plan = catalog ? plan_make(catalog, config, NULL, &error) : NULL;
    g_autofree struct subject *cases = subject_of_cases(plan, config, NULL);
    g_autoptr(GPtrArray) tasks = plan ? cases->tasks(cases, "", 1, NULL) : NULL;
    g_autoptr(Facts) facts = facts_new();
    facts_set(facts, FACT_TIMER, "cupti");
    struct measurer measurer = {.config = config, .budget_bytes = MIB, .facts = facts, .title = ""};
    if (!tasks || !workers_run(&measurer, tasks, &error)) {
        checkup_add(checkup, GRADE_FAIL, "kernel", "make clean && make", "%s", error->message);
        return;
    }
    const struct row *host = &g_array_index(((struct task *)tasks->pdata[0])->rows, struct row, 0);
    const struct row *device = &g_array_index(((struct task *)tasks->pdata[1])->rows, struct row, 0);
    if (host->status != STATUS_OK) {
        checkup_add(checkup, GRADE_FAIL, "kernel", "make clean && make, on this board", "%s", host->note);
        return;
    }
    checkup_add(checkup, GRADE_PASS, "kernel", NULL, "a kernel wrote the right value on %s",
                facts_get(checkup->machine->facts, FACT_GPU_NAME));
    g_autofree char *fix = how_to_get_cupti(checkup, measurer.root_may_help);
    if (device->status == STATUS_OK)
        checkup_add(checkup, GRADE_PASS, "CUPTI", NULL, "API version %s is permitted and gives records",
                    facts_get(facts, FACT_CUPTI));
    else
        checkup_add(checkup, GRADE_WARN, "CUPTI", fix, "device times would come from CUDA events: %s",
                    device->note);
}

static void check_gnuplot(struct checkup *checkup)
{
    g_autofree char *path = paths_find_program("gnuplot");
    const struct process_spec spec = {.argv = (const char *[]){path, "--version", NULL},
                                      .timeout_ns = 10 * NS_PER_S};
    g_autoptr(ProcessResult) result = path ? process_run(&spec, NULL) : NULL;
    g_auto(GStrv) words = text_split(result ? result->output->str : NULL, " \n");
    g_autofree char *fix = remedy_install("gnuplot-nox", false);
    if (!words[0] || !words[1])
        checkup_add(checkup, GRADE_WARN, "gnuplot", fix, "not installed, so there will be no plots");
    else if (strverscmp(words[1], "5.2") < 0)
        checkup_add(checkup, GRADE_WARN, "gnuplot", fix, "version %s is older than 5.2", words[1]);
    else
        checkup_add(checkup, GRADE_PASS, "gnuplot", NULL, "version %s", words[1]);
}

void check_software(struct checkup *checkup)
{
    check_nodes(checkup);
    check_confinement(checkup);
    check_driver(checkup);
    if (checkup->machine->no_gpu)
        checkup_add(checkup, GRADE_FAIL, "kernel",
                    "mend the above; meanwhile 'jetmark run host' needs no GPU",
                    "no kernel can run, and CUPTI cannot be tried: %s", checkup->machine->no_gpu);
    else
        try_gpu(checkup);
    check_gnuplot(checkup);
}
