/* Any art that beamctl takes, into the ROM of an animation or of a world. */
#pragma once

#include <stdio.h>

#include "art/animation.h"
#include "art/import/fit.h"
#include "art/import/sheet.h"
#include "art/world.h"

/* All zero is the defaults. */
struct import_settings {
	enum fit_mode fit;
	bool has_background; /* otherwise one is chosen */
	uint32_t background; /* 0xRRGGBB */
	bool dither;
	struct sheet sheet; /* with 0 columns, a strip is told by its shape and pixels */
	int frame_ms;       /* 0 keeps the source's timing */
	int frames;         /* 0 keeps the source's count */
};

/* Fills a new buffer, and says what it changed on `notes`. Returns 0 or a negative errno. */
int import_files(char *const *paths, int count, const struct import_settings *settings,
		 struct rom_buffer *buffer, FILE *notes, struct problem *problem);

/* The part of that for pictures, which are open: it cuts, fits, reduces and times them. */
int convert_pictures(struct picture_file *pictures, int count,
		     const struct import_settings *settings, struct rom_buffer *buffer, FILE *notes,
		     struct problem *problem);

/* The first frame of a picture that is open, fitted to all 64 rows and in full colour. */
int convert_wall(struct picture_file *picture, const struct import_settings *settings,
		 struct rgba_image *image, FILE *notes, struct problem *problem);

/* Whether the first file of an import is a map, or a world's folder. */
bool import_is_world(const char *path);

/*
 * Fills a new world from that, and up to three pictures for its walls, of which "-" leaves one as
 * it is. Says what it changed on `notes`. Returns 0 or a negative errno.
 */
int import_world(char *const *paths, int count, const struct import_settings *settings,
		 struct world *world, FILE *notes, struct problem *problem);
