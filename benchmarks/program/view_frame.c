/* The account of a program's frame: where its time goes. */
#include "benchmarks/program/view_frame.h"

#include "protocol/names.h"
#include "util/text.h"

#include <math.h>

/* Of a frame. */
#define LEAST_NAMED_SHARE 0.1
#define MOST_OF_THE_REST_SHARE 0.9
/* Beside the frame's own thread. */
#define BUSY_OTHER_CORES 0.8

const char *const FRAME_PART_LABELS[PART_COUNT] = {
    [PART_KERNELS] = "kernels", [PART_COPIES] = "copies",       [PART_ALLOCATING] = "allocating",
    [PART_WAITING] = "waiting", [PART_LAUNCHING] = "launching", [PART_CPU] = "own work on the CPU",
    [PART_ASLEEP] = "asleep"};

static const char *const PART_PHRASES[PART_COUNT] = {[PART_ALLOCATING] = "allocating and freeing memory",
                                                     [PART_WAITING] = "waits, in which the GPU idles",
                                                     [PART_LAUNCHING] = "launching kernels",
                                                     [PART_CPU] = "the program's own work on the CPU",
                                                     [PART_ASLEEP] =
                                                         "sleeping, or waiting for input or another thread"};

/* False if the setting has no account, or its frames are not valid. */
static bool findings_of(const struct result *result, struct frame_findings *findings)
{
    findings->frame = result_find(result, "program:p50:host");
    if (!account_of_result(result, &findings->account) || !frames_can_be_accounted(findings->frame))
        return false;
    findings->context = cure_context_of(findings->frame);
    findings->diagnosis = diagnose(&findings->account, findings->context);
    return true;
}

static const char *const BOTTLENECK_WORDS[] = {[BOTTLENECK_UNNAMED] = "",
                                               [BOTTLENECK_GPU] = " The work is bound by the GPU.",
                                               [BOTTLENECK_COPIES] = " The work is bound by copies.",
                                               [BOTTLENECK_CPU] = " The work is bound by the CPU."};

/* " The rest goes on launching kernels." */
static void append_rest(GString *text, const struct frame_findings *findings)
{
    const double *part_ns = findings->account.of;
    double rest_ns = findings->diagnosis.frame_ns - account_gpu_ns(&findings->account);
    enum account_entry last = findings->context.is_period ? PART_CPU : PART_ASLEEP;
    enum account_entry largest = PART_ALLOCATING;
    for (enum account_entry part = PART_ALLOCATING; part <= last; part++)
        if (part_ns[part] > part_ns[largest])
            largest = part;
    if (rest_ns < LEAST_NAMED_SHARE * findings->diagnosis.frame_ns)
        return;
    if (part_ns[largest] >= MOST_OF_THE_REST_SHARE * rest_ns)
        g_string_append_printf(text, " The rest goes on %s.", PART_PHRASES[largest]);
    else
        g_string_append_printf(text, " Of the rest, %s goes on %s.", figure_text(part_ns[largest], "ns").text,
                               PART_PHRASES[largest]);
}

static bool has_headroom(const struct frame_findings *findings)
{
    return findings->context.is_period &&
           findings->account.of[PART_ASLEEP] >= LEAST_NAMED_SHARE * findings->frame->median;
}

static void say_account(struct advice *advice, const struct frame_findings *findings)
{
    const struct diagnosis *diagnosis = &findings->diagnosis;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "A frame%s takes %s, and the GPU works for %s of it.",
                    has_headroom(findings) ? "'s work" : "", figure_text(diagnosis->frame_ns, "ns").text,
                    figure_text(account_gpu_ns(&findings->account), "ns").text);
    append_rest(text, findings);
    g_string_append(text, BOTTLENECK_WORDS[diagnosis->bottleneck]);
    struct advice_figure figure = {findings->frame->key.setting, findings->frame->case_name, "frame", "ns",
                                   diagnosis->frame_ns};
    advice_say_figure(advice, account_metric(diagnosis->largest_part), figure, text->str);
}

/* A thread that sleeps while others work may be waiting for them, and then it has no time to spare. */
static void say_headroom(struct advice *advice, const struct frame_findings *findings)
{
    const struct series *cores = result_find(findings->frame->result, "program:cpu:proc");
    double asleep_ns = findings->account.of[PART_ASLEEP];
    double other_cores = cores ? cores->median - findings->diagnosis.frame_ns / findings->frame->median : 0;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "It sleeps for the other %s of its period of %s.",
                    figure_text(asleep_ns, "ns").text, series_text(findings->frame).text);
    if (other_cores >= BUSY_OTHER_CORES)
        g_string_append_printf(text, " Its other threads use %.1f cores, so it may be waiting for them.",
                               other_cores);
    else
        g_string_append(
            text,
            " If a camera or a timer paces it, that is headroom, and a cure adds to it and not to the rate.");
    struct advice_figure figure = {findings->frame->key.setting, findings->frame->case_name, "asleep", "ns",
                                   asleep_ns};
    advice_say_figure(advice, NULL, figure, text->str);
}

static void say_top_kernels(struct advice *advice, const struct frame_findings *findings)
{
    const struct account *account = &findings->account;
    if (!*account->top_kernels)
        return;
    advice_say(advice, NULL, NULL, "The GPU is busy, and %.0f%% of the kernels' time goes on: %s.",
               account->of[ACCOUNT_TOP_KERNELS_PERCENT], account->top_kernels);
}

static void advise(struct advice *advice, const struct result *result)
{
    struct frame_findings findings;
    if (!findings_of(result, &findings))
        return;
    say_account(advice, &findings);
    if (has_headroom(&findings))
        say_headroom(advice, &findings);
    if (findings.diagnosis.bottleneck == BOTTLENECK_GPU)
        say_top_kernels(advice, &findings);
    frame_advise_cures(advice, &findings);
}

static void summarise(struct document *document, const struct result *result)
{
    struct frame_findings findings;
    if (!findings_of(result, &findings)) {
        document_text(document, "The frames are not valid, so they have no account.");
        return;
    }
    /* A page has the advice already, and the parts as a bar. */
    if (document->format == FORMAT_HTML) {
        document_fold(document, "The parts of a frame, in figures");
    } else {
        struct advice advice = advice_begin(document);
        advice_of_benchmark(&advice, result, FRAME_BENCHMARK);
    }
    struct table *table = document_table(document, "part of a frame,>time,>share");
    for (enum account_entry part = 0; part < PART_COUNT; part++) {
        double percent = round(100 * findings.account.of[part] / findings.frame->median);
        if (findings.account.of[part] == 0)
            continue;
        table_text(table, FRAME_PART_LABELS[part]);
        table_figure(table, findings.account.of[part], "ns");
        table_printf(table, "%.0f%%", percent);
    }
    if (document->format == FORMAT_HTML)
        document_unfold(document);
}

static void draw(struct gallery *gallery, const struct result *result)
{
    struct frame_findings findings;
    if (findings_of(result, &findings))
        frame_draw(gallery, &findings);
}

const struct view frame_view = {
    .question = "Where does a frame's time go?",
    .subject = "A frame",

    .headlines = (const struct headline[]){{0}},
    .comes_first = true,
    .cases_vary = true,
    .open_pictures = 2,
    .summarise = summarise,
    .draw = draw,
    .advise = advise,
};
