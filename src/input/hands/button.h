/* One debounced switch on a GPIO line. */
#pragma once

#include "input/hands/mixer.h"

/* Starts with the first two fields set, and closed. */
struct button {
	struct wired_button wiring;
	struct mixer *mixer;

	struct hand hand;
	struct gpio_lines *line; /* NULL while closed */
	sd_event_source *edges, *timer;
	bool contact; /* as the wire last was, bounces and all */
	uint64_t contact_since_ns;
	bool settled_once;
	bool pressed;
	uint64_t presses;
};

/* Returns 0 or a negative errno. The button closes itself if its chip goes away. */
int button_open(struct button *button, sd_event *loop, struct gpio_chip *chip);

/* Releases it if it is pressed. It may be closed already. */
void button_close(struct button *button);
