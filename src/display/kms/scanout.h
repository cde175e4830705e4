/* One screen lit in one mode: two buffers, and the flips between them. */
#pragma once

#include "display/backend.h"
#include "display/kms/buffer.h"
#include "display/kms/commit.h"

struct scanout {
	struct display_host *host;
	struct route route;
	const struct committer *committer;
	bool plane_scales;
	struct buffer buffers[2];
	int front;

	bool has_flipped;
	bool cannot_flip;          /* so we draw into the front buffer */
	uint64_t refused_since_ns; /* 0 unless the last flip was refused */
	int failure;               /* a negative errno once nothing helps: free it */
};

/* Sets the mode, showing black. `card` is borrowed. Returns 0 or a negative errno. */
int scanout_new(struct display_host *host, const struct card *card, const struct screen *screen,
		const drmModeModeInfo *mode, struct scanout **result);
void scanout_free(struct scanout *scanout);

/* After SHOW_PENDING, the card sends a page flip event that carries `ticket`. */
enum display_show_result scanout_show(struct scanout *scanout, const struct picture *picture,
				      void *ticket);

/* Sets the mode again, with the picture that is there. */
void scanout_revive(struct scanout *scanout);

/* Makes the next picture go out whole, even if it is the same. */
void scanout_doubt(struct scanout *scanout);
