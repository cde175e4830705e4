/* lanes_vector.h at a width of one, for processors without vectors. The contracts are there. */
#pragma once

enum {
	WORD_LANES = 1
};

typedef uint8_t bytes;
typedef int32_t words;
typedef uint32_t uwords;

#define WORDS_COUNTING 0
#define CHOOSE(comparison, yes, no) ((comparison) ? (yes) : (no))
#define LANE(vector, i) (vector)

LANES_INLINE bool words_any(words comparison)
{
	return comparison;
}

LANES_INLINE words words_abs(words value)
{
	return value < 0 ? -value : value;
}

LANES_INLINE words words_top_bit(words value)
{
	return 31 - __builtin_clz((uwords)value);
}

LANES_INLINE words words_shift_down(words value, words bits)
{
	return value >> bits;
}

LANES_INLINE uwords halves_with_bit(uwords value, int bit)
{
	return (value >> bit & 0x00010001) * 0xfff;
}

LANES_INLINE void words_store_zipped_3(void *to, words a, words b, words c)
{
	memcpy(to, (words[]){a, b, c}, 12);
}

/* Here chunks are only for fills, so one word stands for all of one. */
typedef uint32_t chunk;

LANES_INLINE chunk chunk_load_uniform(const uint32_t *from)
{
	return *from;
}

/* Here the address need only be a multiple of 8. */
LANES_INLINE void chunk_store(void *to, chunk value)
{
	for (size_t i = 0; i < CHUNK; i += 8)
		two_words_store((uint8_t *)to + i, value, value);
}
