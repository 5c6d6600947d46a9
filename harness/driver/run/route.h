/* What is left of a run, in order, and whether it can start. Changes nothing. */
#pragma once

#include "run/request.h"

typedef struct route {
    GArray *settings; /* struct setting: those with work left */
    char *all_names;  /* of every setting of the run, blank-separated */
    guint steps_left;
    guint chosen_steps; /* the most that a search may add in settings of its own choosing */
    bool changes_board;
    const struct mode *home; /* the mode to go back to at the end */
    int reboots;             /* the way back included */
} Route;

/* Also reads which repeats of a resumed run are finished. */
struct route *route_make(const struct request *request, GError **error);
void route_free(struct route *route);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Route, route_free)

/* Refuses a sweep that lacks root or one of the board's programs. */
bool route_check_means(const struct route *route, const struct request *request, GError **error);

/* The rows of one repeat of every subject that are known beforehand. */
guint route_row_count(const struct request *request);

/* A rough guess at one repeat, and at all that is left without its reboots. */
double route_repeat_ns(const struct request *request);
double route_total_ns(const struct route *route, const struct request *request);

/* The modes that cannot be reached from the present one without a reboot; "" if there are none. */
char *route_distant_modes(const struct route *route, const struct request *request);
