#include "control/beam_command.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"

enum {
	PLACE_TEXT_SIZE = 64
};

static int parse_step(int argc, char **argv, struct beam_command *command, struct problem *problem)
{
	static const char *const units[] = {"clock", "clocks", "line", "lines", "frame", "frames"};
	static const enum beam_action actions[] = {BEAM_STEP_CLOCKS, BEAM_STEP_LINES,
						   BEAM_STEP_FRAMES};
	long long count = 0;
	int unit = -1;

	/* People type both "step line 10" and "step 10 lines". */
	for (int i = 0; i < argc; i++) {
		int named = text_find_name(argv[i], units, COUNT_OF(units));

		if (named >= 0 && unit < 0)
			unit = named;
		else if (count != 0 ||
			 !text_to_integer(argv[i], -BEAM_STEP_MAX, BEAM_STEP_MAX, &count) ||
			 count == 0)
			return problem_set(problem, -EINVAL,
					   "beam step takes clock, line or frame and a count of "
					   "1..%d, or minus that to go back, not '%s'",
					   BEAM_STEP_MAX, argv[i]);
	}
	*command = (struct beam_command){actions[int_max(unit, 0) / 2],
					 .amount = count ? (int32_t)count : 1};
	return 0;
}

bool beam_place_parse(const char *text, struct point *place)
{
	char copy[PLACE_TEXT_SIZE], *line = copy;
	long long x, y;

	if (snprintf(copy, sizeof(copy), "%s", text) >= PLACE_TEXT_SIZE)
		return false;

	char *clock = strsep(&line, ",");
	if (!line || !text_to_integer(text_trim(clock), 0, INT_MAX, &x) ||
	    !text_to_integer(text_trim(line), 0, INT_MAX, &y))
		return false;
	*place = (struct point){(int)x, (int)y};
	return true;
}

/* People type "320,240", "320, 240" and "320 240". */
static int parse_goto(int argc, char **argv, struct beam_command *command, struct problem *problem)
{
	char text[PLACE_TEXT_SIZE + 1] = "";
	bool lacks_comma = argc == 2 && !strchr(argv[0], ',') && !strchr(argv[1], ',');

	for (int i = 0; i < argc; i++)
		snprintf(text + strlen(text), sizeof(text) - strlen(text), "%s%s",
			 i == 1 && lacks_comma ? "," : " ", argv[i]);
	*command = (struct beam_command){.action = BEAM_GOTO};
	if (!beam_place_parse(text, &command->place))
		return problem_set(problem, -EINVAL, "beam goto takes CLOCK,LINE, such as 320,240");
	return 0;
}

static int parse_speed(int argc, char **argv, struct beam_command *command, struct problem *problem)
{
	long long speed = 0;

	if (argc != 1 || (strcasecmp(argv[0], "full") != 0 &&
			  !text_to_integer(argv[0], 1, BEAM_SPEED_MAX, &speed)))
		return problem_set(problem, -EINVAL,
				   "beam speed takes 1..%d clocks a second, or full",
				   BEAM_SPEED_MAX);
	*command = (struct beam_command){BEAM_SPEED, .amount = (int32_t)speed};
	return 0;
}

int beam_command_parse(int argc, char **argv, struct beam_command *command, struct problem *problem)
{
	static const char *const names[] = {"on",  "off",          "toggle", "pause",
					    "run", "toggle-pause", "faster", "slower"};
	static const enum beam_action actions[] = {BEAM_ON,     BEAM_OFF,   BEAM_TOGGLE,
						   BEAM_PAUSE,  BEAM_RUN,   BEAM_TOGGLE_PAUSE,
						   BEAM_FASTER, BEAM_SLOWER};
	const char *word = argc > 0 ? argv[0] : "";

	if (strcasecmp(word, "step") == 0)
		return parse_step(argc - 1, argv + 1, command, problem);
	if (strcasecmp(word, "goto") == 0)
		return parse_goto(argc - 1, argv + 1, command, problem);
	if (strcasecmp(word, "speed") == 0)
		return parse_speed(argc - 1, argv + 1, command, problem);

	int found = text_find_name(word, names, COUNT_OF(names));
	if (found < 0)
		return problem_set(problem, -EINVAL,
				   "beam takes on, off, toggle, pause, run, toggle-pause, faster, "
				   "slower, step [clock|line|frame] [COUNT], goto CLOCK,LINE or "
				   "speed CLOCKS|full");
	if (argc > 1)
		return problem_set(problem, -EINVAL, "beam %s takes nothing more, not '%s'",
				   names[found], argv[1]);
	*command = (struct beam_command){.action = actions[found]};
	return 0;
}
