#include "input/hands/buttons.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/hotplug.h"
#include "input/hands/button.h"

struct buttons {
	sd_event *loop;
	const char *label;
	struct hotplug *hotplug;
	struct gpio_chip *chip;
	struct device_state state;
	int count;
	struct button list[];
};

static void close_chip(struct buttons *buttons)
{
	for (int i = 0; i < buttons->count; i++)
		button_close(&buttons->list[i]);
	gpio_chip_close(buttons->chip);
	buttons->chip = NULL;
}

static bool is_raspberry_pi(void)
{
	char model[sizeof("Raspberry Pi")] = "";
	FILE *file = fopen("/sys/firmware/devicetree/base/model", "re");

	if (!file)
		return false;

	bool is_pi = fgets(model, sizeof(model), file) && strcmp(model, "Raspberry Pi") == 0;
	fclose(file);
	return is_pi;
}

static void report_no_chip(struct buttons *buttons, int error)
{
	/* A laptop has GPIO chips too, whose labels only root may read. */
	if (error != -ENODEV && (*buttons->label || is_raspberry_pi()))
		device_state_set(&buttons->state, PRESENCE_BLOCKED,
				 "can't open the GPIO chip: %s; beamd needs to be in group gpio",
				 strerror(-error));
	else if (*buttons->label)
		device_state_set(&buttons->state, PRESENCE_ABSENT,
				 "no GPIO chip is labelled '%s'; gpiodetect lists the labels",
				 buttons->label);
	else
		device_state_set(
			&buttons->state, PRESENCE_OFF,
			"no Raspberry Pi header; name a GPIO chip in [buttons] to use one");
}

static void add_fault(const struct buttons *buttons, int line, int error, char *faults, size_t size)
{
	char user[64];
	size_t used = strlen(faults);

	if (error == -EBUSY && gpio_chip_line_user(buttons->chip, line, user, sizeof(user)) > 0)
		snprintf(faults + used, size - used, "; line %d is busy, used by %s", line, user);
	else
		snprintf(faults + used, size - used, "; line %d: %s", line,
			 error == -EINVAL ? "the chip has no such input" : strerror(-error));
}

static void open_lines(struct buttons *buttons)
{
	char faults[sizeof(buttons->state.detail)] = "";
	int working = 0;

	for (int i = 0; i < buttons->count; i++) {
		struct button *button = &buttons->list[i];
		int error = button->line ? 0 : button_open(button, buttons->loop, buttons->chip);

		if (error < 0)
			add_fault(buttons, button->wiring.line, error, faults, sizeof(faults));
		else
			working++;
	}
	device_state_set(&buttons->state, *faults ? PRESENCE_BLOCKED : PRESENCE_PRESENT,
			 "%d of %d lines work on %s%s", working, buttons->count,
			 gpio_chip_label(buttons->chip), faults);
}

static void look(void *user, sd_device *changed)
{
	struct buttons *buttons = user;

	if (buttons->chip && gpio_chip_has_gone(buttons->chip))
		close_chip(buttons);

	int error = buttons->chip ? 0 : gpio_chip_open(buttons->label, &buttons->chip);
	if (error < 0)
		report_no_chip(buttons, error);
	else
		open_lines(buttons);
	hotplug_keep_trying(buttons->hotplug, buttons->state.presence == PRESENCE_BLOCKED);
}

int buttons_new(sd_event *loop, struct mixer *mixer, struct buttons **result)
{
	struct wired_button wiring[BUTTONS_MAX];
	int count = hands_settings_list_buttons(mixer->settings, wiring);
	struct buttons *buttons =
		calloc(1, sizeof(*buttons) + (size_t)count * sizeof(struct button));

	if (!buttons)
		return -ENOMEM;
	buttons->loop = loop;
	buttons->label = mixer->settings->chip;
	buttons->state.name = "buttons";
	buttons->count = count;
	for (int i = 0; i < count; i++)
		buttons->list[i] = (struct button){.wiring = wiring[i], .mixer = mixer};

	int error = count > 0 ? hotplug_new(loop, "gpio", look, buttons, &buttons->hotplug) : 0;
	if (error < 0) {
		buttons_free(buttons);
		return error;
	}
	if (count > 0)
		look(buttons, NULL);
	*result = buttons;
	return 0;
}

void buttons_free(struct buttons *buttons)
{
	if (!buttons)
		return;
	close_chip(buttons);
	hotplug_free(buttons->hotplug);
	free(buttons);
}

void buttons_report(const struct buttons *buttons, json_t *devices)
{
	json_t *report = device_state_report(&buttons->state, devices);
	json_t *held = json_array();
	json_int_t presses = 0;

	for (int i = 0; i < buttons->count; i++) {
		presses += (json_int_t)buttons->list[i].presses;
		if (buttons->list[i].pressed)
			json_array_append_new(held, json_integer(buttons->list[i].wiring.line));
	}
	json_object_set_new(report, "presses", json_integer(presses));
	json_object_set_new(report, "held", held);
}
