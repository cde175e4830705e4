#include "chips/raybox/paint.h"

_Alignas(LANES_MAX) uint8_t raybox_textures[8][RAYBOX_TEXELS][RAYBOX_TEXELS];

static int xor_pattern(int u, int v, bool lit)
{
	int bits = u ^ v;

	return (bits & 1) << 5 | (bits & 4) << 1 | (bits & 16) >> 3 | (lit ? 0x15 : 0);
}

static int bricks(int u, int v, bool lit)
{
	if ((u & 31) == (v & 8 ? 24 : 6))
		return lit ? 0x2a : 0x15;
	switch (v & 7) {
	case 0:
		return (lit ? 0x15 : 0x00) + (u & 1 ? 0x00 : 0x15);
	case 1:
		return lit ? 0x10 : 0x00;
	case 7:
		return lit ? 0x34 : 0x30;
	default:
		return lit ? 0x30 : 0x20;
	}
}

static int panels(int u, int v, bool lit)
{
	int p = u >> 1 & 7, q = v >> 1 & 7;

	if (p == 0 || q == 7)
		return lit ? 0x37 : 0x22;
	if (p == 7 || q == 0)
		return lit ? 0x22 : 0x11;
	return lit ? 0x23 : 0x12;
}

/* Wall type 0, which only shows before the first trace after power-up, stays black. */
__attribute__((constructor)) static void fill_textures(void)
{
	for (int lit = 0; lit < 2; lit++)
		for (int u = 0; u < RAYBOX_TEXELS; u++)
			for (int v = 0; v < RAYBOX_TEXELS; v++) {
				raybox_textures[2 + lit][u][v] = (uint8_t)xor_pattern(u, v, lit);
				raybox_textures[4 + lit][u][v] = (uint8_t)bricks(u, v, lit);
				raybox_textures[6 + lit][u][v] = (uint8_t)panels(u, v, lit);
			}
}

/* A grid of 8x8 boxes: a row for each register, and a box for each of its 20 bits. */
void raybox_paint_overlay(const struct raybox_pov *pov, int y, struct line_buffer *buffer)
{
	enum {
		BITS = 20,
		BOX = 8,
		GREY = 0x15
	};
	const int16_t *const rows[] = {
		&pov->player_x, &pov->player_y, NULL,           &pov->facing_x,
		&pov->facing_y, NULL,           &pov->vplane_x, &pov->vplane_y,
	};
	const int16_t *shown = y % BOX ? rows[y / BOX] : NULL;
	uint8_t *overlay = buffer->colours + RAYBOX_OVERLAY_X;

	memset(overlay, 0, VGA_WIDTH - RAYBOX_OVERLAY_X);
	for (size_t box = 0; shown && box < BITS; box++) {
		bool is_set = (uint32_t)(2 * *shown) >> (BITS - 1 - box) & 1;

		memset(overlay + box * BOX + 1, is_set ? 3 * GREY : GREY, BOX - 1);
	}
	overlay[BITS / 2 * BOX] = 2 * GREY; /* the binary point */
}
