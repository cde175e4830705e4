/* Every keyboard, mouse, gamepad, touch screen and remote, as they come and go. */
#pragma once

#include "input/controls/input_state.h"

struct input_devices;

/* Borrows `input`, and takes its settings and host from it. Returns 0 or a negative errno. */
int input_devices_new(sd_event *loop, struct input_state *input, struct input_devices **result);
void input_devices_free(struct input_devices *devices);

/* Takes effect from the event loop, so it is safe to call while a command is being taken. */
void input_devices_set_covering(struct input_devices *devices, bool covering);

void input_devices_report(const struct input_devices *devices, json_t *report);
