/* For transform.c: its inner loops. */
#pragma once

#include "chips/pixels.h"

enum {
	WINDOW = 16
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

/* rows_store(), for the colours that are picked. Here and below, `bars` may be NULL. */
typedef void rows_pick(const struct rows *rows, const uint8_t *colours, const struct picks *picks,
		       struct bars *bars);
LANES_DECLARE(rows_pick, rows_pick);

/* Pixel x of row y becomes columns[x][sources[y]]. It reads `columns` in whole vectors. */
typedef void rows_transpose(const struct rows *rows, const uint8_t *const *columns,
			    const uint16_t *sources, struct bars *bars);
LANES_DECLARE(rows_transpose, rows_transpose);

/* How many of `limit` rows show one of the `alike` sources that start with the first row's. */
static inline int rows_showing(const uint16_t *sources, int limit, int alike)
{
	int count = 1;

	while (count < limit && (unsigned)(sources[count] - sources[0]) < (unsigned)alike)
		count++;
	return count;
}
