#include "program/llm_setup.h"

#include "util/text.h"
#include "util/units.h"

#include <math.h>
#include <string.h>

/* llama-bench's own default, which stands for all. */
#define ALL_LAYERS 99
/* Its table gives a size to two decimals, so two sizes that are read from it may be this far apart. */
#define SIZE_ROUNDING 0.0051

char *llm_test_name(struct llm_test test)
{
    GString *name = g_string_new(NULL);
    if (test.prompt_tokens > 0)
        text_append_item(name, "+", "pp%" G_GINT64_FORMAT, test.prompt_tokens);
    if (test.generated_tokens > 0)
        text_append_item(name, "+", "tg%" G_GINT64_FORMAT, test.generated_tokens);
    if (test.depth_tokens > 0)
        text_append_item(name, "_", "d%" G_GINT64_FORMAT, test.depth_tokens);
    return g_string_free(name, FALSE);
}

/* 0 unless the text goes on with that word. */
static gint64 read_count(const char **cursor, const char *word)
{
    if (!g_str_has_prefix(*cursor, word) || !g_ascii_isdigit((*cursor)[strlen(word)]))
        return 0;
    char *end;
    gint64 count = g_ascii_strtoll(*cursor + strlen(word), &end, 10);
    *cursor = end;
    return count;
}

bool llm_test_parse(const char *metric, struct llm_test *test)
{
    const char *cursor = metric;
    test->prompt_tokens = read_count(&cursor, "pp");
    test->generated_tokens = read_count(&cursor, test->prompt_tokens ? "+tg" : "tg");
    test->depth_tokens = read_count(&cursor, "_d");
    read_count(&cursor, ".");
    return !*cursor && (test->prompt_tokens || test->generated_tokens);
}

bool llm_is_same_test(const char *metric, const char *other)
{
    size_t length = strcspn(metric, ".");
    return length == strcspn(other, ".") && strncmp(metric, other, length) == 0;
}

struct llm_setup llm_setup_unknown(void)
{
    return (struct llm_setup){.bytes = NAN, .parameters = NAN, .gpu_layers = NAN};
}

void llm_setup_put(char *field, size_t size_bytes, const char *text)
{
    g_autofree char *line = text_shorten(text, size_bytes - 1);
    g_strlcpy(field, g_strstrip(line), size_bytes);
}

/* The devices are separated by slashes, as in CUDA0/CUDA1. */
static enum llm_devices devices_named(const char *names)
{
    if (text_equal(names, "none"))
        return DEVICES_NONE;
    g_auto(GStrv) each = text_split(names, "/");
    for (char **name = each; *name; name++)
        if (!g_str_has_prefix(*name, "CUDA"))
            return DEVICES_OF_OTHER_BACKEND;
    return DEVICES_OF_CUDA;
}

void llm_setup_set_options(struct llm_setup *setup, const char *options)
{
    llm_setup_put(setup->options, sizeof setup->options, options);
    g_auto(GStrv) each = text_split(options, " ");
    for (char **option = each; *option; option++) {
        g_auto(GStrv) halves = g_strsplit(*option, "=", 2);
        const char *name = halves[0];
        if (text_equal(name, "dev") && halves[1])
            setup->devices = devices_named(halves[1]);
        setup->keeps_work_on_cpu |= text_has_word("nkvo ot", name);
        setup->has_other_cache_type |= text_has_word("type_k type_v", name);
    }
}

enum llm_backend llm_setup_backend(const struct llm_setup *setup)
{
    enum llm_backend backend = BACKEND_UNKNOWN;
    g_auto(GStrv) names = text_split(setup->backend, ",+");
    for (char **name = names; *name; name++) {
        if (text_equal(*name, "CUDA"))
            return BACKEND_CUDA;
        bool is_cpu = text_has_word("CPU BLAS OpenBLAS ZenDNN RPC", *name);
        backend = MAX(backend, is_cpu ? BACKEND_CPU : BACKEND_OTHER_GPU);
    }
    return backend;
}

bool llm_asks_for_all_layers(const struct llm_setup *setup)
{
    return setup->gpu_layers < 0 || setup->gpu_layers >= ALL_LAYERS;
}

bool llm_is_same_model(const struct llm_setup *a, const struct llm_setup *b)
{
    double unit_bytes = fmax(a->bytes, b->bytes) < (double)GIB ? (double)MIB : (double)GIB;
    bool sizes_differ = fabs(a->bytes - b->bytes) > SIZE_ROUNDING * unit_bytes;
    return text_equal(a->model, b->model) && !sizes_differ;
}

bool llm_is_same_placement(const struct llm_setup *a, const struct llm_setup *b)
{
    bool both_have_all = llm_asks_for_all_layers(a) && llm_asks_for_all_layers(b);
    bool layers_differ = fabs(a->gpu_layers - b->gpu_layers) > 0 && !both_have_all;
    return text_equal(a->backend, b->backend) && a->cuda_failed == b->cuda_failed && !layers_differ;
}

bool llm_is_same_setup(const struct llm_setup *a, const struct llm_setup *b)
{
    return llm_is_same_model(a, b) && llm_is_same_placement(a, b) && text_equal(a->options, b->options);
}

char *llm_model_text(const struct llm_setup *setup)
{
    const char *name = *setup->model ? setup->model : "an unnamed model";
    if (isnan(setup->bytes))
        return g_strdup(name);
    return g_strdup_printf("%s (%s)", name, figure_text(setup->bytes, "bytes").text);
}

char *llm_placement_text(const struct llm_setup *setup)
{
    if (llm_setup_backend(setup) == BACKEND_UNKNOWN)
        return g_strdup("");
    if (text_equal(setup->backend, "CPU"))
        return g_strdup("on the CPU");
    if (llm_setup_backend(setup) == BACKEND_CPU)
        return g_strdup_printf("on the CPU (%s)", setup->backend);
    if (setup->cuda_failed)
        return g_strdup("on the CPU (CUDA did not start)");
    if (setup->devices == DEVICES_NONE)
        return g_strdup_printf("on the CPU (%s with no device)", setup->backend);
    if (setup->gpu_layers == 0)
        return g_strdup_printf("on the CPU (%s with no layers)", setup->backend);
    if (isnan(setup->gpu_layers) || llm_asks_for_all_layers(setup))
        return g_strdup_printf("on %s", setup->backend);
    return g_strdup_printf("on %s with %.0f layer%s", setup->backend, setup->gpu_layers,
                           text_plural(setup->gpu_layers));
}

char *llm_setup_text(const struct llm_setup *setup)
{
    g_autofree char *model = llm_model_text(setup);
    g_autofree char *placement = llm_placement_text(setup);
    GString *text = g_string_new(model);
    if (*placement)
        g_string_append_printf(text, " %s", placement);
    if (*setup->options)
        g_string_append_printf(text, ", %s", setup->options);
    return g_string_free(text, FALSE);
}

static const char *options_text(const struct llm_setup *setup)
{
    return *setup->options ? setup->options : "the defaults";
}

char *llm_change_text(const struct llm_setup *before, const struct llm_setup *after)
{
    g_autofree char *old_model = llm_model_text(before);
    g_autofree char *new_model = llm_model_text(after);
    g_autofree char *old_placement = llm_placement_text(before);
    g_autofree char *new_placement = llm_placement_text(after);
    g_autoptr(GString) text = g_string_new(NULL);
    if (!llm_is_same_model(before, after))
        text_append_item(text, "; ", "the model was %s, not %s", new_model, old_model);
    if (*old_placement && *new_placement && !text_equal(old_placement, new_placement))
        text_append_item(text, "; ", "%s ran %s, not %s", text->len ? "it" : after->model, new_placement,
                         old_placement);
    if (!text_equal(before->options, after->options))
        text_append_item(text, "; ", "llama-bench's options were %s, not %s", options_text(after),
                         options_text(before));
    return text->len ? g_strdup(text->str) : NULL;
}
