/* The power modes that the board's own nvpmodel.conf defines. */
#pragma once

#include "util/facts.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define MODES_CONF "/etc/nvpmodel.conf"

enum domain {
    DOMAIN_GPU,
    DOMAIN_EMC,
    DOMAIN_CPU,
    DOMAIN_COUNT /* also: a line that is about none of them */
};

extern const char *const DOMAIN_NAMES[DOMAIN_COUNT];

/* One line of a mode. The strings are interned. */
struct mode_line {
    const char *param;
    const char *argument;
    const char *value;
    const char *path; /* the file that nvpmodel writes it to; NULL if the conf names none */
    enum domain domain;
};

struct mode {
    int id;
    char *name;    /* as the conf spells it, made fit for a setting's name */
    char *gating;  /* every power-gating mask; a change of this needs a reboot */
    GArray *lines; /* struct mode_line */
};

/* An array of struct mode. NULL with no error if the board has no nvpmodel.conf. */
GPtrArray *modes_load(GError **error);
GPtrArray *modes_parse(const char *text, GError **error);

const struct mode *modes_by_id(const GPtrArray *modes, int64_t id);
/* By id or name, in any letter case, with or without MODE_, or by a start that only one name has. */
const struct mode *modes_find(const GPtrArray *modes, const char *word, GError **error);
/* "0 MAXN, 1 5W" */
char *modes_list(const GPtrArray *modes);

/* A line's frequency in Hz: 0 where it sets no limit, and G_MAXINT64 for a floor at the top step. */
int64_t mode_line_hz(const struct mode_line *line);
/* The tightest "MAX_FREQ" or "MIN_FREQ" of a domain, or 0. Takes a NULL mode. */
int64_t mode_limit_hz(const struct mode *mode, enum domain domain, const char *argument);

bool mode_needs_reboot(const struct mode *from, const struct mode *to);

/* How many cores it takes offline. */
int mode_offline_count(const struct mode *mode);

/* The fact that lists its steps. */
extern const enum fact DOMAIN_STEP_FACTS[DOMAIN_COUNT];
