/* Load that comes and goes with a program is most likely a service that works for it. */
#pragma once

#include "monitor/census.h"
#include "run/subject.h"

/*
 * After a repeat during which others kept the CPU busy, looks whether that has ended with it. If so, names
 * the process and --service. The census is from just before the repeat.
 */
void service_hint_give(struct subject *subject, const struct census *before);
