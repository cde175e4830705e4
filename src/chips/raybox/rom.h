/* The ray caster's maze and wall textures. */
#pragma once

#include <stdint.h>

#include "chips/lanes.h"

enum {
	RAYBOX_MAP_SIZE = 16,
	RAYBOX_TEXELS = 64, /* each way */
};

struct raybox_rom {
	/*
	 * By 2 * wall type + side, then u and v. Wall type 0 is black, and only shows before the
	 * first trace after power-up.
	 */
	_Alignas(LANES_MAX) uint8_t textures[8][RAYBOX_TEXELS][RAYBOX_TEXELS];
	/*
	 * One word a row, two bits a cell, column 0 in the top bits. It comes last because the
	 * painter loads, and ignores, up to 63 bytes after a texture's column.
	 */
	uint32_t map[RAYBOX_MAP_SIZE];
};

/* What is wired into the real chip. It is filled before main() starts; don't write to it. */
extern struct raybox_rom raybox_stock_rom;

/* 0 for an empty cell, else the wall type, 1..3. The map repeats in both directions. */
static inline int raybox_cell_in(const uint32_t map[RAYBOX_MAP_SIZE], int x, int y)
{
	return (int)(map[y & 15] << 2 * (x & 15) >> 30);
}

static inline int raybox_map_cell(const struct raybox_rom *rom, int x, int y)
{
	return raybox_cell_in(rom->map, x, y);
}
