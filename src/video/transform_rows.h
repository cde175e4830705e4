/* For transform.c: its inner loops. */
#pragma once

#include "chips/pixels.h"

enum {
	WINDOW = 16,
	STRIP_ROWS = 16,
};

/* Which of a line's colours each pixel of a row shows. */
struct picks {
	uint16_t source[SURFACE_SIDE_MAX];
	/*
	 * The same for vectors: pixel i shows colour window[i / WINDOW] + within[i]. That takes a
	 * line that is not shrunk, so that each WINDOW pixels come from as many colours.
	 */
	bool has_windows;
	uint16_t window[SURFACE_SIDE_MAX / WINDOW];
	_Alignas(LANES_MAX) uint8_t within[SURFACE_SIDE_MAX];
};

/* rows_store(), for the colours that are picked. */
typedef void rows_pick(const struct rows *rows, const uint8_t *colours, const struct picks *picks);
LANES_DECLARE(rows_pick, rows_pick);

/*
 * Sixteen rows of colours, few enough to stay in the first cache. They lie in tiles: a vector of
 * each row, then the next vector of each row, and so on.
 */
struct strip {
	_Alignas(LANES_MAX) uint8_t colours[STRIP_ROWS * SURFACE_SIDE_MAX];
};

/* Pixel x of row y becomes columns[x][first + y]. It reads `columns` in whole vectors. */
typedef void strip_load(struct strip *strip, const uint8_t *const *columns, int count, int first);
LANES_DECLARE(strip_load, strip_load);

/* rows_store(), for one row of a strip. */
typedef void rows_store_strip(const struct rows *rows, const struct strip *strip, int row);
LANES_DECLARE(rows_store_strip, rows_store_strip);
