#include "input/controls/action.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"

static int find_hold(const char *name)
{
	/* The pins come first, under the names that the `pin` command takes. */
	const char *names[HOLDS - HOLD_FIRST_PIN] = {
		[HOLD_WHEEL_SKY - HOLD_FIRST_PIN] = "wheel-sky",
		[HOLD_WHEEL_FLOOR - HOLD_FIRST_PIN] = "wheel-floor",
		[HOLD_WHEEL_LEAK - HOLD_FIRST_PIN] = "wheel-leak",
		[HOLD_WHEEL_DOUBLE - HOLD_FIRST_PIN] = "wheel-double",
	};

	memcpy(names, command_pin_names, sizeof(command_pin_names));

	int found = text_find_name(name, names, COUNT_OF(names));

	if (found >= 0)
		return HOLD_FIRST_PIN + found;
	found = play_action_find(name);
	return found < HOLD_FIRST_PIN ? found : -1;
}

/* As a plain command, `play forward` would never be turned off, so it is bound as a hold. */
static bool starts_a_movement(const struct command *command)
{
	return command->kind == COMMAND_PLAY && (int)command->play.action < PLAY_MOVEMENTS &&
	       !command->play.toggle && command->play.amount > 0;
}

static int parse_command(const char *text, struct action *action, struct problem *problem)
{
	struct parsed_command parsed;
	const struct command *command = &parsed.command;
	char line[ACTION_TEXT_SIZE];

	if (snprintf(line, sizeof(line), "%s", text) >= ACTION_TEXT_SIZE)
		return problem_set(problem, -EINVAL, "a binding takes at most %d characters",
				   ACTION_TEXT_SIZE - 1);

	int found = command_parse(line, &parsed, problem);
	if (found < 0 && !strchr(text, ' '))
		return problem_set(problem, found,
				   "%s; or bind a movement or pin, such as forward or debug",
				   problem->text);
	if (found <= 0)
		return found;
	if (command->kind >= COMMAND_SYNC || command->kind == COMMAND_HOLD)
		return problem_set(problem, -EINVAL,
				   "'%s' is only for a client of the socket, so it can't be bound; "
				   "bind a command that changes something, such as next",
				   text);
	action->kind = ACTION_COMMAND;
	action->command = *command;
	if (command->kind == COMMAND_SPI)
		action->command.spi.bytes =
			memcpy(action->spi_bytes, command->spi.bytes, (command->spi.bits + 7) / 8);
	if (starts_a_movement(command)) {
		action->kind = ACTION_HOLD;
		action->hold = (int)command->play.action;
		action->strength = command->play.amount;
	}
	return 0;
}

int action_parse(const char *text, struct action *action, struct problem *problem)
{
	*action = (struct action){.hold = find_hold(text), .strength = 1, .text = text};
	if (action->hold >= 0)
		action->kind = ACTION_HOLD;
	else if (strcasecmp(text, "capture") == 0)
		action->kind = ACTION_CAPTURE;
	else if (strcasecmp(text, "report") == 0)
		action->kind = ACTION_REPORT;
	else
		return parse_command(text, action, problem);
	return 0;
}

bool action_repeats(const struct action *action)
{
	const struct command *command = &action->command;

	if (action->kind != ACTION_COMMAND)
		return false;
	if (command->kind == COMMAND_BEAM)
		return command->beam.action == BEAM_STEP_CLOCKS ||
		       command->beam.action == BEAM_STEP_LINES ||
		       command->beam.action == BEAM_STEP_FRAMES;
	return command->kind == COMMAND_PLAY && command->play.action >= PLAY_LOOK &&
	       command->play.action <= PLAY_LEAK;
}

bool action_is_movement(const struct action *action)
{
	return action->kind == ACTION_HOLD && action->hold < PLAY_MOVEMENTS;
}

const struct action *action_of_movement(int hold)
{
	static struct action movements[PLAY_MOVEMENTS];

	movements[hold].kind = ACTION_HOLD;
	movements[hold].hold = hold;
	movements[hold].strength = 1;
	movements[hold].text = play_action_names[hold];
	return &movements[hold];
}

enum control_purpose action_purpose(const struct action *action)
{
	const struct command *command = &action->command;

	if (action->kind != ACTION_COMMAND)
		return action_is_movement(action) && action->hold == PLAY_FORWARD ? PURPOSE_WALK
										  : PURPOSE_OTHER;
	if (command->kind == COMMAND_NEXT || command->kind == COMMAND_TOUR)
		return command->kind == COMMAND_NEXT ? PURPOSE_NEXT : PURPOSE_TOUR;
	if (command->kind == COMMAND_BEAM && command->beam.action == BEAM_TOGGLE)
		return PURPOSE_BEAM;
	return command->kind == COMMAND_PLAY && command->play.action == PLAY_MAP ? PURPOSE_MAP
										 : PURPOSE_OTHER;
}
