#include "beamctl/render/arguments.h"

#include <errno.h>
#include <float.h>
#include <getopt.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"

enum {
	RAY_CASTER = 1 << SCENE_RAYBOX | 1 << SCENE_SILICON,
	MAZE = RAY_CASTER | 1 << SCENE_COMPARE,
	ROM = 1 << SCENE_NYANCAT | 1 << SCENE_ANIMATION,
	ANY_SCENE = MAZE | ROM,

	STILL = 1 << FILE_PNG | 1 << FILE_RAW,
	PICTURES = STILL | 1 << FILE_GIF,
	RUN = 1 << FILE_GIF | 1 << FILE_VCD,
	ANY_FILE = STILL | RUN,

	NOT_AN_OPTION = 1, /* getopt's code */
	FIRST_CODE = 256,
};

static const struct {
	const char *name;
	int has_value;
	unsigned scenes, files;
} table[RENDER_OPTIONS] = {
	[OPTION_SCENE] = {"scene", required_argument, ANY_SCENE, ANY_FILE},
	[OPTION_OUTPUT] = {"output", required_argument, ANY_SCENE, ANY_FILE},
	[OPTION_HELP] = {"help", no_argument, ANY_SCENE, ANY_FILE},
	[OPTION_POV] = {"pov", required_argument, MAZE, ANY_FILE},
	[OPTION_ANGLE] = {"angle", required_argument, MAZE, ANY_FILE},
	[OPTION_ZOOM] = {"zoom", required_argument, MAZE, ANY_FILE},
	[OPTION_POV_HEX] = {"pov-hex", required_argument, MAZE, ANY_FILE},
	[OPTION_SKY] = {"sky", required_argument, MAZE, ANY_FILE},
	[OPTION_FLOOR] = {"floor", required_argument, MAZE, ANY_FILE},
	[OPTION_LEAK] = {"leak", required_argument, MAZE, ANY_FILE},
	[OPTION_DEBUG] = {"debug", no_argument, MAZE, ANY_FILE},
	[OPTION_MAP] = {"map", no_argument, MAZE, PICTURES},
	[OPTION_TOUR] = {"tour", no_argument, MAZE, ANY_FILE},
	[OPTION_SEED] = {"seed", required_argument, MAZE, ANY_FILE},
	[OPTION_ANIMATIONS] = {"animations", required_argument, 1 << SCENE_ANIMATION, ANY_FILE},
	[OPTION_NO_TEAR] = {"no-tear", no_argument, ROM, ANY_FILE},
	[OPTION_ALL_ROWS] = {"all-rows", no_argument, ROM, ANY_FILE},
	[OPTION_FRAME] = {"frame", required_argument, ANY_SCENE, ANY_FILE},
	[OPTION_FRAMES] = {"frames", required_argument, ANY_SCENE, RUN},
	[OPTION_FPS] = {"fps", required_argument, ANY_SCENE, 1 << FILE_GIF},
	[OPTION_UPRIGHT] = {"upright", no_argument, ANY_SCENE, PICTURES},
	[OPTION_SCALE] = {"scale", required_argument, ANY_SCENE, PICTURES},
	[OPTION_BEAM] = {"beam", required_argument, RAY_CASTER | ROM, STILL},
	[OPTION_NO_CLOCK] = {"no-clock", no_argument, ANY_SCENE, 1 << FILE_VCD},
};

/* Each pair says two things of one matter. */
static const enum render_option clashes[][2] = {
	{OPTION_POV, OPTION_POV_HEX},
	{OPTION_POV, OPTION_TOUR},
	{OPTION_POV_HEX, OPTION_TOUR},
	{OPTION_BEAM, OPTION_MAP},
};

const char *option_name(enum render_option option)
{
	return table[option].name;
}

static void add_pov_word(struct arguments *arguments, char *word)
{
	if (arguments->pov_count < POV_WORDS_MAX)
		arguments->pov[arguments->pov_count++] = word;
}

/* A view is one word with commas or spaces, or several. getopt must not see a negative one. */
static void take_pov(int argc, char **argv, char *first, struct arguments *arguments)
{
	double number;
	char *rest;

	arguments->value[OPTION_POV] = first;
	arguments->pov_count = 0;
	for (char *word = strtok_r(first, ", ", &rest); word; word = strtok_r(NULL, ", ", &rest))
		add_pov_word(arguments, word);
	while (optind < argc && text_to_real(argv[optind], -DBL_MAX, DBL_MAX, &number))
		add_pov_word(arguments, argv[optind++]);
}

static void add_pov_option(struct arguments *arguments, enum render_option option, char *word)
{
	if (arguments->value[option]) {
		add_pov_word(arguments, word);
		add_pov_word(arguments, arguments->value[option]);
	}
}

static int take(int code, int argc, char **argv, struct arguments *arguments,
		struct problem *problem)
{
	if (code == NOT_AN_OPTION && strcasecmp(optarg, "pov") == 0 && optind < argc)
		take_pov(argc, argv, argv[optind++], arguments);
	else if (code == NOT_AN_OPTION)
		return problem_set(problem, -EINVAL,
				   "render has no use for '%.100s'; the file's name goes after -o",
				   optarg);
	else if (code == FIRST_CODE + OPTION_POV)
		take_pov(argc, argv, optarg, arguments);
	else if (code == 'o' || code == 'h')
		arguments->value[code == 'o' ? OPTION_OUTPUT : OPTION_HELP] = optarg ? optarg : "";
	else if (code >= FIRST_CODE)
		arguments->value[code - FIRST_CODE] = optarg ? optarg : "";
	else
		return problem_set(problem, -EINVAL, "see 'beamctl render --help'");
	return 0;
}

int arguments_sort(int argc, char **argv, struct arguments *arguments, struct problem *problem)
{
	struct option options[RENDER_OPTIONS + 1] = {0};
	int code;

	*arguments = (struct arguments){0};
	for (int i = 0; i < RENDER_OPTIONS; i++)
		options[i] =
			(struct option){table[i].name, table[i].has_value, NULL, FIRST_CODE + i};
	while ((code = getopt_long(argc, argv, "-ho:", options, NULL)) != -1)
		if (take(code, argc, argv, arguments, problem) < 0)
			return -EINVAL;
	if (optind < argc)
		return problem_set(problem, -EINVAL, "render has no use for '%.100s'",
				   argv[optind]);
	add_pov_option(arguments, OPTION_ANGLE, "--angle");
	add_pov_option(arguments, OPTION_ZOOM, "--zoom");
	return 0;
}

int arguments_check(const struct arguments *arguments, const struct scene *scene,
		    enum file_type type, struct problem *problem)
{
	for (int i = 0; i < RENDER_OPTIONS; i++) {
		if (arguments->value[i] && !(table[i].scenes & 1U << scene->kind))
			return problem_set(problem, -EINVAL, "--%s does not apply to the scene %s",
					   table[i].name, scene->name);
		if (arguments->value[i] && !(table[i].files & 1U << type))
			return problem_set(problem, -EINVAL, "--%s does not apply to a %s file",
					   table[i].name, file_type_ending(type));
	}
	for (size_t i = 0; i < COUNT_OF(clashes); i++)
		if (arguments->value[clashes[i][0]] && arguments->value[clashes[i][1]])
			return problem_set(problem, -EINVAL, "give --%s or --%s, not both",
					   table[clashes[i][0]].name, table[clashes[i][1]].name);
	return 0;
}
