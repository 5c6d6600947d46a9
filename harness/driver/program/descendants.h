/* The processes below this one, from /proc. */
#pragma once

#include "monitor/processes.h"

/* An array of struct process_stat, parents before their children. */
GArray *descendants_list(void);
