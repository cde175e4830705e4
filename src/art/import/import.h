/* Any art that beamctl takes, into a reel. */
#pragma once

#include <stdio.h>

#include "art/import/fit.h"
#include "art/reel.h"

/* All zero is the defaults. */
struct import_settings {
	enum fit_mode fit;
	uint8_t background[3];
	bool dither;
	int columns, rows; /* of a sprite sheet; 0 to tell from its shape */
	int frame_ms;      /* 0 keeps the source's timing */
	int frames;        /* 0 keeps the source's count */
};

/* Fills a new reel, and says what it changed on `notes`. Returns 0 or a negative errno. */
int import_files(char *const *paths, int count, const struct import_settings *settings,
		 struct reel *reel, FILE *notes, struct problem *problem);
