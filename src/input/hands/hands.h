/* Turns all that a visitor can touch into commands: buttons, keyboards, mice and gamepads. */
#pragma once

#include <systemd/sd-event.h>

#include "base/device_state.h"
#include "control/command.h"
#include "input/hands/hands_settings.h"

struct hands;

/* What the operator's keys ask of the daemon, beyond commands. */
struct hands_host {
	struct command_sink commands;
	/* The operator wants the text console, or is done with it. */
	void (*console)(void *user, bool wanted);
	void (*toggle_pointer_capture)(void *user);
	void *user;
};

/* Missing hardware is no error. Returns 0 or a negative errno. */
int hands_new(sd_event *loop, const struct hands_settings *settings, const struct hands_host *host,
	      struct hands **result);

/* Releases whatever is held first, so the host must still be there. */
void hands_free(struct hands *hands);

/* Keyboards and mice are read, and grabbed, only while our picture covers the console. */
void hands_set_covering_console(struct hands *hands, bool covering);

/* Keys, buttons and motion from a window or terminal, as evdev codes. */
void hands_key(struct hands *hands, unsigned code, bool down);
void hands_motion(struct hands *hands, unsigned code, int amount);

/* Adds "buttons" and "input" to `devices`. */
void hands_report(const struct hands *hands, json_t *devices);
