/* lanes_vector.h at a width of one, for processors without vectors. The contracts are there. */
#pragma once

enum {
	WORD_LANES = 1
};

typedef int bytes;
typedef int32_t words;
typedef uint32_t uwords;

#define BYTES_COUNTING 0
#define WORDS_COUNTING 0
#define CHOOSE(comparison, yes, no) ((comparison) ? (yes) : (no))
#define LANE(vector, i) (vector)

LANES_INLINE bytes bytes_of(int value)
{
	return value;
}

LANES_INLINE bool words_any(words comparison)
{
	return comparison;
}

LANES_INLINE words words_as_float_bits(words value)
{
	float real = (float)value;

	memcpy(&value, &real, sizeof(value));
	return value;
}

LANES_INLINE bytes table16_look_up_in(const void *table, bytes index)
{
	return ((const uint8_t *)table)[index];
}

/* Here an index must be in range, which CHOOSE can see to. */
LANES_INLINE bytes table64_look_up(const void *table, bytes index)
{
	return ((const uint8_t *)table)[index];
}

LANES_INLINE words table64_look_up_words(const void *table, words index)
{
	return table64_look_up(table, index);
}

/* Both are kept in the top 20 bits, where they wrap and take their sign unaided. */
struct ramp {
	uint32_t value, step;
};

LANES_INLINE struct ramp ramp_start(uint32_t start, uint32_t step)
{
	return (struct ramp){start << 12, step << 12};
}

LANES_INLINE bytes ramp_next(struct ramp *ramp)
{
	bytes next = (int32_t)ramp->value >> 25;

	ramp->value += ramp->step;
	return next;
}

LANES_INLINE bytes bytes_load(const void *from)
{
	return *(const int8_t *)from;
}

LANES_INLINE void bytes_store(void *to, bytes value)
{
	*(uint8_t *)to = (uint8_t)value;
}
