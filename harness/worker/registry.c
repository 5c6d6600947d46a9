#include "worker/registry.h"

#include "util/text.h"
#include "worker/say.h"

#define HOST_BENCHMARK(name, summary) extern const struct benchmark name##_benchmark;
#define GPU_BENCHMARK HOST_BENCHMARK
#include "benchmarks/table.h"
#undef HOST_BENCHMARK
#undef GPU_BENCHMARK

#define HOST_BENCHMARK(name, summary) {#name, summary, false, &name##_benchmark},
#ifdef JETMARK_GPU_RUNTIME
#define GPU_BENCHMARK(name, summary) {#name, summary, true, &name##_benchmark},
#else
#define GPU_BENCHMARK(name, summary) {#name, summary, true, NULL},
#endif

static const struct registered REGISTRY[] = {
#include "benchmarks/table.h"
};

const struct registered *registry_find(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(REGISTRY); i++)
        if (text_equal(REGISTRY[i].name, name))
            return &REGISTRY[i];
    return NULL;
}

static const char *truth(bool value)
{
    return value ? "1" : "0";
}

void registry_describe(void)
{
    for (const struct registered *entry = REGISTRY; entry < REGISTRY + G_N_ELEMENTS(REGISTRY); entry++) {
        const struct benchmark *benchmark = entry->benchmark;
        const char *sizes = benchmark && benchmark->default_sizes ? benchmark->default_sizes : "";
        say(SAY_BENCHMARK, entry->name, truth(benchmark), sizes, truth(benchmark && benchmark->goes_last),
            truth(benchmark && benchmark->fills_memory), entry->summary, NULL);
        if (!benchmark)
            continue;
        for (const struct variant *variant = benchmark->variants; variant->name; variant++) {
            say(SAY_VARIANT, variant->name, truth(entry->needs_gpu && !variant->cpu_only),
                truth(variant->sparse), truth(variant->once), truth(variant->sizeless),
                variant->needs_fact ? variant->needs_fact : "",
                number_text((double)variant->long_from_bytes).text, variant->summary, NULL);
            for (const struct metric *metric = variant->metrics; metric->name; metric++)
                say(SAY_METRIC, metric->name, metric->unit, truth(metric->span != SPAN_HOST), NULL);
        }
    }
}
