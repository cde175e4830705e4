/* The switches on one GPIO chip, which may come and go. */
#pragma once

#include "input/controls/input_state.h"

struct buttons;

/* Borrows `input`. Returns 0 or a negative errno; free `*result` either way. */
int buttons_new(sd_event *loop, struct input_state *input, struct buttons **result);
void buttons_free(struct buttons *buttons);

void buttons_report(const struct buttons *buttons, json_t *devices);
