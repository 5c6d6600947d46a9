/* What the files of the view of a frame's account share. */
#pragma once

#include "analysis/cures.h"
#include "render/gallery.h"
#include "report/advice.h"

struct frame_findings {
    const struct series *frame; /* the median */
    struct account account;
    struct cure_context context;
    struct diagnosis diagnosis;
};

/* For a table or a key. */
extern const char *const FRAME_PART_LABELS[PART_COUNT];

void frame_advise_cures(struct advice *advice, const struct frame_findings *findings);
void frame_draw(struct gallery *gallery, const struct frame_findings *findings);
