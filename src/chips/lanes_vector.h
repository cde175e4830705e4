/*
 * For *_lanes.c only: GCC's vector types at the width being built, and the few operations that C
 * has no operator for. No other file names an instruction set. With LANES 1 the types are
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

typedef uint8_t bytes __attribute__((vector_size(LANES)));
typedef int8_t signed_bytes __attribute__((vector_size(LANES)));
typedef uint16_t halves __attribute__((vector_size(LANES)));
typedef int32_t words __attribute__((vector_size(LANES)));
typedef uint32_t uwords __attribute__((vector_size(LANES)));
typedef uint64_t longs __attribute__((vector_size(LANES)));
typedef float reals __attribute__((vector_size(LANES)));

/* Lists f(0, arg), f(1, arg), ... with an entry for each group. */
#if LANES == 16
#define EACH_GROUP(f, arg) f(0, arg)
#elif LANES == 32
#define EACH_GROUP(f, arg) f(0, arg), f(1, arg)
#else
#define EACH_GROUP(f, arg) f(0, arg), f(1, arg), f(2, arg), f(3, arg)
#endif

#define COUNT_4(g, step) (g) * (step), (g) * (step) + 1, (g) * (step) + 2, (g) * (step) + 3
#define COUNT_8(g, step) COUNT_4(g, step), COUNT_4((g) * (step) / 4 + 1, 4)
#define COUNT_16(g, step) COUNT_8(g, step), COUNT_8((g) * (step) / 8 + 1, 8)

/* 0, 1, 2, ... */
#define BYTES_COUNTING ((signed_bytes){EACH_GROUP(COUNT_16, 16)})
#define WORDS_COUNTING ((words){EACH_GROUP(COUNT_4, 4)})
/* The same for the first eight bytes of each group: 0..7, 16..23, ... */
#define HALVES_COUNTING ((halves){EACH_GROUP(COUNT_8, 16)})

/* `yes` in the lanes where a comparison holds, else `no`. Either may be a scalar. */
#define CHOOSE(comparison, yes, no) (((comparison) & (yes)) | (~(comparison) & (no)))

#define LANE(vector, i) (vector)[i]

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

LANES_INLINE bytes bytes_load(const void *from)
{
	bytes value;

	memcpy(&value, from, LANES);
	return value;
}

/* Each group from its own address. */
LANES_INLINE bytes bytes_load_groups(const uint8_t *const from[GROUPS])
{
#if LANES == 64
	__m512i all = _mm512_castsi128_si512(_mm_loadu_si128((const void *)from[0]));

	all = _mm512_inserti32x4(all, _mm_loadu_si128((const void *)from[1]), 1);
	all = _mm512_inserti32x4(all, _mm_loadu_si128((const void *)from[2]), 2);
	return (bytes)_mm512_inserti32x4(all, _mm_loadu_si128((const void *)from[3]), 3);
#elif LANES == 32
	return (bytes)_mm256_loadu2_m128i((const void *)from[1], (const void *)from[0]);
#else
	return bytes_load(from[0]);
#endif
}

/* A table of 16 bytes, repeated in each group. */
LANES_INLINE bytes table16_load(const uint8_t *table)
{
	return bytes_load_groups((const uint8_t *[]){table, table, table, table});
}

/* Each group looks up indices of 0..15 in its own group of `table`. */
LANES_INLINE bytes table16_look_up(bytes table, bytes index)
{
#if LANES == 64
	return (bytes)_mm512_shuffle_epi8((__m512i)table, (__m512i)index);
#elif LANES == 32
	return (bytes)_mm256_shuffle_epi8((__m256i)table, (__m256i)index);
#elif defined(__x86_64__)
	return (bytes)_mm_shuffle_epi8((__m128i)table, (__m128i)index);
#elif defined(__aarch64__)
	return vqtbl1q_u8(table, index);
#else
	return __builtin_shuffle(table, index);
#endif
}

/* A table of 64 bytes in registers. */
struct table64 {
	bytes part[4 / (LANES == 64 ? 4 : 1)];
};

/* Its first `hidden` entries become `otherwise`, which negative indices will give too. */
LANES_INLINE struct table64 table64_load(const uint8_t *entries, int hidden, bytes otherwise)
{
	struct table64 table;

#if LANES == 64
	table.part[0] =
		CHOOSE((bytes)(BYTES_COUNTING < (int8_t)hidden), otherwise, bytes_load(entries));
#else
	for (int i = 0; i < 4; i++)
		table.part[i] = table16_load(entries + 16 * i);
	for (int i = 0; i < (hidden > 16 ? 4 : 1); i++)
		table.part[i] =
			CHOOSE((bytes)((BYTES_COUNTING & 15) + (int8_t)(16 * i) < (int8_t)hidden),
			       otherwise, table.part[i]);
#endif
	return table;
}

/* Indices of -64..-1 give `otherwise`. */
LANES_INLINE bytes table64_look_up(struct table64 table, bytes index, bytes otherwise)
{
	const bytes *part = table.part;

#if LANES == 64
	return (bytes)_mm512_mask_permutexvar_epi8((__m512i)otherwise,
						   ~_mm512_movepi8_mask((__m512i)index),
						   (__m512i)index, (__m512i)part[0]);
#elif defined(__x86_64__)
	/* A negative index finds 0 here, so each part replaces the one before just where it should.
	 */
	return otherwise ^ table16_look_up(otherwise ^ part[0], index) ^
	       table16_look_up(part[0] ^ part[1], index - 16) ^
	       table16_look_up(part[1] ^ part[2], index - 32) ^
	       table16_look_up(part[2] ^ part[3], index - 48);
#elif defined(__aarch64__)
	return vqtbx4q_u8(otherwise, (uint8x16x4_t){{part[0], part[1], part[2], part[3]}}, index);
#else
	for (int i = 0; i < 4; i += 2, index -= 32) {
		uint8x8x4_t half = {{vget_low_u8(part[i]), vget_high_u8(part[i]),
				     vget_low_u8(part[i + 1]), vget_high_u8(part[i + 1])}};

		otherwise =
			vcombine_u8(vtbx4_u8(vget_low_u8(otherwise), half, vget_low_u8(index)),
				    vtbx4_u8(vget_high_u8(otherwise), half, vget_high_u8(index)));
	}
	return otherwise;
#endif
}

/* The top seven bits of each, as signed bytes. In each group, those of `first` come first. */
LANES_INLINE bytes halves_top_7_bits(halves first, halves second)
{
#if LANES == 64
	return (bytes)_mm512_packs_epi16(_mm512_srai_epi16((__m512i)first, 9),
					 _mm512_srai_epi16((__m512i)second, 9));
#elif LANES == 32
	return (bytes)_mm256_packs_epi16(_mm256_srai_epi16((__m256i)first, 9),
					 _mm256_srai_epi16((__m256i)second, 9));
#elif defined(__x86_64__)
	return (bytes)_mm_packs_epi16(_mm_srai_epi16((__m128i)first, 9),
				      _mm_srai_epi16((__m128i)second, 9));
#elif defined(__aarch64__)
	return (bytes)(vuzp2q_s8((int8x16_t)first, (int8x16_t)second) >> 1);
#else
	return (bytes)((int8x16_t)vcombine_u8(vshrn_n_u16(first, 8), vshrn_n_u16(second, 8)) >> 1);
#endif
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

/* Volatile keeps the compiler from swapping stores, which write-combined memory wants in order. */
LANES_INLINE void bytes_store_in_order(uint8_t *to, bytes value)
{
	typedef uint8_t unaligned __attribute__((vector_size(LANES), aligned(1), may_alias));

	*(volatile unaligned *)to = value;
}

/* Stores the two results of bytes_zip(). */
LANES_INLINE void bytes_store_zipped_2(uint8_t *to, bytes a, bytes b)
{
#ifdef __ARM_NEON
	vst2q_u8(to, (uint8x16x2_t){{a, b}});
#else
	bytes zipped[2];

	bytes_zip(a, b, zipped);
	bytes_store_in_order(to, zipped[0]);
	bytes_store_in_order(to + LANES, zipped[1]);
#endif
}

/* Stores four vectors, whose groups hold a0 b0 c0 d0 a1 b1 ... d3, then a4 ... d7, and so on. */
LANES_INLINE void bytes_store_zipped_4(uint8_t *to, bytes a, bytes b, bytes c, bytes d)
{
#ifdef __ARM_NEON
	vst4q_u8(to, (uint8x16x4_t){{a, b, c, d}});
#else
	bytes even[2], odd[2];

	bytes_zip(a, c, even);
	bytes_zip(b, d, odd);
	bytes_store_zipped_2(to, even[0], odd[0]);
	bytes_store_zipped_2(to + 2 * (size_t)LANES, even[1], odd[1]);
#endif
}

/* Sixty-four bytes, at an address that is a multiple of 16. NEON moves them in one instruction. */
#ifdef __ARM_NEON
typedef uint8x16x4_t chunk;

LANES_INLINE void chunk_copy(uint8_t *to, const void *from)
{
	*(volatile chunk *)(void *)to = *(const chunk *)from;
}

LANES_INLINE chunk chunk_of(uint32_t word)
{
	bytes repeated = (bytes)((uwords){0} + word);

	return (chunk){{repeated, repeated, repeated, repeated}};
}
#else
typedef struct {
	bytes part[64 / LANES];
} chunk;

LANES_INLINE void chunk_copy(uint8_t *to, const void *from)
{
#pragma GCC unroll 4
	for (size_t i = 0; i < sizeof(chunk); i += LANES)
		bytes_store_in_order(to + i, bytes_load((const uint8_t *)from + i));
}

LANES_INLINE chunk chunk_of(uint32_t word)
{
	chunk repeated;

	for (size_t i = 0; i < 64 / LANES; i++)
		repeated.part[i] = (bytes)((uwords){0} + word);
	return repeated;
}
#endif

#endif
