/* Gives the results of several runs the shortest labels that tell them apart. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Sets the label of each struct result. With `always_name_setting`, even a setting that all share is in it.
 */
void side_labels_assign(const GPtrArray *results, bool always_name_setting);
