#include "render/document.h"
#include "view/headline.h"

/* Clear of every cache, and it fits every board. */
#define HEADLINE_BYTES (64 * MIB)

static const struct axis_value DIRECTIONS[] = {
    {"h2d", "to the device"}, {"d2h", "from the device"}, {"both", "both ways at once"}, {0}};

static const struct grid_column KINDS[] = {{"pageable", "memcpy/{}-pageable:bandwidth:host"},
                                           {"pinned", "memcpy/{}-pinned:bandwidth:host"},
                                           {"registered", "memcpy/{}-registered:bandwidth:host"},
                                           {0}};

static const struct axis_value LABELS[] = {
    {"memcpy/h2d-pageable", "pageable, to the device"},
    {"memcpy/h2d-pinned", "pinned, to the device"},
    {"memcpy/h2d-registered", "registered, to the device"},
    {"memcpy/d2h-pageable", "pageable, from the device"},
    {"memcpy/d2h-pinned", "pinned, from the device"},
    {"memcpy/d2h-registered", "registered, from the device"},
    {"memcpy/both-pageable", "pageable, both ways"},
    {"memcpy/both-pinned", "pinned, both ways"},
    {"memcpy/both-registered", "registered, both ways"},
    {"memcpy/d2d", "within the device"},
    {0},
};

static const struct chart CHARTS[] = {
    {CHART_CURVES, "memcpy-h2d", "Copies to the device", "memcpy/h2d-*:bandwidth:host", "Bandwidth"},
    {CHART_CURVES, "memcpy-d2h", "Copies from the device", "memcpy/d2h-*:bandwidth:host", "Bandwidth"},
    {CHART_CURVES, "memcpy-both", "Copies both ways at once", "memcpy/both-*:bandwidth:host", "Both ways"},
    {CHART_CURVES, "memcpy-d2d", "Copies within the device", "memcpy/d2d:bandwidth:host", "Bandwidth"},
    {0},
};

static const struct headline HEADLINES[] = {
    {"Pinned copy in", "memcpy/h2d-pinned:bandwidth:host", HEADLINE_BYTES},
    {"Copy within the device", "memcpy/d2d:bandwidth:host", HEADLINE_BYTES, .work = "Copies"},
    {0},
};

static void summarise(struct document *document, const struct result *result)
{
    const struct series *within = headline_pick(result, HEADLINES[1].rows, HEADLINE_BYTES);
    if (within)
        document_text(document, "Copying %s within the device: %s.", size_text(within->key.bytes).text,
                      series_text(within).text);
}

const struct view memcpy_view = {
    .question = "How fast are copies?",
    .subject = "Copies",
    .lead = "memcpy:bandwidth",
    .labels = LABELS,
    .headlines = HEADLINES,
    .grids = (const struct grid[]){{"Copying", DIRECTIONS, KINDS, HEADLINE_BYTES}, {0}},
    .charts = CHARTS,
    .summarise = summarise,
};
