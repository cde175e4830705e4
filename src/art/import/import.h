/* Any art that beamctl takes for the nyancat chip, into a ROM. */
#pragma once

#include <stdio.h>

#include "art/animation.h"
#include "art/import/fit.h"
#include "art/import/sheet.h"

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
