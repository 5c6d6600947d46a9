#include "program/gst_graph.h"

enum {
    MOST_OF_A_KIND = 16384
};

/* Each process counts for itself. One that was forked writes to its parent's log. */
struct key {
    unsigned log_number;
    uint32_t process_id;
    uint64_t index;
};

struct gst_graph {
    GHashTable *elements;
    GHashTable *pads;
    GHashTable *threads;
    bool is_full;
};

static guint key_hash(gconstpointer data)
{
    const struct key *key = data;
    return g_int64_hash(&key->index) ^ (key->process_id << 16);
}

static gboolean key_equal(gconstpointer a, gconstpointer b)
{
    const struct key *x = a;
    const struct key *y = b;
    return x->index == y->index && x->process_id == y->process_id && x->log_number == y->log_number;
}

static void free_element(gpointer element)
{
    gst_element_free(element);
}

struct gst_graph *gst_graph_new(void)
{
    struct gst_graph *graph = g_new(struct gst_graph, 1);
    *graph = (struct gst_graph){.elements = g_hash_table_new_full(key_hash, key_equal, g_free, free_element),
                                .pads = g_hash_table_new_full(key_hash, key_equal, g_free, g_free),
                                .threads = g_hash_table_new_full(key_hash, key_equal, g_free, g_free)};
    return graph;
}

void gst_graph_free(struct gst_graph *graph)
{
    g_hash_table_unref(graph->elements);
    g_hash_table_unref(graph->pads);
    g_hash_table_unref(graph->threads);
    g_free(graph);
}

static void *find(GHashTable *table, struct key process, uint64_t index)
{
    process.index = index;
    return g_hash_table_lookup(table, &process);
}

static bool has_room(struct gst_graph *graph, GHashTable *table)
{
    graph->is_full |= g_hash_table_size(table) == MOST_OF_A_KIND;
    return !graph->is_full;
}

static void add(GHashTable *table, struct key process, uint64_t index, void *value)
{
    struct key *key = g_new(struct key, 1);
    *key = process;
    key->index = index;
    g_hash_table_insert(table, key, value);
}

/* A new one is all zeroes. NULL if there is no room for it. */
static void *find_or_add(struct gst_graph *graph, GHashTable *table, struct key process, uint64_t index,
                         size_t size_bytes)
{
    void *value = find(table, process, index);
    if (value || !has_room(graph, table))
        return value;
    value = g_malloc0(size_bytes);
    add(table, process, index, value);
    return value;
}

static void add_element(struct gst_graph *graph, struct key process, const struct gst_line *line)
{
    if (!find(graph->elements, process, line->element) && has_room(graph, graph->elements))
        add(graph->elements, process, line->element, gst_element_new(line->name, line->type, line->is_bin));
}

/* A bin passes on its children's messages as its own. */
static void rename_element(const struct gst_graph *graph, struct key process, const struct gst_line *line)
{
    struct gst_element *element = find(graph->elements, process, line->element);
    if (element && element->role != GST_ROLE_BIN && *line->name)
        g_strlcpy(element->name, line->name, sizeof element->name);
}

static void add_pad(struct gst_graph *graph, struct key process, const struct gst_line *line)
{
    struct gst_pad *pad = find_or_add(graph, graph->pads, process, line->pad, sizeof *pad);
    if (pad)
        pad->is_input = line->is_input;
    struct gst_element *element = find(graph->elements, process, line->element);
    if (element && element->role == GST_ROLE_SINK && !line->is_input)
        element->role = GST_ROLE_WORKS;
}

static bool find_hop(struct gst_graph *graph, struct key process, const struct gst_line *line,
                     struct gst_hop *hop)
{
    struct gst_thread *thread = find_or_add(graph, graph->threads, process, line->thread, sizeof *thread);
    if (!thread)
        return false;
    struct gst_element *from = find(graph->elements, process, line->element);
    struct gst_element *to = find(graph->elements, process, line->peer_element);
    if (from && from->role == GST_ROLE_BIN)
        from = thread->behind_bin;
    thread->behind_bin = NULL;
    /* A record that names an input first is of an element that pulls bytes, as a demuxer does from a file. */
    const struct gst_pad *pad = find(graph->pads, process, line->pad);
    if (!from || !to || !pad || pad->is_input)
        return false;
    if (to->role == GST_ROLE_BIN) {
        thread->behind_bin = from;
        return false;
    }
    *hop = (struct gst_hop){.from = from,
                            .to = to,
                            .input = find(graph->pads, process, line->peer_pad),
                            .thread = thread,
                            .stamp_ns = line->stamp_ns,
                            .duration_ns = line->duration_ns};
    return hop->input != NULL;
}

bool gst_graph_take(struct gst_graph *graph, unsigned log_number, const struct gst_line *line,
                    struct gst_hop *hop)
{
    struct key process = {log_number, line->process_id, 0};
    if (line->kind == GST_LINE_ELEMENT)
        add_element(graph, process, line);
    else if (line->kind == GST_LINE_NAME)
        rename_element(graph, process, line);
    else if (line->kind == GST_LINE_PAD)
        add_pad(graph, process, line);
    return line->kind == GST_LINE_BUFFER && find_hop(graph, process, line, hop);
}

struct gst_element *gst_graph_element(struct gst_graph *graph, unsigned log_number,
                                      const struct gst_line *line)
{
    return find(graph->elements, (struct key){log_number, line->process_id, 0}, line->element);
}

struct gst_thread *gst_graph_thread(struct gst_graph *graph, unsigned log_number, const struct gst_line *line)
{
    return find(graph->threads, (struct key){log_number, line->process_id, 0}, line->thread);
}

bool gst_graph_is_full(const struct gst_graph *graph)
{
    return graph->is_full;
}
