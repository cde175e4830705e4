/* Writes down what moves the view, as lines that `beamctl -` plays back frame for frame. */
#pragma once

#include "kiosk/kiosk.h"

/* Starts as {.print, .user}, and again for each new listener. */
struct recorder {
	void (*print)(void *user, const char *line);
	void *user;

	/* As the lines so far leave it. */
	bool has_started, map;
	uint64_t frame;
	struct scene_name scene;
	struct raybox_inputs inputs;
	struct raybox_registers registers;
};

/* Call after each frame that may differ from the last. */
void recorder_add_frame(struct recorder *recorder, const struct kiosk *kiosk);
