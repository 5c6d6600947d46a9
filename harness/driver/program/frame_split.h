/* Splits one traced frame into the parts of an account, and counts what it does. */
#pragma once

#include "program/traced_frame.h"

struct split_rules {
    /* A gap before a call that is no longer than the first is a library's way there. Of a longer one, the
     * second is. */
    int64_t longest_lead_ns;
    int64_t usual_lead_ns;
    bool is_period; /* so the frame's ends may lie anywhere in the program's loop */
};

/* All that the frame's thread does outside its calls is left in PART_CPU, and PART_ASLEEP says how much of
 * that may be sleep. */
struct account frame_split(const struct traced_frame *frame, struct split_rules rules);
