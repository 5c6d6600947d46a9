/* The processes of a systemd unit, from the files of its cgroup. */
#pragma once

#include <glib.h>

/* Where the cgroup of `ollama` or `ollama.service` really lies; NULL if no such unit is running. */
char *unit_cgroup_find(const char *name);

/* Adds to a set the id of each process in that cgroup or below it. */
void unit_cgroup_add_pids(const char *folder, GHashTable *pids);
