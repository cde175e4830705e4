/*
 * A level counts once it has lasted for the debounce time. Two things can show that: the stamp of
 * the edge that ends it, which saves a short press when we come late to both of its edges, and a
 * read of the line after that time, which is right even when edges were lost.
 */
#include "input/controls/buttons.h"

#include <assert.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/gpio/gpio_claim.h"
#include "base/log.h"
#include "base/text.h"
#include "base/timer.h"

static_assert((int)BUTTONS_MAX <= PRESENT_BUTTONS_MAX && (int)BUTTONS_MAX <= GPIO_PLAN_LINES_MAX,
	      "every button fits");

struct button {
	struct buttons *buttons;
	int line;
	struct action action;
	struct input_source source;
	sd_event_source *timer;
	bool claimed;
	bool contact; /* as the wire last was, bounces and all */
	uint64_t contact_since_ns;
	bool settled_once;
	bool pressed;
	bool wired; /* as in struct present_button */
};

struct buttons {
	struct input_state *input;
	struct gpio_claim *claim;
	struct device_state state;
	uint64_t presses;
	int count;
	struct button list[BUTTONS_MAX];
};

static uint64_t settles_at_ns(const struct button *button)
{
	return button->contact_since_ns +
	       (uint64_t)button->buttons->input->settings->debounce_ms * NS_PER_MS;
}

static void update_present(const struct buttons *buttons)
{
	struct controls_present present;

	memcpy(&present, &buttons->input->present, sizeof(present));
	memset(present.buttons, 0, sizeof(present.buttons));
	present.button_count = 0;
	for (const struct button *button = buttons->list; button < buttons->list + buttons->count;
	     button++) {
		if (!button->claimed)
			continue;

		struct present_button *entry = &present.buttons[present.button_count++];
		entry->line = (uint16_t)button->line;
		entry->purpose = (uint8_t)action_purpose(&button->action);
		entry->wired = button->wired;
		snprintf(entry->action, sizeof(entry->action), "%s", button->action.text);
		text_make_printable(entry->action); /* which may have been cut inside a character */
	}
	input_state_set_present(buttons->input, &present);
}

static void pass_on_change(struct button *button)
{
	const struct action *action = &button->action;
	bool gives_command = action->kind == ACTION_COMMAND;

	/* A jumper holds its pin from the start, but a jammed button gives no command. */
	if (gives_command && !button->settled_once)
		return;
	button->buttons->presses += button->pressed;
	/* A floating line should show in the log. The host logs pins and `next` by itself. */
	if (gives_command && button->pressed && action->command.kind != COMMAND_NEXT)
		log_info("%s, from %s", action->text, button->source.name);
	input_state_set(button->buttons->input, &button->source,
			CODE_FIRST_LINE + (unsigned)button->line, action, button->pressed);
	button->wired = true;
	update_present(button->buttons);
}

static void settle(struct button *button)
{
	if (button->pressed != button->contact) {
		button->pressed = button->contact;
		pass_on_change(button);
	}
	button->settled_once = true;
}

static void start_debounce(struct button *button, bool contact, uint64_t when_ns)
{
	button->contact = contact;
	button->contact_since_ns = when_ns;
	timer_start_at(button->timer, settles_at_ns(button));
}

static bool is_contact(const struct button *button, bool high)
{
	return high == button->buttons->input->settings->active_high;
}

static void on_edges(void *user, const struct gpio_edge *edges, size_t count)
{
	struct button *button = ((struct buttons *)user)->list;

	while (button->line != edges->line)
		button++;
	for (size_t i = 0; i < count; i++) {
		bool contact = is_contact(button, edges[i].rising);

		if (!edges[i].after_loss && contact != button->contact &&
		    edges[i].when_ns >= settles_at_ns(button))
			settle(button);
		start_debounce(button, contact, edges[i].when_ns);
	}
}

static int on_timer(sd_event_source *timer, uint64_t now_us, void *user)
{
	struct button *button = user;
	uint64_t since_ns = button->contact_since_ns;
	int level = gpio_claim_get(button->buttons->claim, button->line);

	gpio_claim_poll(button->buttons->claim);
	if (!button->claimed || button->contact_since_ns != since_ns)
		return 0;
	if (level >= 0 && is_contact(button, level) != button->contact) {
		start_debounce(button, !button->contact, clock_now_ns());
		return 0;
	}
	if (level >= 0)
		settle(button);
	/* The release's edge may never come, and an expander on I2C fails a read now and then. */
	if (button->pressed || level < 0)
		timer_start_tick(timer);
	return 0;
}

static void on_claim_changed(void *user, bool held)
{
	struct buttons *buttons = user;

	for (struct button *button = buttons->list; button < buttons->list + buttons->count;
	     button++) {
		bool claimed = held && gpio_claim_holds(buttons->claim, button->line);

		if (claimed == button->claimed)
			continue;
		button->claimed = claimed;
		button->pressed = button->settled_once = false;
		input_state_release(buttons->input, &button->source);
		/* The line is first read once its pull has had time to work. */
		if (claimed)
			start_debounce(button, false, clock_now_ns());
	}
	update_present(buttons);
}

static int claim_lines(struct buttons *buttons, sd_event *loop)
{
	const struct controls_settings *settings = buttons->input->settings;
	unsigned pull = settings->active_high ? GPIO_PULL_DOWN : GPIO_PULL_UP;
	struct wired_button wiring[BUTTONS_MAX];
	struct problem checked_at_load;
	struct gpio_plan plan = {.independent = true,
				 .by_default = true,
				 .state = &buttons->state,
				 .changed = on_claim_changed,
				 .edges = on_edges,
				 .user = buttons};

	memcpy(plan.chip, settings->chip, sizeof(plan.chip));
	buttons->count = controls_settings_list_buttons(settings, wiring);
	for (int i = 0; i < buttons->count; i++) {
		struct button *button = &buttons->list[i];
		char name[sizeof("GPIO 511")];

		*button = (struct button){
			.buttons = buttons, .line = wiring[i].line, .wired = !wiring[i].is_default};
		action_parse(wiring[i].action, &button->action, &checked_at_load);
		snprintf(name, sizeof(name), "GPIO %d", button->line);
		input_state_add_source(buttons->input, &button->source, name);
		plan.lines[plan.count++] = (struct gpio_line){
			.offset = wiring[i].line,
			.flags = GPIO_BOTH_EDGES | (settings->pull ? pull : GPIO_NO_PULL)};

		int error = timer_new(loop, on_timer, button, &button->timer);
		if (error < 0)
			return error;
	}
	return plan.count > 0 ? gpio_claim_new(loop, &plan, &buttons->claim) : 0;
}

int buttons_new(sd_event *loop, struct input_state *input, struct buttons **result)
{
	struct buttons *buttons = *result = calloc(1, sizeof(*buttons));

	if (!buttons)
		return -ENOMEM;
	buttons->input = input;
	buttons->state.name = "buttons";
	return claim_lines(buttons, loop);
}

void buttons_free(struct buttons *buttons)
{
	if (!buttons)
		return;
	on_claim_changed(buttons, false);
	gpio_claim_free(buttons->claim);
	for (int i = 0; i < buttons->count; i++)
		sd_event_source_disable_unref(buttons->list[i].timer);
	free(buttons);
}

void buttons_report(const struct buttons *buttons, json_t *devices)
{
	json_t *report = device_state_report(&buttons->state, devices);
	json_t *held = json_array();

	for (int i = 0; i < buttons->count; i++)
		if (buttons->list[i].pressed)
			json_array_append_new(held, json_integer(buttons->list[i].line));
	json_object_set_new(report, "presses", json_integer((json_int_t)buttons->presses));
	json_object_set_new(report, "held", held);
}
