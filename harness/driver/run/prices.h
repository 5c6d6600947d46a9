/* Measures what a frame's cures would cost on this board, in the setting that it is in. */
#pragma once

#include "program/account.h"
#include "run/subject.h"

/* Sets those prices that the account needs and the setting does not have yet. One that fails stays NaN. */
void prices_measure(struct account *account, struct measurer *measurer, const struct step *step);
