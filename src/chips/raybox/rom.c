#include "chips/raybox/rom.h"

#include <stdbool.h>

struct raybox_rom raybox_stock_rom = {.map = {
					      0x55555557, /* 1111111111111113 */
					      0x40040021, /* 1.....1......2.1 */
					      0x44124401, /* 1.1..1.21.1....1 */
					      0x40600001, /* 1...12.........1 */
					      0x4145004d, /* 1..11.11....1.31 */
					      0x44000081, /* 1.1.........2..1 */
					      0x504c0045, /* 11..1.3.....1.11 */
					      0x40850005, /* 1...2.11......11 */
					      0x44004601, /* 1.1.....1.12...1 */
					      0x40002001, /* 1........2.....1 */
					      0x4600c401, /* 1.12....3.1....1 */
					      0x60000001, /* 12.............1 */
					      0x40450845, /* 1...1.11..2.1.11 */
					      0x40008001, /* 1.......2......1 */
					      0x48440045, /* 1.2.1.1.....1.11 */
					      0xd5555555, /* 3111111111111111 */
				      }};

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

/* The real chip computes its textures, so they are not stored here either. */
__attribute__((constructor)) static void fill_textures(void)
{
	for (int lit = 0; lit < 2; lit++)
		for (int u = 0; u < RAYBOX_TEXELS; u++)
			for (int v = 0; v < RAYBOX_TEXELS; v++) {
				raybox_stock_rom.textures[2 + lit][u][v] =
					(uint8_t)xor_pattern(u, v, lit);
				raybox_stock_rom.textures[4 + lit][u][v] =
					(uint8_t)bricks(u, v, lit);
				raybox_stock_rom.textures[6 + lit][u][v] =
					(uint8_t)panels(u, v, lit);
			}
}
