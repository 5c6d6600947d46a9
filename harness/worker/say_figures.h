/* Tells jetmark what a case's samples come to. */
#pragma once

#include "measure/sampler.h"

void say_host_figures(const struct trial *trial, const struct samples *samples);
void say_device_figures(const struct trial *trial, const struct samples *samples,
                        const struct device_timer *timer);

/*
 * Offers the host's figures of samples that were traced, with what jetmark needs to judge whether tracing
 * moved them. Says nothing if they could not stand in for an untraced pass however little tracing costs.
 */
void say_host_side(const struct trial *trial, const struct samples *samples,
                   const struct device_timer *timer);
