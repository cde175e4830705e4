/* For trace_lanes.c: the tracer's reciprocal and multiplier, as designed and as fabricated. */
#pragma once

#include "chips/lanes_vector.h"
#include "chips/raybox/trace.h"

enum {
	RECIPROCAL_SATURATED = 0x7ffff
};

LANES_INLINE bool has_fault(enum raybox_variant variant, enum raybox_variant fault)
{
	return variant == RAYBOX_SILICON || variant == fault;
}

LANES_INLINE words signed_20(uwords value)
{
	return RAYBOX_SIGNED_20(words, value);
}

LANES_INLINE words reciprocal_of_mantissa(enum raybox_variant variant, words mantissa)
{
	if (!has_fault(variant, RAYBOX_FAULTY_RECIPROCAL)) {
		words b = 1501 - mantissa;

		return (1025 - (mantissa * b >> 10)) * b >> 10;
	}
	for (int i = 0; i < WORD_LANES; i++)
		LANE(mantissa, i) = raybox_silicon_reciprocal[LANE(mantissa, i) - 512];
	return mantissa;
}

/* Of the magnitude: the chip never restores the sign. */
LANES_INLINE words reciprocal(enum raybox_variant variant, words value)
{
	words magnitude = words_abs(value);
	/* Zero is given 1's top bit, and saturates below. */
	words top_bit = words_top_bit(magnitude | 1);
	words mantissa = words_shift_down(magnitude << 9, top_bit) | 512;
	words result = words_shift_down(reciprocal_of_mantissa(variant, mantissa) << 11, top_bit);

	if (has_fault(variant, RAYBOX_FAULTY_RECIPROCAL))
		result = CHOOSE(magnitude == 1, 593920, CHOOSE(magnitude == 2, 279040, result));
	return CHOOSE((magnitude == 0) | (result >= 1 << 20), RECIPROCAL_SATURATED,
		      signed_20((uwords)result));
}

struct pair {
	uwords first, second;
};

struct carry_save {
	uwords sum, carry;
};

LANES_INLINE struct carry_save add_three(uwords x, uwords y, uwords z)
{
	return (struct carry_save){x ^ y ^ z, ((x & y) | ((x ^ y) & z)) << 1};
}

LANES_INLINE uwords partial_product(uwords a, uwords b, int bit)
{
	return a << bit & halves_with_bit(b, bit);
}

LANES_INLINE struct carry_save add_partial_products(uwords a, uwords b, int first_bit)
{
	return add_three(partial_product(a, b, first_bit), partial_product(a, b, first_bit + 1),
			 partial_product(a, b, first_bit + 2));
}

/*
 * What the fabricated multiplier adds to the true product: 0 or +-4096. Synthesis miswired the
 * carry into bit 12, so this rebuilds the adder tree below it, named as in docs/raybox.md.
 *
 * Only 12 bits of each factor count, so a word holds two, one in each half. Bits that the low half
 * shifts into the high one reach bit 6 at most, and four levels of adders carry those to bit 10 of
 * a carry at most, whereas only the carry's bit 11 is read.
 */
LANES_INLINE struct pair carry_errors(uwords x, uwords y)
{
	struct carry_save a = add_partial_products(x, y, 2);
	struct carry_save b = add_partial_products(x, y, 5);
	struct carry_save c = add_partial_products(x, y, 8);
	struct carry_save h =
		add_three(partial_product(x, y, 0), partial_product(x, y, 1), (uwords){0});
	struct carry_save e = add_three(b.carry, a.carry, a.sum);
	struct carry_save f = add_three(c.carry, c.sum, b.sum);
	struct carry_save j = add_three(e.carry, e.sum, h.sum);
	struct carry_save k = add_three(f.carry, f.sum, partial_product(x, y, 11));
	struct carry_save l = add_three(j.carry, j.sum, (k.sum & 0x03ff03ff) | k.carry);

	/* All three at bit 11. The error needs the first two alike, and has the last's sign. */
	uwords generated = (k.sum & l.sum) << 1, sum = l.carry ^ l.sum ^ k.sum, carry = l.carry;
	uwords alike = ~(generated ^ sum), up = alike & ~generated & ~carry, down = alike & carry;

	return (struct pair){((up & 2048) - (down & 2048)) << 1,
			     (up >> 15 & 4096) - (down >> 15 & 4096)};
}

LANES_INLINE uwords in_halves(words low, words high)
{
	return ((uwords)low & 0xfff) | (uwords)high << 16;
}

/*
 * a * b and c * d: the low 32 bits of each, which hold all that the tracer keeps. In silicon the
 * order of the factors matters.
 */
LANES_INLINE struct pair multiply_two(enum raybox_variant variant, words a, words b, words c,
				      words d)
{
	struct pair errors = {0};

	if (has_fault(variant, RAYBOX_FAULTY_MULTIPLIER))
		errors = carry_errors(in_halves(a, c), in_halves(b, d));
	return (struct pair){(uwords)a * (uwords)b + errors.first,
			     (uwords)c * (uwords)d + errors.second};
}
