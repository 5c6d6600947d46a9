/* The worker's side of protocol/protocol.h. */
#pragma once

#include "protocol/protocol.h"

#include <glib.h>

/* Keeps standard output for the protocol and sends anything that a library prints to standard error. */
void say_open(void);

/* One line: a word and its NULL-terminated fields. */
void say(const char *word, ...) G_GNUC_NULL_TERMINATED;
