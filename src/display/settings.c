#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

#include "base/text.h"
#include "display/backend.h"

enum {
	HZ_MAX = 500
};

const char *const display_output_names[OUTPUTS] = {
	[OUTPUT_AUTO] = "auto",     [OUTPUT_DRM] = "drm",           [OUTPUT_FBDEV] = "fbdev",
	[OUTPUT_WINDOW] = "window", [OUTPUT_TERMINAL] = "terminal", [OUTPUT_NONE] = "none",
};

int display_output_parse(const char *text, enum display_output *output, struct problem *problem)
{
	int found = text_find_name(text, display_output_names, OUTPUTS);

	if (found < 0)
		return problem_set(problem, -EINVAL,
				   "'%.40s' is not an output; use auto, drm, fbdev, window, "
				   "terminal or none",
				   text);
	*output = (enum display_output)found;
	return 0;
}

static const char *skip_blanks(const char *text)
{
	while (isblank((unsigned char)*text))
		text++;
	return text;
}

/* Each reader returns what follows, or NULL on failure or when given NULL. */
static const char *read_side(const char *text, int *side)
{
	char *end;

	if (!text || !isdigit((unsigned char)*(text = skip_blanks(text))))
		return NULL;

	long value = strtol(text, &end, 10);
	*side = (int)value;
	return value >= 1 && value <= SURFACE_SIDE_MAX ? skip_blanks(end) : NULL;
}

static const char *read_mark(const char *text, char mark)
{
	return text && tolower((unsigned char)*text) == mark ? skip_blanks(text + 1) : NULL;
}

static bool read_exact_mode(const char *text, struct display_mode *mode)
{
	double hz;

	text = read_side(read_mark(read_side(text, &mode->width), 'x'), &mode->height);
	if (text && !*text)
		return true;
	text = read_mark(text, '@');
	if (!text || !text_to_real(text, 1, HZ_MAX, &hz))
		return false;
	mode->hz = (int)(hz + 0.5);
	return true;
}

int display_mode_parse(const char *text, struct display_mode *mode, struct problem *problem)
{
	static const char *const names[] = {
		[MODE_AUTO] = "auto",
		[MODE_CHIP] = "chip",
		[MODE_PREFERRED] = "preferred",
	};
	int found = text_find_name(text, names, COUNT_OF(names));
	struct display_mode read = {.kind = found < 0 ? MODE_EXACT : (enum display_mode_kind)found};

	if (found < 0 && !read_exact_mode(text, &read))
		return problem_set(problem, -EINVAL,
				   "'%.40s' is not a mode; use auto, chip, preferred, or a size "
				   "such as 1280x720 or 640x480@60 (up to %dx%d@%d)",
				   text, SURFACE_SIDE_MAX, SURFACE_SIDE_MAX, HZ_MAX);
	*mode = read;
	return 0;
}
