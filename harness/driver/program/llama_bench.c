#include "program/llama_bench.h"

#include "util/text.h"
#include "util/units.h"

#include <math.h>
#include <string.h>

#define SQL_VALUES " VALUES "
#define MOST_FIELDS 200

/*
 * The options that change what is measured. The table leaves out one that is at its default, so the other
 * formats must be read so too. The threads are not among them, since their default follows the power mode.
 */
static const struct option {
    const char *in_table;
    const char *elsewhere;
    const char *defaults; /* of any release */
} OPTIONS[] = {
    {"dev", "devices", "auto"},      {"nkvo", "no_kv_offload", "0"},
    {"n_cpu_moe", "n_cpu_moe", "0"}, {"fa", "flash_attn", "0 -1 auto"},
    {"type_k", "type_k", "f16"},     {"type_v", "type_v", "f16"},
    {"n_ubatch", "n_ubatch", "512"}, {"n_batch", "n_batch", "512 2048"},
    {"mmap", "use_mmap", "1"},       {"ot", "tensor_buft_overrides", "none"},
};

static const char *field(const struct llama_reader *reader, const char *in_table, const char *elsewhere)
{
    const char *value = dictionary_get(reader->fields, in_table);
    return *value ? value : dictionary_get(reader->fields, elsewhere);
}

/* 4.58 GiB, 8.03 B or 8030261248; NaN for anything else. */
static double amount(const char *text)
{
    static const struct scale scales[] = {{"", 1}, {" MiB", MIB}, {" GiB", GIB}, {" M", 1e6}, {" B", 1e9}};
    char *unit;
    double number = g_ascii_strtod(text, &unit);
    for (size_t i = 0; i < G_N_ELEMENTS(scales); i++)
        if (unit != text && isfinite(number) && text_equal(unit, scales[i].unit))
            return number * scales[i].factor;
    return NAN;
}

/* Until late in 2024, the formats for programs had a truth value for each backend. */
static const char *backend_of(const struct llama_reader *reader)
{
    static const char *const flagged[][2] = {
        {"cuda", "CUDA"}, {"vulkan", "Vulkan"}, {"opencl", "OpenCL"}, {"metal", "Metal"}, {"sycl", "SYCL"}};
    const char *named = field(reader, "backend", "backends");
    if (*named || !dictionary_contains(reader->fields, "cuda"))
        return named;
    for (size_t i = 0; i < G_N_ELEMENTS(flagged); i++) {
        const char *value = dictionary_get(reader->fields, flagged[i][0]);
        if (amount(value) == 1)
            return flagged[i][1];
    }
    return "CPU";
}

static void read_options(const struct llama_reader *reader, struct llm_setup *setup)
{
    g_autoptr(GString) options = g_string_new(NULL);
    for (const struct option *option = OPTIONS; option < OPTIONS + G_N_ELEMENTS(OPTIONS); option++) {
        const char *value = field(reader, option->in_table, option->elsewhere);
        struct short_text number = number_text(amount(value));
        if (*number.text)
            value = number.text;
        if (!*value || text_has_word(option->defaults, value))
            continue;
        g_autofree char *word = g_strdelimit(g_strconcat(option->in_table, "=", value, NULL), " ", '_');
        text_append_item(options, " ", "%s", word);
    }
    llm_setup_set_options(setup, options->str);
}

static struct llm_setup read_setup(const struct llama_reader *reader)
{
    struct llm_setup setup = {.bytes = amount(field(reader, "size", "model_size")),
                              .parameters = amount(field(reader, "params", "model_n_params")),
                              .gpu_layers = amount(field(reader, "ngl", "n_gpu_layers"))};
    llm_setup_put(setup.model, sizeof setup.model, field(reader, "model", "model_type"));
    llm_setup_put(setup.backend, sizeof setup.backend, backend_of(reader));
    /* A build for the CPU alone still prints the layers that were asked for. */
    if (llm_setup_backend(&setup) == BACKEND_CPU)
        setup.gpu_layers = 0;
    read_options(reader, &setup);
    return setup;
}

/* The table's "pp512", "pp 512" or "pp16+tg8 @ d256"; elsewhere three fields. */
static bool read_test(const struct llama_reader *reader, struct llm_test *test)
{
    if (dictionary_contains(reader->fields, "test")) {
        g_auto(GStrv) parts = text_split(dictionary_get(reader->fields, "test"), " ");
        g_autofree char *name = g_strdelimit(g_strjoinv("", parts), "@", '_');
        return llm_test_parse(name, test);
    }
    test->prompt_tokens = g_ascii_strtoll(dictionary_get(reader->fields, "n_prompt"), NULL, 10);
    test->generated_tokens = g_ascii_strtoll(dictionary_get(reader->fields, "n_gen"), NULL, 10);
    test->depth_tokens = g_ascii_strtoll(dictionary_get(reader->fields, "n_depth"), NULL, 10);
    return test->prompt_tokens > 0 || test->generated_tokens > 0;
}

/* Adds the fields in hand to the results, if they are those of a test. */
static void end_test(struct llama_reader *reader)
{
    const char *speed = reader->fields ? field(reader, "t/s", "avg_ts") : "";
    struct llama_result result = {0};
    if (*speed && read_test(reader, &result.test)) {
        /* The table has the deviation after it. */
        g_strlcpy(result.tokens_per_s, speed, MIN(sizeof result.tokens_per_s, strcspn(speed, " ") + 1));
        result.setup = read_setup(reader);
        if (!reader->results)
            reader->results = g_array_new(FALSE, FALSE, sizeof result);
        g_array_append_val(reader->results, result);
    }
    g_clear_pointer(&reader->fields, dictionary_free);
}

static void set_field(struct llama_reader *reader, const char *name, const char *value)
{
    if (!reader->fields)
        reader->fields = dictionary_new();
    if (g_ascii_strcasecmp(value, "true") == 0)
        value = "1";
    if (g_ascii_strcasecmp(value, "false") == 0)
        value = "0";
    if (reader->fields->keys->len < MOST_FIELDS)
        dictionary_set(reader->fields, name, value);
}

/* The cells of what lies between a text's first `opening` and its last `closing`. */
static char **cells_of(const char *text, char opening, const char *between, char closing)
{
    const char *start = strchr(text, opening);
    const char *end = start ? strrchr(start + 1, closing) : NULL;
    g_autofree char *inner = end ? g_strndup(start + 1, end - start - 1) : g_strdup("");
    char **cells = g_strsplit(inner, between, -1);
    for (char **cell = cells; *cell; cell++)
        g_strstrip(*cell);
    return cells;
}

static char **csv_cells_of(const char *line)
{
    static GRegex *cell;
    if (!cell)
        cell = g_regex_new("(?|\"((?:[^\"]++|\"\")*+)\"|([^,]*+))\\s*+,", G_REGEX_RAW | G_REGEX_ANCHORED, 0,
                           NULL);
    g_autofree char *ended = g_strconcat(line, ",", NULL);
    GPtrArray *cells = g_ptr_array_new();
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(cell, ended, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL))
        g_ptr_array_add(cells, g_strstrip(g_match_info_fetch(match, 1)));
    g_ptr_array_add(cells, NULL);
    return (char **)g_ptr_array_free(cells, FALSE);
}

/*
 * It takes over the cells. A line that was cut has too few. Some CSV has a truth value for a backend that its
 * header lacks, and those all come before cpu_info.
 */
static void take_cells(struct llama_reader *reader, char **cells)
{
    g_clear_pointer(&reader->fields, dictionary_free);
    int spare_count = (int)g_strv_length(cells) - (int)g_strv_length(reader->columns);
    bool can_skip = g_strv_contains((const char *const *)reader->columns, "cpu_info");
    bool fits = spare_count == 0 || (spare_count > 0 && can_skip);
    for (int i = 0, skipped_count = 0; fits && reader->columns[i]; i++) {
        if (text_equal(reader->columns[i], "cpu_info"))
            skipped_count = spare_count;
        set_field(reader, reader->columns[i], cells[i + skipped_count]);
    }
    g_strfreev(cells);
    end_test(reader);
}

static void take_header(struct llama_reader *reader, char **columns)
{
    g_strfreev(reader->columns);
    reader->columns = columns;
    reader->is_recognised = true;
}

static void take_sql(struct llama_reader *reader, const char *line)
{
    g_auto(GStrv) halves = g_strsplit(line, SQL_VALUES, 2);
    take_header(reader, cells_of(halves[0], '(', ",", ')'));
    take_cells(reader, cells_of(halves[1], '\'', "', '", '\''));
}

/* A test ends with the object that holds its speed. */
static void take_json(struct llama_reader *reader, const char *line)
{
    static GRegex *brace_or_member;
    if (!brace_or_member)
        brace_or_member =
            g_regex_new("}|\"(\\w++)\"\\s*+:\\s*+(?|\"((?:[^\"\\\\]++|\\\\.)*+)\"|([\\w.+-]++))",
                        G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(brace_or_member, line, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *whole = g_match_info_fetch(match, 0);
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_autofree char *value = g_match_info_fetch(match, 2);
        if (*whole != '}')
            set_field(reader, name, value);
        else if (reader->fields && dictionary_contains(reader->fields, "avg_ts"))
            end_test(reader);
    }
}

/* Other programs' JSON is left unread. Whether or not the keys were sorted, one of these comes before the
 * rest. */
static bool begins_json(const char *line)
{
    return strstr(line, "\"build_commit\":") || strstr(line, "\"avg_ns\":") || strstr(line, "\"avg_ts\":") ||
           strstr(line, "\"n_prompt\":");
}

GArray *llama_reader_take(struct llama_reader *reader, const char *line)
{
    bool names_columns = strstr(line, "avg_ts") && strstr(line, "stddev_ts") && !begins_json(line);
    if (*line == '|' && strstr(line, "| model ") && strstr(line, " test |") && strstr(line, " t/s |")) {
        take_header(reader, cells_of(line, '|', " | ", '|'));
        reader->within = LLAMA_TABLE;
    } else if (*line == '|' && reader->within == LLAMA_TABLE) {
        take_cells(reader, cells_of(line, '|', " | ", '|'));
    } else if (names_columns && strstr(line, SQL_VALUES)) {
        take_sql(reader, line);
    } else if (names_columns) {
        take_header(reader, csv_cells_of(line));
        reader->within = LLAMA_CSV;
    } else if (begins_json(line) || reader->within == LLAMA_JSON) {
        reader->within = LLAMA_JSON;
        reader->is_recognised |= strstr(line, "\"model_n_params\":") != NULL;
        take_json(reader, line);
    } else if (reader->within == LLAMA_CSV) {
        take_cells(reader, csv_cells_of(line));
    }
    return g_steal_pointer(&reader->results);
}

void llama_reader_clear(struct llama_reader *reader)
{
    g_clear_pointer(&reader->columns, g_strfreev);
    g_clear_pointer(&reader->fields, dictionary_free);
}

bool llama_says_cuda_failed(const char *line)
{
    return g_str_has_prefix(line, "ggml_cuda_init: failed to initialize CUDA");
}
