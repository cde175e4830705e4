/* The maze that is wired into the ray caster. */
#pragma once

#include <stdint.h>

enum {
	RAYBOX_MAP_SIZE = 16
};

/* One word a row, two bits a cell, column 0 in the top bits. */
extern const uint32_t raybox_map_rows[RAYBOX_MAP_SIZE];

/* 0 for an empty cell, else the wall type, 1..3. The map repeats in both directions. */
static inline int raybox_map_cell(int x, int y)
{
	return (int)(raybox_map_rows[y & 15] << 2 * (x & 15) >> 30);
}
