/* A rack, for people and for programs. */
#pragma once

#include "analysis/rack.h"
#include "report/check_report.h"

/* All that follows the first lines. */
void rack_report(struct document *document, const struct rack *rack, struct check_style style);

/* Its parts, which a page puts in an order of its own. */
void rack_report_caveats(struct document *document, const struct rack *rack);
void rack_report_changes(struct document *document, const struct rack *rack, struct check_style style);
void rack_report_boards(struct document *document, const struct rack *rack, bool strict);
void rack_report_method(struct document *document, const struct rack *rack);

/* Whether a test double or a fixture board gave figures to either side of the board's check. */
bool rack_board_is_not_real(const struct rack_board *board);
