/* Turns all that a visitor can touch into commands: buttons, keyboards, mice and gamepads. */
#pragma once

#include <systemd/sd-event.h>

#include "base/device_state.h"
#include "control/command.h"
#include "input/controls/settings.h"

struct controls;

/* What the operator's keys ask of the daemon, beyond commands. */
struct controls_host {
	struct command_sink commands;
	/* The operator wants the text console, or is done with it. */
	void (*console)(void *user, bool wanted);
	void (*toggle_pointer_capture)(void *user);
	void *user;
};

/* Missing hardware is no error. Returns 0 or a negative errno. */
int controls_new(sd_event *loop, const struct controls_settings *settings,
		 const struct controls_host *host, struct controls **result);

/* Releases whatever is held first, so the host must still be there. */
void controls_free(struct controls *controls);

/* Keyboards and mice are read, and grabbed, only while our picture covers the console. */
void controls_set_covering_console(struct controls *controls, bool covering);

/* Keys, buttons and motion from a window or terminal, as evdev codes. */
void controls_key(struct controls *controls, unsigned code, bool down);
void controls_motion(struct controls *controls, unsigned code, int amount);

/* Adds "buttons" and "input" to `devices`. */
void controls_report(const struct controls *controls, json_t *devices);
