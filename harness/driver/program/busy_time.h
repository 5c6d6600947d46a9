/* How long some threads were at work, in bounded memory. Time in which a thread's ranges overlap counts once.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct busy_time *busy_time_new(void);
void busy_time_free(struct busy_time *busy);

/* Ranges must come in about the order of their ends. */
void busy_time_add(struct busy_time *busy, uint32_t thread_id, int64_t start_ns, int64_t end_ns);

bool busy_time_has_thread(const struct busy_time *busy, uint32_t thread_id);

/* The mean for a thread. Threads that follow one another, as when each frame gets a new one, count as one. */
double busy_time_mean_ns(const struct busy_time *busy);
