/* An input state under the default configuration, with a host that writes down what it hears. */
#pragma once

#include <stdio.h>
#include <string.h>

#include "base/event.h"
#include "config/keys.h"
#include "input/controls/input_state.h"
#include "unit.h"

static struct config config;
static struct input_state input;
static struct input_source first, second;

static struct {
	struct command commands[256];
	int count, checked;
	int captures;
	char events[1024]; /* their lines, without the times */
	struct controls_present present;
	struct screen_geometry screen; /* for the test to set */
} heard;

static inline int hear(void *user, const struct command *command, enum command_origin origin,
		       const char *source, struct problem *problem)
{
	assert_int_equal(origin, ORIGIN_VISITOR);
	assert_true(*source);
	assert_in_range(heard.count, 0, COUNT_OF(heard.commands) - 1);
	heard.commands[heard.count++] = *command;
	return 0;
}

static inline void hear_capture(void *user)
{
	heard.captures++;
}

static inline void hear_present(void *user, const struct controls_present *present)
{
	heard.present = *present;
}

static inline struct screen_geometry tell_geometry(void *user)
{
	return heard.screen;
}

static inline void hear_event(void *user, const char *line)
{
	json_t *event = json_loads(line, 0, NULL);
	size_t used = strlen(heard.events);
	const char *name;
	json_t *value;

	json_object_del(event, "time");
	json_object_foreach (event, name, value) {
		if (json_is_string(value))
			snprintf(heard.events + used, sizeof(heard.events) - used, "%s=%s ", name,
				 json_string_value(value));
		else
			snprintf(heard.events + used, sizeof(heard.events) - used, "%s=%d ", name,
				 (int)json_integer_value(value));
		used = strlen(heard.events);
	}
	json_decref(event);
}

static const struct controls_host listener = {.commands = {.take = hear},
					      .toggle_pointer_capture = hear_capture,
					      .present = hear_present,
					      .geometry = tell_geometry};

static inline int set_up(void **state)
{
	memset(&heard, 0, sizeof(heard));
	config_set_defaults(&config);
	input_state_init(&input, &config.controls, &listener);
	input_state_add_source(&input, &first, "first");
	input_state_add_source(&input, &second, "second");
	event_set_listener(hear_event, NULL);
	return 0;
}

/* Before anything is pressed. */
static inline void configure(const char *section, const char *key, const char *value)
{
	struct problem problem;

	assert_int_equal(config_set_key(&config, section, key, value, &problem), 0);
	keymap_init(&input.keymap, &config.controls.keys);
}

static inline const struct command *expect(enum command_kind kind)
{
	assert_true(heard.checked < heard.count);
	assert_int_equal(heard.commands[heard.checked].kind, kind);
	return &heard.commands[heard.checked++];
}

/* These two return the control's number. */
static inline uint32_t expect_play(enum play_action action, double amount)
{
	const struct command *command = expect(COMMAND_PLAY);

	assert_int_equal(command->play.action, action);
	assert_float_equal(command->play.amount, amount, 0.01);
	return command->control;
}

static inline uint32_t expect_pin(enum command_pin pin, bool on)
{
	const struct command *command = expect(COMMAND_PIN);

	assert_int_equal(command->pin.pin, pin);
	assert_int_equal(command->pin.on, on);
	return command->control;
}

static inline void expect_nothing(void)
{
	assert_int_equal(heard.count, heard.checked);
}

static inline void expect_events(const char *wanted)
{
	assert_string_equal(heard.events, wanted);
	heard.events[0] = '\0';
}

/* The movements that the latest command of some control holds, as in "forward turn-left". */
static inline const char *movements(void)
{
	static char names[128];
	bool moves[PLAY_MOVEMENTS] = {false};

	for (int i = 0; i < heard.count; i++) {
		const struct command *command = &heard.commands[i];
		bool latest = command->control != 0 && command->kind == COMMAND_PLAY;

		for (int later = i + 1; later < heard.count; later++)
			latest &= heard.commands[later].control != command->control;
		if (latest && (int)command->play.action < PLAY_MOVEMENTS)
			moves[command->play.action] |= command->play.amount > 0.01;
	}
	names[0] = '\0';
	for (int i = 0; i < PLAY_MOVEMENTS; i++)
		if (moves[i])
			snprintf(names + strlen(names), sizeof(names) - strlen(names), "%s%s",
				 *names ? " " : "", play_action_names[i]);
	return names;
}
