/* The switches on one GPIO chip, which may come and go. */
#pragma once

#include "input/hands/mixer.h"

struct buttons;

/* Borrows `mixer`, and takes its settings from it. Returns 0 or a negative errno. */
int buttons_new(sd_event *loop, struct mixer *mixer, struct buttons **result);
void buttons_free(struct buttons *buttons);

void buttons_report(const struct buttons *buttons, json_t *devices);
