/* What a row of llama-bench is of: a test, of a language model that was run in one way. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define LLM_UNIT "tokens/s"

/* Its metric is named as in llama-bench's own table: pp512, tg128_d4096, and the second time tg128.2. */
struct llm_test {
    gint64 prompt_tokens;
    gint64 generated_tokens;
    gint64 depth_tokens; /* already in the context */
};

/* What its option -dev names. */
enum llm_devices {
    DEVICES_DEFAULT,
    DEVICES_OF_CUDA,
    DEVICES_NONE,
    DEVICES_OF_OTHER_BACKEND
};

/* Each number is NaN, and each text empty, where llama-bench did not print it. */
struct llm_setup {
    char model[96]; /* "llama 8B Q4_K - Medium". Never its file, whose name may be private. */
    double bytes;
    double parameters;
    char backend[48];
    double gpu_layers; /* as asked for, which may be more than the model has; below 0 for all */
    char options[200]; /* NAME=VALUE for each that is not at its default, separated by blanks */
    bool cuda_failed;  /* to start. llama-bench then still names it as the backend. */
    /* What the options mean; llm_setup_set_options() sets these. */
    enum llm_devices devices;
    bool keeps_work_on_cpu;
    bool has_other_cache_type;
};

enum llm_backend {
    BACKEND_UNKNOWN,
    BACKEND_CPU,
    BACKEND_CUDA,
    BACKEND_OTHER_GPU
};

char *llm_test_name(struct llm_test test);
/* False if the metric is not named so. */
bool llm_test_parse(const char *metric, struct llm_test *test);
/* Whether both metrics are of one test, whatever their numbers. */
bool llm_is_same_test(const char *metric, const char *other);

struct llm_setup llm_setup_unknown(void);
/* Copies a printed text into one of its fields. */
void llm_setup_put(char *field, size_t size_bytes, const char *text);
void llm_setup_set_options(struct llm_setup *setup, const char *options);

enum llm_backend llm_setup_backend(const struct llm_setup *setup);

/* Each allows for the table's rounding, so that the format does not matter. */
bool llm_is_same_model(const struct llm_setup *a, const struct llm_setup *b);
bool llm_is_same_placement(const struct llm_setup *a, const struct llm_setup *b);
bool llm_is_same_setup(const struct llm_setup *a, const struct llm_setup *b);

/* "llama 8B Q4_K - Medium (4.58 GiB)" */
char *llm_model_text(const struct llm_setup *setup);
/* "on the CPU (BLAS)", "on CUDA with 20 layers"; "" if that is unknown. */
char *llm_placement_text(const struct llm_setup *setup);
/* Both, and the options. */
char *llm_setup_text(const struct llm_setup *setup);
/* "the model was X, not Y"; NULL if they are the same. */
char *llm_change_text(const struct llm_setup *before, const struct llm_setup *after);

/* Whether so many layers were asked for that no model has more. False if that is unknown. */
bool llm_asks_for_all_layers(const struct llm_setup *setup);
