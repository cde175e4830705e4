/* What a scene's chip would have drawn in a captured frame, which doesn't say what it shows. */
#pragma once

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
	bool has_register[RAYBOX_REGISTERS];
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
};

/* `emulation` must be all zero. `type` is the expected scene's, or a variant of it. */
void emulation_init(struct emulation *emulation, const struct expectation *expected,
		    const struct scene_type *type);

/* Call it for each frame in turn, once the tracker has advanced to it. */
void emulation_draw(struct emulation *emulation, const struct frame *frame,
		    const struct view_tracker *tracker);

static inline int count_differing(const uint8_t a[VGA_WIDTH], const uint8_t b[VGA_WIDTH])
{
	int count = 0;

	for (int x = 0; x < VGA_WIDTH; x++)
		count += a[x] != b[x];
	return count;
}
