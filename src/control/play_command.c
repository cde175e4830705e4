#include "control/play_command.h"

#include <errno.h>
#include <strings.h>

#include "base/text.h"

enum {
	DEGREES_MAX = 360,
	STEPS_MAX = 63,
};

const char *const play_action_names[PLAY_ACTIONS] = {
	[PLAY_FORWARD] = "forward",
	[PLAY_BACK] = "back",
	[PLAY_LEFT] = "left",
	[PLAY_RIGHT] = "right",
	[PLAY_TURN_LEFT] = "turn-left",
	[PLAY_TURN_RIGHT] = "turn-right",
	[PLAY_ZOOM_IN] = "zoom-in",
	[PLAY_ZOOM_OUT] = "zoom-out",
	[PLAY_RUN] = "run",
	[PLAY_CRAWL] = "crawl",
	[PLAY_MAP] = "map",
	[PLAY_NOCLIP] = "noclip",
	[PLAY_LOOK] = "look",
	[PLAY_ZOOM] = "zoom",
	[PLAY_SKY] = "sky",
	[PLAY_FLOOR] = "floor",
	[PLAY_LEAK] = "leak",
	[PLAY_FIRE] = "fire",
	[PLAY_STOP] = "stop",
};

int play_action_find(const char *name)
{
	return text_find_name(name, play_action_names, COUNT_OF(play_action_names));
}

static bool read_level(const char *text, struct play_command *command)
{
	bool on = true;

	command->toggle = strcasecmp(text, "toggle") == 0;
	if (!command->toggle && !text_to_switch(text, &on))
		return text_to_real(text, 0, 1, &command->amount);
	command->amount = on;
	return true;
}

static bool read_steps(const char *text, struct play_command *command)
{
	long long steps;

	if (!text_to_integer(text, -STEPS_MAX, STEPS_MAX, &steps))
		return false;
	command->amount = (double)steps;
	return true;
}

/* Returns NULL, or what the action takes if that is not what it was given. */
static const char *read_amount(int argc, char **argv, struct play_command *command)
{
	if ((int)command->action < PLAY_LEVELS)
		return argc <= 1 && read_level(argc == 1 ? argv[0] : "on", command)
			       ? NULL
			       : "on, off, toggle or a strength from 0 to 1";
	if (command->action == PLAY_FIRE || command->action == PLAY_STOP)
		return argc == 0 ? NULL : "no arguments";
	if (command->action == PLAY_LOOK)
		return argc == 1 && text_to_real(argv[0], -DEGREES_MAX, DEGREES_MAX,
						 &command->amount)
			       ? NULL
			       : "degrees to the right, from -360 to 360";
	return argc == 1 && read_steps(argv[0], command)
		       ? NULL
		       : "a whole number of steps, from -63 to 63";
}

int play_command_parse(int argc, char **argv, struct play_command *command, struct problem *problem)
{
	int action = argc > 0 ? play_action_find(argv[0]) : -1;

	if (action < 0)
		return problem_set(problem, -EINVAL,
				   "play takes one of forward, back, left, right, turn-left, "
				   "turn-right, zoom-in, zoom-out, run, crawl, map, noclip, look, "
				   "zoom, sky, floor, leak, fire or stop");
	*command = (struct play_command){.action = (enum play_action)action};

	const char *expected = read_amount(argc - 1, argv + 1, command);
	return expected ? problem_set(problem, -EINVAL, "play %s takes %s",
				      play_action_names[action], expected)
			: 0;
}
