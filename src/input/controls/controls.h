/* Turns all that a visitor can touch into commands: buttons, keys, mice, sticks and screens. */
#pragma once

#include <systemd/sd-event.h>

#include "base/device_state.h"
#include "chips/vga.h"
#include "control/command.h"
#include "control/controls_present.h"
#include "input/controls/settings.h"

struct controls;

/* What a finger lands on, in the screen's own pixels, as they are scanned out. */
struct screen_geometry {
	int width, height;
	int quarter_turns;   /* clockwise, that the maze is turned from upright */
	struct rect placard; /* empty if there is none */
};

/* What the controls need of the daemon. Any call may come during controls_new() or _free(). */
struct controls_host {
	struct command_sink commands;
	/* The operator wants the text console, or is done with it. */
	void (*console)(void *user, bool wanted);
	void (*toggle_pointer_capture)(void *user);
	void (*present)(void *user, const struct controls_present *present); /* when it changes */
	struct screen_geometry (*geometry)(void *user);
	void *user;
	uint64_t started_ns; /* when the daemon did, which no reload changes */
	bool has_keyboard;   /* that of a window or terminal */
};

/* Missing hardware is no error. Returns 0 or a negative errno; free `*result` either way. */
int controls_new(sd_event *loop, const struct controls_settings *settings,
		 const struct controls_host *host, struct controls **result);

/* Releases whatever is held first, so the host must still be there. */
void controls_free(struct controls *controls);

/* By default, evdev devices are read only while our picture covers the console. */
void controls_set_covering_console(struct controls *controls, bool covering);

/* Keys, buttons and motion from a window or terminal, as evdev codes. */
void controls_key(struct controls *controls, unsigned code, bool down);
void controls_motion(struct controls *controls, unsigned code, int amount);

/* A window's pointer was pressed, dragged or released. `x` and `y` run from 0 to 1 across it. */
void controls_pointer(struct controls *controls, double x, double y, bool down);

/* Adds "buttons" and "input" to `devices`. */
void controls_report(const struct controls *controls, json_t *devices);
