/*
 * An animated GIF or PNG is a run of patches, each drawn over what the earlier ones left. Neither
 * giflib nor libpng puts them together, so this does, as a web browser would.
 */
#pragma once

#include "art/import/decoders/decoder.h"
#include "video/surface.h"

/* What becomes of a patch's area once it has been shown. The numbers are PNG's. */
enum disposal {
	DISPOSAL_KEEP,
	DISPOSAL_CLEAR,
	DISPOSAL_RESTORE,
};

struct patch {
	struct rect area;
	enum disposal disposal;
	double delay_ms;
};

struct patch_reader {
	/* Returns 1 with the next patch, 0 at the end, or a negative errno. */
	int (*next)(void *user, struct patch *patch);
	/* Draws that patch with its top left at `corner`. Returns 0 or a negative errno. */
	int (*draw)(void *user, struct rgba *corner, size_t pitch);
	void *user;
};

/* Gives the sink the whole canvas after each patch. Returns 0 or a negative errno. */
int canvas_play(const struct picture_file *picture, const struct patch_reader *reader,
		const struct frame_sink *sink, struct problem *problem);
