/* What a scene's chip would have drawn in a captured frame, which doesn't say what it shows. */
#pragma once

#include <string.h>

#include "beamctl/capture/view.h"
#include "beamctl/render/view_options.h"
#include "scene/stage.h"

enum {
	ANY_FRAME = -1
};

/* What the user has said of it. */
struct expectation {
	struct scene scene;
	struct view_options view;
	int64_t first_frame; /* of an animation, or ANY_FRAME */
};

struct emulation {
	const struct expectation *expected; /* borrowed */
	struct stage stage;

	/* Of the latest frame. */
	struct canvas canvas;
	char shows[100]; /* which view or image, and how that is known */
	bool is_guess;   /* nothing said what the view was */
	int image;       /* of an animation, at the frame's end */
	long differing;  /* pixels */

	struct canvas torn; /* room to join two images */
};

/* `emulation` must be all zero. `type` is the expected scene's, or a variant of it. */
void emulation_init(struct emulation *emulation, const struct expectation *expected,
		    const struct scene_type *type);

/* Call it for each frame in turn, once the tracker has advanced to it. */
void emulation_draw(struct emulation *emulation, const struct frame *frame,
		    const struct view_tracker *tracker);

static inline int count_differing(const uint8_t *a, const uint8_t *b, int pixels)
{
	int count = 0;

	if (memcmp(a, b, (size_t)pixels) != 0)
		for (int x = 0; x < pixels; x++)
			count += a[x] != b[x];
	return count;
}
