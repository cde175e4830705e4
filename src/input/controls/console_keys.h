/* The operator's way to the text console and back: Ctrl+Alt+Esc. */
#pragma once

#include <libevdev/libevdev.h>

#include "input/controls/controls.h"

/* Starts as {.settings = ..., .started_ns = ..., .changed = ..., .user = ...}. */
struct console_keys {
	const struct controls_settings *settings;
	uint64_t started_ns;
	void (*changed)(void *user);
	void *user;

	bool at_console;
	sd_event_source
		*timer; /* to the console once the keys have been held, and back when idle */
};

/* Returns 0 or a negative errno. Close it either way. */
int console_keys_open(struct console_keys *keys, sd_event *loop);
void console_keys_close(struct console_keys *keys);

/* A key of `keyboard` went up or down. NULL means that a keyboard has gone. */
void console_keys_note(struct console_keys *keys, const struct libevdev *keyboard);

/* For how long the keys will still lead to the console: 0 if they don't, or UINT64_MAX. */
uint64_t console_keys_left_ns(const struct console_keys *keys);

int keys_down(const struct libevdev *keyboard);
