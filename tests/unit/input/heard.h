/* A host that writes down the commands which it hears. */
#pragma once

#include "input/controls/controls.h"
#include "unit.h"

static struct {
	struct command commands[256];
	int count, checked;
	int captures;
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

static const struct controls_host listener = {.commands = {.take = hear},
					      .toggle_pointer_capture = hear_capture};

static inline const struct command *expect(enum command_kind kind)
{
	assert_true(heard.checked < heard.count);
	assert_int_equal(heard.commands[heard.checked].kind, kind);
	return &heard.commands[heard.checked++];
}

static inline void expect_play(enum play_action action, double amount)
{
	struct play_command play = expect(COMMAND_PLAY)->play;

	assert_int_equal(play.action, action);
	assert_float_equal(play.amount, amount, 0.01);
}

static inline void expect_pin(enum command_pin pin, bool on)
{
	struct pin_command command = expect(COMMAND_PIN)->pin;

	assert_int_equal(command.pin, pin);
	assert_int_equal(command.on, on);
}

static inline void expect_nothing(void)
{
	assert_int_equal(heard.count, heard.checked);
}
