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

/* Without vectors there is only the uniform kind, so one word stands for all of it. */
typedef struct {
	uint32_t val[16];
} chunk;

LANES_INLINE chunk chunk_load_uniform(const uint32_t *from)
{
	return (chunk){{*from}};
}

LANES_INLINE void chunk_store(void *to, chunk value)
{
	for (size_t i = 0; i < sizeof(chunk); i += 8)
		two_words_store((uint8_t *)to + i, value.val[0], value.val[0]);
}
