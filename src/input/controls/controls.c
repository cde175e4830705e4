#include "input/controls/controls.h"

#include <errno.h>
#include <stdlib.h>

#include "base/clock.h"
#include "input/controls/buttons.h"
#include "input/controls/input_devices.h"
#include "input/controls/touch.h"

struct controls {
	struct controls_settings settings;
	struct controls_host host;
	struct input_state input;
	struct input_source window; /* or terminal */
	struct touch pointer;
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
		.pointer = {.input = &controls->input, .source = &controls->window},
	};
	input_state_init(&controls->input, &controls->settings, &controls->host);
	input_state_add_source(&controls->input, &controls->window, "the keyboard or mouse");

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

/* Off the placard, a click is the left button as well. */
void controls_pointer(struct controls *controls, double x, double y, bool down)
{
	const struct finger *finger = &controls->pointer.fingers[0];
	bool lands = down && !finger->down;

	if (down)
		touch_move(&controls->pointer, 0, x, y, clock_now_ns());
	else
		touch_lift(&controls->pointer, 0, clock_now_ns());
	if (!down || (lands && finger->tap_until_ns == 0))
		controls_key(controls, BTN_LEFT, down);
}

void controls_report(const struct controls *controls, json_t *devices)
{
	buttons_report(controls->buttons, devices);
	input_devices_report(controls->devices, devices);
}
