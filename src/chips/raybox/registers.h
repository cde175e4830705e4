/* The ray caster's registers, and the SPI words that write them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum raybox_port {
	RAYBOX_PORT_POV,
	RAYBOX_PORT_REGISTERS,
	RAYBOX_PORTS,
};

enum {
	RAYBOX_POV_BITS = 74,
	RAYBOX_POV_BYTES = 10, /* padded at the end */
	RAYBOX_REGISTER_BITS = 10,
	RAYBOX_REGISTER_BYTES = 2,
	RAYBOX_POV_ONE = 512,      /* 1.0 in every POV register */
	RAYBOX_PLAYER_MAX = 32767, /* UQ6.9 */
	RAYBOX_VECTOR_MIN = -1024, /* SQ2.9 */
	RAYBOX_VECTOR_MAX = 1023,
};

struct raybox_pov {
	int16_t player_x, player_y;
	int16_t facing_x, facing_y;
	int16_t vplane_x, vplane_y;
};

/* The values are the register port's commands. */
enum raybox_register {
	RAYBOX_SKY,
	RAYBOX_FLOOR,
	RAYBOX_LEAK,
	RAYBOX_REGISTERS,
};

struct raybox_registers {
	struct raybox_pov pov;
	uint8_t value[RAYBOX_REGISTERS]; /* six bits each */
};

extern const struct raybox_registers raybox_reset_registers;

bool raybox_pov_equal(const struct raybox_pov *a, const struct raybox_pov *b);
bool raybox_registers_equal(const struct raybox_registers *a, const struct raybox_registers *b);

/*
 * The view from (x, y) in cells, in the chip author's convention: facing = zoom * (sin a, cos a)
 * and vplane = (-cos a, sin a) / 2. Positions wrap at 64; vectors are clamped to their range.
 */
struct raybox_pov raybox_pov_look(double x, double y, double radians, double zoom);

void raybox_pov_pack(const struct raybox_pov *pov, uint8_t word[RAYBOX_POV_BYTES]);
struct raybox_pov raybox_pov_unpack(const uint8_t word[RAYBOX_POV_BYTES]);

/* The packed word as lower-case hex digits. */
struct raybox_pov_hex {
	char text[2 * RAYBOX_POV_BYTES + 1];
};
struct raybox_pov_hex raybox_pov_hex(const struct raybox_pov *pov);

void raybox_register_pack(enum raybox_register which, uint8_t value,
			  uint8_t word[RAYBOX_REGISTER_BYTES]);

static inline int raybox_word_bits(enum raybox_port port)
{
	return port == RAYBOX_PORT_POV ? RAYBOX_POV_BITS : RAYBOX_REGISTER_BITS;
}
