#include "input/controls/controls.h"

#include <errno.h>
#include <stdlib.h>

#include "input/controls/buttons.h"
#include "input/controls/input_devices.h"

struct controls {
	struct controls_settings settings;
	struct controls_host host;
	struct input_state input;
	struct input_source window; /* or terminal */
	struct buttons *buttons;
	struct input_devices *devices;
};

int controls_new(sd_event *loop, const struct controls_settings *settings,
		 const struct controls_host *host, struct controls **result)
{
	struct controls *controls = malloc(sizeof(*controls));

	if (!controls)
		return -ENOMEM;
	*controls = (struct controls){
		.settings = *settings,
		.host = *host,
		.window = {.name = "the keyboard or mouse"},
	};
	input_state_init(&controls->input, &controls->settings, &controls->host);

	int error = buttons_new(loop, &controls->input, &controls->buttons);
	if (error >= 0)
		error = input_devices_new(loop, &controls->input, &controls->devices);
	if (error < 0) {
		controls_free(controls);
		return error;
	}
	*result = controls;
	return 0;
}

void controls_free(struct controls *controls)
{
	if (!controls)
		return;
	/* The devices go last, since the host may call back while the others let go. */
	input_state_release(&controls->input, &controls->window);
	buttons_free(controls->buttons);
	input_devices_free(controls->devices);
	free(controls);
}

void controls_set_covering_console(struct controls *controls, bool covering)
{
	input_devices_set_covering(controls->devices, covering);
}

void controls_key(struct controls *controls, unsigned code, bool down)
{
	input_state_key(&controls->input, &controls->window, code,
			down ? KEY_CHANGE_DOWN : KEY_CHANGE_UP);
}

void controls_motion(struct controls *controls, unsigned code, int amount)
{
	input_state_motion(&controls->input, &controls->window, code, amount);
}

void controls_report(const struct controls *controls, json_t *devices)
{
	buttons_report(controls->buttons, devices);
	input_devices_report(controls->devices, devices);
}
