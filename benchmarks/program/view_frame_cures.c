/* The cures for a slow frame, in words. */
#include "benchmarks/program/view_frame.h"

#include "util/text.h"

#include <math.h>

static const struct cure_words {
    const char *choice;
    const char *action;
    const char *in_cuda;
    const char *in_pytorch;
} WORDS[CURE_COUNT] = {
    [CURE_GRAPH] = {"graph", "Capture the frame in a CUDA graph",
                    "record it once between cudaStreamBeginCapture and cudaStreamEndCapture, and then call "
                    "cudaGraphLaunch, with the input always at one address",
                    "torch.cuda.graph, or torch.compile with mode=\"reduce-overhead\""},
    [CURE_PINNED] =
        {"pinned", "Copy through pinned memory",
         "take the buffer once from cudaHostAlloc, and fill it in place",
         "make the tensor once with pin_memory=True, fill it in place, and copy with non_blocking=True"},
    [CURE_FEWER_WAITS] =
        {"fewer-waits", "Wait for the GPU once, at the frame's end",
         "keep results on the device, copy with cudaMemcpyAsync to pinned memory, and synchronise last",
         "move .item(), .cpu(), print() and any 'if' on a tensor to the end"},
    [CURE_KEEP_MEMORY] =
        {"keep-memory", "Keep the memory from frame to frame",
         "allocate before the loop, or use cudaMallocAsync with a pool that keeps its memory",
         "leave out torch.cuda.empty_cache(), and make pinned tensors once"},
    [CURE_LESS_CPU] = {"less-cpu", "Do less on the CPU, or do it in another thread a frame ahead",
                       "resize and convert in a kernel, NPP or VPI",
                       "do that work on tensors that are on the GPU, or in a DataLoader's workers"},
};

static char *pinned_evidence(const struct frame_findings *findings)
{
    const double *of = findings->account.of;
    GString *text = g_string_new(NULL);
    if (!isnan(of[PRICE_PINNED_UPLOAD_NS]))
        g_string_printf(
            text, "It uploads %s from pageable memory in %s, and from pinned memory that takes %s here.",
            figure_text(of[ACCOUNT_UPLOAD_BYTES], "bytes").text,
            figure_text(of[ACCOUNT_UPLOAD_NS], "ns").text,
            figure_text(of[ACCOUNT_UPLOADS] * of[PRICE_PINNED_UPLOAD_NS], "ns").text);
    if (findings->context.pinned_is_uncached)
        g_string_append(text, " This board leaves pinned memory uncached, so use it only for what the CPU "
                              "writes and never reads.");
    else if (!isnan(of[PRICE_PINNED_DOWNLOAD_NS]))
        text_append_item(text, " ",
                         "It downloads %s to pageable memory in %s, and to pinned memory that takes %s here.",
                         figure_text(of[ACCOUNT_DOWNLOAD_BYTES], "bytes").text,
                         figure_text(of[ACCOUNT_DOWNLOAD_NS], "ns").text,
                         figure_text(of[ACCOUNT_DOWNLOADS] * of[PRICE_PINNED_DOWNLOAD_NS], "ns").text);
    if (facts_number(findings->frame->result->run->facts, FACT_GPU_INTEGRATED) == 1)
        g_string_append(text, " What a kernel reads only once needs no copy at all on this board: map it "
                              "with cudaHostAllocMapped.");
    return g_string_free(text, FALSE);
}

static char *evidence_for(enum cure_kind kind, const struct frame_findings *findings)
{
    const double *of = findings->account.of;
    switch (kind) {
    case CURE_GRAPH:
        return g_strdup_printf(
            "The GPU idles for %s while the frame makes its %.0f launches, the same ones each time. That "
            "includes the code between them, which a graph no longer runs.",
            figure_text(of[PART_LAUNCHING], "ns").text, of[ACCOUNT_LAUNCHES]);
    case CURE_PINNED:
        return pinned_evidence(findings);
    case CURE_FEWER_WAITS:
        return g_strdup_printf("It waits %.0f time%s between its kernels, and the GPU runs dry each time.",
                               of[ACCOUNT_INNER_WAITS], text_plural(round(of[ACCOUNT_INNER_WAITS])));
    case CURE_KEEP_MEMORY:
        return g_strdup_printf("It allocates or frees %.0f time%s, for %s.", of[ACCOUNT_ALLOCATIONS],
                               text_plural(round(of[ACCOUNT_ALLOCATIONS])),
                               figure_text(of[PART_ALLOCATING], "ns").text);
    default:
        return g_strdup_printf("For %s it neither launches, copies nor waits, and the GPU idles.",
                               figure_text(of[PART_CPU], "ns").text);
    }
}

static void say_cure(struct advice *advice, const struct frame_findings *findings, struct cure cure)
{
    const struct cure_words *words = &WORDS[cure.kind];
    double error = cure_worst_error(cure.kind);
    g_autofree char *evidence = evidence_for(cure.kind, findings);
    g_autofree char *doubt = isnan(error)
                                 ? g_strdup("estimated; the most that it can save")
                                 : g_strdup_printf("estimated; up to %.0f%% off on an H100", 100 * error);
    g_autofree char *text = g_strdup_printf(
        "%s: %s %s (%s). %s In CUDA, %s. In PyTorch, %s.", words->action, isnan(error) ? "down to" : "about",
        figure_text(cure.frame_ns, "ns").text, doubt, evidence, words->in_cuda, words->in_pytorch);
    struct advice_figure figure = {findings->frame->key.setting, findings->frame->case_name,
                                   "predicted_frame", "ns", cure.frame_ns};
    advice_say_figure(advice, words->choice, figure, text);
}

static void say_no_graph(struct advice *advice, enum graph_obstacle obstacle)
{
    static const char *const reasons[] = {
        [OBSTACLE_HAS_A_GRAPH] =
            "The frame has a graph already, and still spends time on the launches outside it.",
        [OBSTACLE_CHANGES] =
            "A graph cannot save the launches, since the kernels or their sizes change from frame to frame.",
        [OBSTACLE_ALLOCATES] =
            "A graph could save the launches only once the frame no longer allocates or frees memory.",
        [OBSTACLE_WAITS] =
            "A graph could save the launches only once the frame no longer waits between its kernels.",
        [OBSTACLE_NO_PRICE] =
            "A graph may save the launches, but its price could not be measured; 'jetmark doctor' says why."};
    if (obstacle)
        advice_say(advice, NULL, NULL, "%s", reasons[obstacle]);
}

void frame_advise_cures(struct advice *advice, const struct frame_findings *findings)
{
    const struct diagnosis *diagnosis = &findings->diagnosis;
    const char *topic = advice->topic;
    advice->topic = "cure";
    for (guint i = 0; i < diagnosis->cure_count; i++)
        say_cure(advice, findings, diagnosis->cures[i]);
    advice->topic = topic;
    say_no_graph(advice, diagnosis->graph_obstacle);
    if (diagnosis->has_several_threads)
        advice_say(advice, NULL, NULL,
                   "Other threads make %.0f%% of the launches meanwhile, so no cure can be predicted.",
                   findings->account.of[ACCOUNT_OTHER_THREADS_PERCENT]);
    else if (diagnosis->cure_count)
        advice_say(advice, NULL, NULL, "%s 'jetmark ab -- OLD --vs NEW' measures what it really saves.",
                   diagnosis->cure_count > 1 ? "Each estimate is for that change alone."
                                             : "Once the change is made,");
    else if (!diagnosis->graph_obstacle && diagnosis->bottleneck != BOTTLENECK_GPU)
        advice_say(advice, NULL, NULL, "No cure that jetmark knows would save more than the noise.");
}
