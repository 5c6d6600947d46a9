/* Reads the board to see whether a mode or a setting really holds. Changes nothing. */
#pragma once

#include "board/clocks.h"
#include "board/setting.h"
#include "util/facts.h"

/* What a mode allows one scaler. The kernel rounds a cap that is no step either way: to top or to ceiling. */
struct range {
    int64_t floor_hz;
    int64_t top_hz;
    int64_t ceiling_hz;
};

/* With a NULL mode, the maximum stays what it is. */
bool readback_range(const struct scaler *scaler, const struct mode *mode, struct range *range,
                    GError **error);

bool readback_governor_is_fixed(const struct scaler *scaler);

bool readback_emc_is_over_cap(const struct mode *mode, const struct clocks *clocks);

/* nvpmodel names a mode from a file; this looks at the cores, the gating mask and the caps. */
bool readback_mode(const GPtrArray *modes, const struct mode *mode, GError **error);

/* The same as a phrase, or NULL if the mode is in force; and that phrase as an error's message, with the
 * remedy. */
char *readback_mode_difference(const GPtrArray *modes, const struct mode *mode);
char *readback_not_in_force_text(const struct mode *mode, const char *difference);

/* The mode, and the limits, locks and idle states that the setting calls for. For `found`, see idle_states.h.
 */
bool readback_setting(const GPtrArray *modes, const struct setting *setting, const struct dictionary *found,
                      GError **error);

/* The same just after a change, which Linux 5.3 and later show with a small delay. */
bool readback_await(const GPtrArray *modes, const struct setting *setting, const struct dictionary *found,
                    GError **error);

/* Adds to the list what a setting that holds has to do without on this board. */
void readback_list_gaps(const struct setting *setting, const struct dictionary *found, GString *gaps);

/* What each clock that is now locked should read, and 0 for the others. */
void readback_locked_hz(int64_t locked_hz[DOMAIN_COUNT]);
