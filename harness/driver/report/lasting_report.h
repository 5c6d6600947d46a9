/* Whether a load lasts, in words. `room_c` is the room to answer for, or NaN for the run's own. */
#pragma once

#include "analysis/lasting.h"
#include "report/advice.h"

/* Whether it is what the run is about, and so comes first. */
bool lasting_leads(const struct lasting *lasting);

/* For each setting of a run that it leads: whether the speed held, or else where the temperature is going. */
void lasting_report_verdicts(struct document *document, const struct lasting *lasting, double room_c);

/* What the verdicts leave out; and for programs, all of it as records. */
void lasting_report_details(struct advice *advice, const struct lasting *lasting, double room_c);
