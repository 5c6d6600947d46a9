#include "benchmarks/capacity/view_holders.h"

#include "monitor/memory_use.h"
#include "util/text.h"

#include <math.h>

#define LEAST_SHOWN_BYTES (16.0 * MIB)
/* A block that is under this share of the total shows that the memory is in pieces. */
#define WHOLE_SHARE 0.9

static void add_holder(struct table *table, const char *holder, double bytes, const char *remedy)
{
    if (!(bytes >= LEAST_SHOWN_BYTES))
        return;
    table_text(table, holder);
    table_figure(table, bytes, "bytes");
    table_text(table, remedy);
}

/* Returns their sum. */
static double add_named_holders(struct table *table, const struct run *run)
{
    double sum_bytes = 0;
    g_autoptr(SideFile) file = side_file_load(
        run->path, HOLDERS_FILE, (const char *[]){"name", "bytes", NULL}, (const char *[]){"bytes", NULL});
    for (guint row = 0; file && row < file->csv->row_count; row++) {
        double bytes = fmax(side_file_number(file, row, "bytes"), 0);
        add_holder(table, side_file_text(file, row, "name"), bytes, "stop it, if it is not needed");
        sum_bytes += bytes;
    }
    return sum_bytes;
}

/* The rows add up to the memory that was not available. */
static void add_holders(struct table *table, const struct run *run)
{
    const struct facts *facts = run->facts;
    double rest_bytes =
        facts_number(facts, FACT_RAM_TOTAL_BYTES) - facts_number(facts, FACT_RAM_AVAILABLE_BYTES);
    double desktop_bytes = fmax(facts_number(facts, FACT_RAM_DESKTOP_BYTES), 0);
    double shared_bytes = fmax(facts_number(facts, FACT_RAM_SHARED_BYTES), 0);
    add_holder(table, "the desktop", desktop_bytes, "close it: sudo systemctl isolate multi-user.target");
    double named_bytes = desktop_bytes + add_named_holders(table, run);
    add_holder(table, "shared memory and tmpfs", shared_bytes, "'df -t tmpfs' shows where");
    add_holder(table, "the kernel and other programs", rest_bytes - named_bytes - shared_bytes, "");
}

static void say_cache_and_swap(struct document *document, const struct facts *facts, bool was_refused)
{
    double cache_bytes =
        facts_number(facts, FACT_RAM_AVAILABLE_BYTES) - facts_number(facts, FACT_RAM_FREE_BYTES);
    if (cache_bytes >= LEAST_SHOWN_BYTES && was_refused)
        document_text(
            document,
            "%s was page cache, which the driver may fail to reclaim. To drop it and join the free pages: "
            "sudo sysctl vm.drop_caches=3 vm.compact_memory=1",
            figure_text(cache_bytes, "bytes").text);
    else if (cache_bytes >= LEAST_SHOWN_BYTES)
        document_text(document, "%s was page cache, which gives way by itself and is not among these.",
                      figure_text(cache_bytes, "bytes").text);
    else if (was_refused)
        document_text(document, "To join the free pages: sudo sysctl vm.compact_memory=1");
    double swap_bytes = facts_number(facts, FACT_RAM_SWAP_FREE_BYTES);
    if (swap_bytes >= LEAST_SHOWN_BYTES)
        document_text(
            document,
            "%s of free swap is not counted. It can take other programs' memory, never the GPU's%s.",
            figure_text(swap_bytes, "bytes").text,
            facts_is_yes(facts, FACT_RAM_HAS_ZRAM) ? "; and zram keeps what it takes in RAM" : "");
}

void holders_summarise(struct document *document, const struct series *total, const struct series *block,
                       const struct series *reserve)
{
    const struct facts *facts = total->result->run->facts;
    if (!(facts_number(facts, FACT_GPU_INTEGRATED) > 0) || !facts_has(facts, FACT_RAM_AVAILABLE_BYTES))
        return;
    bool is_exact = !flags_has(total->flags, FLAG_AT_LEAST);
    bool is_in_pieces =
        !flags_has(block->flags, FLAG_AT_LEAST) && block->median < WHOLE_SHARE * total->median;
    if (is_in_pieces)
        document_text(document, "The memory is fragmented, or the driver limits the size of a block.");
    g_autofree char *headings =
        g_strdup_printf("The rest of %s,>held,to free it",
                        figure_text(facts_number(facts, FACT_RAM_TOTAL_BYTES), "bytes").text);
    struct table *table = document_table(document, headings);
    add_holders(table, total->result->run);
    double untaken_bytes = facts_number(facts, FACT_RAM_AVAILABLE_BYTES) - series_lowest(total);
    double reserve_bytes = is_exact ? 0 : fmin(reserve->median, untaken_bytes);
    add_holder(table, "the reserve", reserve_bytes, "");
    add_holder(table, is_exact ? "refused, or CUDA's own" : "not tried, or CUDA's own",
               untaken_bytes - reserve_bytes, "");
    say_cache_and_swap(document, facts, is_exact || is_in_pieces);
}
