#include "chips/raybox/registers.h"

#include <math.h>
#include <string.h>

enum {
	PLAYER_BITS = 15,
	VECTOR_BITS = 11
};

const struct raybox_registers raybox_reset_registers = {
	.pov = {5888, 5376, 368, -355, 177, 184},
	.value = {[RAYBOX_SKY] = 0x15, [RAYBOX_FLOOR] = 0x2a},
};

bool raybox_pov_equal(const struct raybox_pov *a, const struct raybox_pov *b)
{
	return memcmp(a, b, sizeof(*a)) == 0;
}

bool raybox_registers_equal(const struct raybox_registers *a, const struct raybox_registers *b)
{
	return raybox_pov_equal(&a->pov, &b->pov) &&
	       memcmp(a->value, b->value, sizeof(a->value)) == 0;
}

static int16_t to_player(double cells)
{
	return (int16_t)(lround(cells * RAYBOX_POV_ONE) & RAYBOX_PLAYER_MAX);
}

static int16_t to_vector(double length)
{
	return (int16_t)lround(
		fmin(fmax(length * RAYBOX_POV_ONE, RAYBOX_VECTOR_MIN), RAYBOX_VECTOR_MAX));
}

struct raybox_pov raybox_pov_look(double x, double y, double radians, double zoom)
{
	double sine = sin(radians), cosine = cos(radians);

	return (struct raybox_pov){
		.player_x = to_player(x),
		.player_y = to_player(y),
		.facing_x = to_vector(zoom * sine),
		.facing_y = to_vector(zoom * cosine),
		.vplane_x = to_vector(-cosine / 2),
		.vplane_y = to_vector(sine / 2),
	};
}

static uint64_t append(uint64_t bits, int value, int width)
{
	return bits << width | ((uint64_t)value & ((1U << width) - 1));
}

/* The word's first four bytes hold the position and two bits of facing_x; six hold the rest. */
void raybox_pov_pack(const struct raybox_pov *pov, uint8_t word[RAYBOX_POV_BYTES])
{
	uint64_t position =
		append(append(0, pov->player_x, PLAYER_BITS), pov->player_y, PLAYER_BITS);
	uint64_t vectors =
		append(append(0, pov->facing_x, VECTOR_BITS), pov->facing_y, VECTOR_BITS);

	vectors = append(append(vectors, pov->vplane_x, VECTOR_BITS), pov->vplane_y, VECTOR_BITS)
		  << 6;
	position = position << 2 | vectors >> 48;
	for (int i = 0; i < 4; i++)
		word[i] = (uint8_t)(position >> (24 - 8 * i));
	for (int i = 0; i < 6; i++)
		word[4 + i] = (uint8_t)(vectors >> (40 - 8 * i));
}

static int16_t field(const uint8_t *word, int first_bit, int width)
{
	int last_bit = first_bit + width - 1;
	uint32_t bits = 0;

	for (int i = first_bit / 8; i <= last_bit / 8; i++)
		bits = bits << 8 | word[i];
	return (int16_t)(bits >> (7 - last_bit % 8) & ((1U << width) - 1));
}

static int16_t vector_field(const uint8_t *word, int index)
{
	int bits = field(word, 2 * PLAYER_BITS + index * VECTOR_BITS, VECTOR_BITS);

	return (int16_t)(bits > RAYBOX_VECTOR_MAX ? bits - (1 << VECTOR_BITS) : bits);
}

struct raybox_pov raybox_pov_unpack(const uint8_t word[RAYBOX_POV_BYTES])
{
	return (struct raybox_pov){
		.player_x = field(word, 0, PLAYER_BITS),
		.player_y = field(word, PLAYER_BITS, PLAYER_BITS),
		.facing_x = vector_field(word, 0),
		.facing_y = vector_field(word, 1),
		.vplane_x = vector_field(word, 2),
		.vplane_y = vector_field(word, 3),
	};
}

struct raybox_pov_hex raybox_pov_hex(const struct raybox_pov *pov)
{
	static const char digits[] = "0123456789abcdef";
	struct raybox_pov_hex hex = {0};
	uint8_t word[RAYBOX_POV_BYTES];

	raybox_pov_pack(pov, word);
	for (size_t i = 0; i < sizeof(word); i++) {
		hex.text[2 * i] = digits[word[i] >> 4];
		hex.text[2 * i + 1] = digits[word[i] & 15];
	}
	return hex;
}

void raybox_register_pack(enum raybox_register which, uint8_t value,
			  uint8_t word[RAYBOX_REGISTER_BYTES])
{
	word[0] = (uint8_t)((unsigned)which << 4 | (value >> 2 & 15U));
	word[1] = (uint8_t)(value << 6);
}
