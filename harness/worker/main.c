/* jetmark-worker: the only program that touches CUDA. jetmark starts one for each repeat. */
#include "gpu/device.h"
#include "measure/companion.h"
#include "measure/topology.h"
#include "util/error.h"
#include "util/ram_limits.h"
#include "util/text.h"
#include "worker/registry.h"
#include "worker/say.h"
#include "worker/tasks.h"

#include <malloc.h>
#include <signal.h>
#include <sys/prctl.h>

static void say_facts(const struct facts *facts)
{
    for (guint i = 0; i < facts->by_key->keys->len; i++)
        say(SAY_FACT, facts->by_key->keys->pdata[i],
            dictionary_get(facts->by_key, facts->by_key->keys->pdata[i]), NULL);
}

/* The CPU's facts go out first, so that they survive a driver that crashes. */
static void query(void)
{
    g_autoptr(Facts) cpu_facts = facts_new();
    topology_load();
    topology_facts(cpu_facts);
    say_facts(cpu_facts);
    g_autoptr(Facts) gpu_facts = facts_new();
    g_autoptr(GError) absence = NULL;
    device_query(gpu_facts, &absence);
    say_facts(gpu_facts);
    if (absence)
        say(SAY_NO_GPU, absence->message, NULL);
}

/* The words are a benchmark, a variant and a descriptor. */
static int accompany(char **words)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    const struct registered *entry = registry_find(words[0]);
    const struct benchmark *benchmark = entry ? entry->benchmark : NULL;
    void *shared = companion_map((int)g_ascii_strtoll(words[2], NULL, 10));
    if (!benchmark || !benchmark->accompany || !shared)
        return EXIT_BAD_INPUT;
    struct trial trial = {.variant = benchmark->variants};
    while (trial.variant->name && !text_equal(trial.variant->name, words[1]))
        trial.variant++;
    if (trial.variant->name && device_open(&trial))
        benchmark->accompany(&trial, shared);
    return trial_ok(&trial) ? EXIT_DONE : EXIT_INCOMPLETE;
}

int main(int argc, char **argv)
{
    /* A case that needs this to have worked tries again, and says if it did not. */
    if (argc > 1 && text_equal(argv[1], WORKER_EXPENDABLE)) {
        ram_volunteer();
        argc--;
        argv++;
    }
    const char *command = argc > 1 ? argv[1] : "";
    /* glibc would raise this after a large free, and what malloc costs would depend on the cases before. */
    mallopt(M_MMAP_THRESHOLD, 128 << 10);
    say_open();
    if (text_equal(command, "measure"))
        return tasks_run(argc - 2, argv + 2);
    if (text_equal(command, COMPANION_COMMAND) && argc == 5)
        return accompany(argv + 2);
    if (text_equal(command, "describe")) {
        registry_describe();
    } else if (text_equal(command, "facts")) {
        query();
    } else {
        notice("jetmark-worker is started by jetmark; try 'jetmark --help'");
        return EXIT_BAD_INPUT;
    }
    return EXIT_DONE;
}
