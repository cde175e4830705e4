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

LANES_INLINE words words_as_float_bits(words value)
{
	float real = (float)value;

	memcpy(&value, &real, sizeof(value));
	return value;
}

/* The compiler keeps these in four registers, and stores them two or more at a time. */
typedef uint32_t four_words __attribute__((vector_size(16), aligned(4), may_alias));

typedef struct {
	four_words part[4];
} chunk;

LANES_INLINE void chunk_copy(uint8_t *to, const void *from)
{
	for (size_t i = 0; i < 4; i++)
		((volatile four_words *)(void *)to)[i] = ((const four_words *)from)[i];
}

LANES_INLINE chunk chunk_of(uint32_t word)
{
	four_words repeated = {word, word, word, word};

	return (chunk){{repeated, repeated, repeated, repeated}};
}
