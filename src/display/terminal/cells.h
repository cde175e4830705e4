/* A picture as character cells, two pixels each, and the text that brings a terminal up to date. */
#pragma once

#include <stdint.h>

#include "video/surface.h"

enum {
	CELLS_COLUMNS_MAX = 1024,
	CELLS_ROWS_MAX = 512,
	CELLS_ROOM_MIN = 64, /* enough for any one cell */
};

struct cell {
	char letter[4];       /* UTF-8, padded with zeros; all zero for two pixels */
	uint8_t upper, lower; /* or a letter's colour and background */
};

struct cells {
	struct surface wanted; /* paint into this at any time, then call cells_touch() */
	struct cell *letters;  /* likewise; a cell with a letter shows that and not its pixels */
	struct cell *shown;    /* as the terminal has been told */
	int columns, rows;
	bool true_colour;

	bool cleared;
	int next, unchecked; /* where the search for differences goes on, and how far */
	int cursor, foreground, background; /* the terminal's; -1 if unknown */
};

/* The first text clears the screen. Returns NULL without memory. */
struct cells *cells_new(int columns, int rows, bool true_colour);
void cells_free(struct cells *cells);

void cells_touch(struct cells *cells);

/*
 * Writes text for as many changed cells as fit, and returns its length: 0 once there are none. The
 * next call goes on from there, so a slow terminal gets each part in turn, from the latest picture.
 */
size_t cells_encode(struct cells *cells, char *text, size_t room);
