/* What the placard tells a visitor to press, from the controls that are really there. */
#pragma once

#include "control/controls_present.h"
#include "scene/captions.h"

enum {
	HINTS_MAX = 12
};

/* As in "Push the stick" and "to walk". */
struct hint {
	struct caption control;
	const char *action; /* borrowed from the captions */
};

struct hints {
	int count;
	int needed; /* those after these are shown only if there is room */
	struct hint list[HINTS_MAX];
};

struct hints_context {
	const struct captions *captions;
	const struct controls_present *controls;
	bool on_desktop; /* a window or a terminal, which have keys of their own */
	bool in_terminal;
	bool in_maze, in_beam_view;
};

void hints_list(struct hints *hints, const struct hints_context *context);

/* Whether [captions] takes `key` for a GPIO button's name. */
bool hints_is_button_key(const char *key);
