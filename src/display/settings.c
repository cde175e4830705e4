#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "display/output.h"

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

static bool read_exact_mode(const char *text, struct display_mode *mode)
{
	const char *rate = strchrnul(text, '@');
	char size[32];
	double hz = 0;

	if (snprintf(size, sizeof(size), "%.*s", (int)(rate - text), text) >= (int)sizeof(size) ||
	    (*rate && !text_to_real(rate + 1, 1, HZ_MAX, &hz)))
		return false;
	mode->hz = (int)(hz + 0.5);
	return text_to_size(size, SURFACE_SIDE_MAX, &mode->width, &mode->height);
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
