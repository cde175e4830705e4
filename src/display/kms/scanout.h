/* One screen in one mode: two dumb buffers, and the flips between them. */
#pragma once

#include "display/kms/commit.h"

struct buffer {
	uint32_t handle, framebuffer;
	size_t size;
	struct painter painter;
};

struct scanout {
	struct pipeline pipeline;
	struct surface screen; /* the size and format of a whole buffer */
	bool plane_scales;
	struct buffer buffers[2];
	int front;

	bool has_flipped;
	bool cannot_flip;          /* so we draw into the front buffer */
	uint64_t refused_since_ns; /* 0 unless the last flip was refused */
	int failure;               /* a negative errno once nothing helps: free the scanout */
};

/* Sets the mode, showing black. The card is borrowed. Returns 0 or a negative errno. */
int scanout_new(const struct pipeline *pipeline, struct scanout **result);
void scanout_free(struct scanout *scanout);

/* After SHOW_PENDING, the card sends a page flip event that carries `flip_id`. */
enum display_show_result scanout_show(struct scanout *scanout, const struct output *output,
				      const struct layout *layout, void *flip_id);

/* Sets the mode again, with the front buffer. Returns false after setting `failure`. */
bool scanout_set_mode(struct scanout *scanout);
