/*
 * For *_lanes.c only: GCC's vector types at the width being built, and the few operations that C
 * has no operator for. Only the table look-ups name an instruction set. With LANES 1 the types are
 * plain integers. Wider vectors are groups of 16 bytes, and x86 shuffles within a group.
 */
#pragma once

#include <stdint.h>
#include <string.h>

#include "chips/lanes.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "lanes and pixels are little-endian");

#define LANES_PASTE(name, width) name##_##width
#define LANES_EXPAND(name, width) LANES_PASTE(name, width)
#define LANES_NAME(name) LANES_EXPAND(name, LANES)
#define LANES_INLINE static inline __attribute__((always_inline))

#if LANES == 1
#include "chips/lanes_scalar.h"
#else

#ifdef __x86_64__
#include <immintrin.h>
#else
#include <arm_neon.h>
#endif

enum {
	WORD_LANES = LANES / 4,
	GROUPS = LANES / 16,
};

typedef int8_t bytes __attribute__((vector_size(LANES)));
typedef uint16_t halves __attribute__((vector_size(LANES)));
typedef int32_t words __attribute__((vector_size(LANES)));
typedef uint32_t uwords __attribute__((vector_size(LANES)));
typedef uint64_t longs __attribute__((vector_size(LANES)));
typedef float reals __attribute__((vector_size(LANES)));
typedef int8_t group __attribute__((vector_size(16)));

/* Lists f(0, arg), f(1, arg), ... with an entry for each group. */
#if LANES == 16
#define EACH_GROUP(f, arg) f(0, arg)
#elif LANES == 32
#define EACH_GROUP(f, arg) f(0, arg), f(1, arg)
#else
#define EACH_GROUP(f, arg) f(0, arg), f(1, arg), f(2, arg), f(3, arg)
#endif

#define COUNT_4(from) (from), (from) + 1, (from) + 2, (from) + 3
#define COUNT_8(from) COUNT_4(from), COUNT_4((from) + 4)
#define COUNT_GROUP(g, count) COUNT_##count((g) * (count))
#define COUNT_16(from) COUNT_8(from), COUNT_8((from) + 8)

/* 0, 1, 2, ... */
#define BYTES_COUNTING ((bytes){EACH_GROUP(COUNT_GROUP, 16)})
#define HALVES_COUNTING ((halves){EACH_GROUP(COUNT_GROUP, 8)})
#define WORDS_COUNTING ((words){EACH_GROUP(COUNT_GROUP, 4)})

/* `yes` in the lanes where a comparison holds, else `no`. Either may be a scalar. */
#define CHOOSE(comparison, yes, no) (((comparison) & (yes)) | (~(comparison) & (no)))

#define LANE(vector, i) (vector)[i]

LANES_INLINE bytes bytes_of(int value)
{
	return (bytes){0} + (int8_t)value;
}

LANES_INLINE bool words_any(words comparison)
{
	uint64_t any = 0;

	for (int i = 0; i < LANES / 8; i++)
		any |= ((longs)comparison)[i];
	return any != 0;
}

LANES_INLINE words words_as_float_bits(words value)
{
	return (words) __builtin_convertvector(value, reals);
}

/* Indices count modulo 16, and must not be negative. */
LANES_INLINE group group_look_up(group table, group index)
{
#if defined(__x86_64__)
	return (group)_mm_shuffle_epi8((__m128i)table, (__m128i)index);
#elif defined(__aarch64__)
	return (group)vqtbl1q_s8((int8x16_t)table, (uint8x16_t)(index & 15));
#else
	int8x8x2_t pair = {{vget_low_s8((int8x16_t)table), vget_high_s8((int8x16_t)table)}};
	int8x16_t low_bits = (int8x16_t)(index & 15);

	return (group)vcombine_s8(vtbl2_s8(pair, vget_low_s8(low_bits)),
				  vtbl2_s8(pair, vget_high_s8(low_bits)));
#endif
}

/* A table of 16 bytes, repeated in each group. */
LANES_INLINE bytes table16_load(const void *table)
{
#if LANES == 64
	return (bytes)_mm512_broadcast_i32x4(_mm_loadu_si128(table));
#elif LANES == 32
	return (bytes)_mm256_broadcastsi128_si256(_mm_loadu_si128(table));
#else
	bytes loaded;

	memcpy(&loaded, table, sizeof(loaded));
	return loaded;
#endif
}

LANES_INLINE bytes table16_look_up(bytes table, bytes index)
{
#if LANES == 64
	return (bytes)_mm512_shuffle_epi8((__m512i)table, (__m512i)index);
#elif LANES == 32
	return (bytes)_mm256_shuffle_epi8((__m256i)table, (__m256i)index);
#else
	return group_look_up(table, index);
#endif
}

LANES_INLINE bytes table16_look_up_in(const void *table, bytes index)
{
	return table16_look_up(table16_load(table), index);
}

/* An index outside 0..63 gives any value. In a loop, the compiler keeps the table in registers. */
LANES_INLINE bytes table64_look_up(const void *table, bytes index)
{
#if LANES == 64
	return (bytes)_mm512_permutexvar_epi8((__m512i)index, _mm512_loadu_si512(table));
#elif defined(__aarch64__)
	return (bytes)vqtbl4q_s8(vld1q_s8_x4(table), (uint8x16_t)index);
#else
	bytes found = table16_look_up_in(table, index);

#pragma GCC unroll 3
	for (int first = 16; first < 64; first += 16)
		found = CHOOSE(index > (int8_t)(first - 1),
			       table16_look_up_in((const uint8_t *)table + first, index), found);
	return found;
#endif
}

LANES_INLINE words table64_look_up_words(const void *table, words index)
{
	return (words)table64_look_up(table, (bytes)index) & 0xff;
}

#define ZIP_2(from) (from), LANES + (from), (from) + 1, LANES + (from) + 1
#define ZIP_GROUP(g, half)                                                                         \
	ZIP_2((g)*16 + (half)), ZIP_2((g)*16 + (half) + 2), ZIP_2((g)*16 + (half) + 4),            \
		ZIP_2((g)*16 + (half) + 6)

/* Within each group, a0 b0 a1 b1 ... a7 b7 go to out[0], and a8 b8 ... to out[1]. */
LANES_INLINE void bytes_zip(bytes a, bytes b, bytes out[2])
{
	out[0] = __builtin_shufflevector(a, b, EACH_GROUP(ZIP_GROUP, 0));
	out[1] = __builtin_shufflevector(a, b, EACH_GROUP(ZIP_GROUP, 8));
}

#define DEAL_2(g, step) (g), (g) + (step)
#define DEAL_4(g, step) DEAL_2(g, step), DEAL_2((g) + 2 * (step), step)

/* Deals the bytes out to the groups so that one round of zips leaves them in their first order. */
LANES_INLINE bytes bytes_deal_for_one_zip(bytes value)
{
	return (bytes)__builtin_shufflevector((longs)value, (longs)value,
					      EACH_GROUP(DEAL_2, GROUPS));
}

LANES_INLINE bytes bytes_deal_for_two_zips(bytes value)
{
	return (bytes)__builtin_shufflevector((words)value, (words)value,
					      EACH_GROUP(DEAL_4, GROUPS));
}

/*
 * Yields bits 13..19 of start, start + step, start + 2 * step, ... as signed numbers.
 *
 * Each lane keeps only bits 4..19. That stays exact, as a lane moves on by LANES steps at a time,
 * which is a multiple of 16. Even and odd terms are kept apart so that they join without a shuffle.
 */
struct ramp {
	halves even, odd;
	uint16_t stride;
};

LANES_INLINE struct ramp ramp_start(uint32_t start, uint32_t step)
{
	uint16_t step_high = (uint16_t)(step >> 4), step_low = step & 15;
	halves high = HALVES_COUNTING * (uint16_t)(2 * step_high) + (uint16_t)(start >> 4);
	halves low = HALVES_COUNTING * (uint16_t)(2 * step_low) + (uint16_t)(start & 15);

	return (struct ramp){
		.even = high + (low >> 4),
		.odd = high + step_high + ((low + step_low) >> 4),
		.stride = (uint16_t)(step * GROUPS),
	};
}

LANES_INLINE bytes ramp_next(struct ramp *ramp)
{
	typedef int16_t signed_halves __attribute__((vector_size(LANES)));
	halves even = (halves)((signed_halves)ramp->even >> 9);
	halves odd = (halves)((signed_halves)ramp->odd >> 1);

	ramp->even += ramp->stride;
	ramp->odd += ramp->stride;
	return (bytes)((even & 0x00ff) | (odd & 0xff00));
}

LANES_INLINE bytes bytes_load(const void *from)
{
	bytes value;

	memcpy(&value, from, LANES);
	return value;
}

LANES_INLINE void bytes_store(void *to, bytes value)
{
	memcpy(to, &value, LANES);
}

#endif
