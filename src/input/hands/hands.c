#include "input/hands/hands.h"

#include <errno.h>
#include <stdlib.h>

#include "input/hands/buttons.h"
#include "input/hands/input_devices.h"

struct hands {
	struct hands_settings settings;
	struct hands_host host;
	struct mixer mixer;
	struct hand window; /* or terminal */
	struct buttons *buttons;
	struct input_devices *devices;
};

int hands_new(sd_event *loop, const struct hands_settings *settings, const struct hands_host *host,
	      struct hands **result)
{
	struct hands *hands = malloc(sizeof(*hands));

	if (!hands)
		return -ENOMEM;
	*hands = (struct hands){
		.settings = *settings,
		.host = *host,
		.mixer = {.settings = &hands->settings, .host = &hands->host},
		.window = {.name = "the keyboard or mouse"},
	};

	int error = buttons_new(loop, &hands->mixer, &hands->buttons);
	if (error >= 0)
		error = input_devices_new(loop, &hands->mixer, &hands->devices);
	if (error < 0) {
		hands_free(hands);
		return error;
	}
	*result = hands;
	return 0;
}

void hands_free(struct hands *hands)
{
	if (!hands)
		return;
	/* The devices go last, since the host may call back while the others let go. */
	mixer_let_go(&hands->mixer, &hands->window);
	buttons_free(hands->buttons);
	input_devices_free(hands->devices);
	free(hands);
}

void hands_set_covering_console(struct hands *hands, bool covering)
{
	input_devices_set_covering(hands->devices, covering);
}

void hands_key(struct hands *hands, unsigned code, bool down)
{
	mixer_key(&hands->mixer, &hands->window, code, down ? KEY_CHANGE_DOWN : KEY_CHANGE_UP);
}

void hands_motion(struct hands *hands, unsigned code, int amount)
{
	mixer_motion(&hands->mixer, &hands->window, code, amount);
}

void hands_report(const struct hands *hands, json_t *devices)
{
	buttons_report(hands->buttons, devices);
	input_devices_report(hands->devices, devices);
}
