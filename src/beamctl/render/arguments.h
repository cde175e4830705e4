/* The command line of `beamctl render`, sorted by option but not yet read. */
#pragma once

#include "control/scene.h"
#include "video/files/file_type.h"

enum render_option {
	OPTION_SCENE,
	OPTION_OUTPUT,
	OPTION_HELP,
	OPTION_POV,
	OPTION_ANGLE,
	OPTION_ZOOM,
	OPTION_POV_HEX,
	OPTION_SKY,
	OPTION_FLOOR,
	OPTION_LEAK,
	OPTION_DEBUG,
	OPTION_MAP,
	OPTION_TOUR,
	OPTION_SEED,
	OPTION_ANIMATIONS,
	OPTION_NO_TEAR,
	OPTION_ALL_ROWS,
	OPTION_FRAME,
	OPTION_FRAMES,
	OPTION_FPS,
	OPTION_UPRIGHT,
	OPTION_SCALE,
	OPTION_BEAM,
	OPTION_NO_CLOCK,
	RENDER_OPTIONS,
};

enum {
	POV_WORDS_MAX = 12 /* more than a view has, so that pov_parse() is the one to object */
};

struct arguments {
	char *value[RENDER_OPTIONS]; /* NULL if not given, and empty for a switch */
	int pov_count;
	char *pov[POV_WORDS_MAX]; /* with any --angle and --zoom, as pov_parse() takes them */
};

/* Both return 0 or -EINVAL. */
int arguments_sort(int argc, char **argv, struct arguments *arguments, struct problem *problem);

/* Refuses an option that would do nothing for this scene or file. */
int arguments_check(const struct arguments *arguments, const struct scene *scene,
		    enum file_type type, struct problem *problem);

/* Without its dashes. */
const char *option_name(enum render_option option);
