/*
 * For *_lanes.c only: GCC's vector types at the width being built, and the few operations that C
 * has no operator for. No other file names an instruction set. With LANES 1 the types are
 * plain integers. Wider vectors are groups of 16 bytes, and x86 shuffles within a group.
 */
#pragma once

/* GCC would give each step of an unrolled loop an address of its own, where ARM steps one free. */
#if defined(__ARM_NEON) && !defined(__clang__)
#pragma GCC optimize("no-split-ivs-in-unroller")
#endif

#include <stdint.h>
#include <string.h>

#include "chips/lanes.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "lanes and pixels are little-endian");

#define LANES_PASTE(name, width) name##_##width
#define LANES_EXPAND(name, width) LANES_PASTE(name, width)
#define LANES_NAME(name) LANES_EXPAND(name, LANES)
/* Calls a function's form for the width being built. */
#define LANES_HERE(name, ...) LANES_NAME(name)(__VA_ARGS__)
#define LANES_INLINE static inline __attribute__((always_inline))

/* Fills and copies move this many bytes in a step. */
enum {
	CHUNK = 64
};

/* To a multiple of 8. Volatile keeps them together, which on ARMv6 halves the stores. */
LANES_INLINE void two_words_store(void *to, uint32_t first, uint32_t second)
{
	typedef uint32_t two_words __attribute__((vector_size(8), may_alias));

	*(volatile two_words *)to = (two_words){first, second};
}

#if LANES == 1
#include "chips/lanes_scalar.h"
#else

#ifdef __x86_64__
#include <immintrin.h>
#if LANES == 64
#define X86(name) _mm512_##name
typedef __m512i x86_vector;
#elif LANES == 32
#define X86(name) _mm256_##name
typedef __m256i x86_vector;
#else
#define X86(name) _mm_##name
typedef __m128i x86_vector;
#endif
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
#define COUNT_16(g, step)                                                                          \
	COUNT_4(4 * (g), 4), COUNT_4(4 * (g) + 1, 4), COUNT_4(4 * (g) + 2, 4),                     \
		COUNT_4(4 * (g) + 3, 4)

/* 0, 1, 2, ... */
#define BYTES_COUNTING ((signed_bytes){EACH_GROUP(COUNT_16, 16)})
#define WORDS_COUNTING ((words){EACH_GROUP(COUNT_4, 4)})
/* The same for the first four bytes of each group: 0..3, 16..19, ... */
#define WORDS_COUNTING_BYTES ((uwords){EACH_GROUP(COUNT_4, 16)})

/* `yes` in the lanes where a comparison holds, else `no`. Either may be a scalar. */
#define CHOOSE(comparison, yes, no) (((comparison) & (yes)) | (~(comparison) & (no)))

#define LANE(vector, i) (vector)[i]

LANES_INLINE bytes bytes_of(int value)
{
	return (bytes){0} + (uint8_t)value;
}

LANES_INLINE bool words_any(words comparison)
{
#if LANES == 64
	return _mm512_movepi8_mask((__m512i)comparison);
#elif defined(__x86_64__)
	return X86(movemask_epi8)((x86_vector)comparison);
#else
	return vget_lane_u64(vreinterpret_u64_s16(vmovn_s32(comparison)), 0);
#endif
}

LANES_INLINE words words_abs(words value)
{
#ifdef __x86_64__
	return (words)X86(abs_epi32)((x86_vector)value);
#else
	return vabsq_s32(value);
#endif
}

/* The number of the highest bit that is set, in values of 1 to 2^24. */
LANES_INLINE words words_top_bit(words value)
{
#ifdef __x86_64__
	return ((words) __builtin_convertvector(value, reals) >> 23) - 127;
#else
	return 31 - vclzq_s32(value);
#endif
}

/* value >> bits, where a value is not negative and spans 24 bits at most. */
LANES_INLINE words words_shift_down(words value, words bits)
{
#if defined(__x86_64__) && LANES == 16
	/* SSE shifts all lanes alike, but it can multiply each by its own power of two. */
	return __builtin_convertvector(
		__builtin_convertvector(value, reals) * (reals)((127 - bits) << 23), words);
#else
	return value >> bits;
#endif
}

/* Bits 0..11 at least are set in each half of a word that has this bit set, and none in the others.
 */
LANES_INLINE uwords halves_with_bit(uwords value, int bit)
{
	return (uwords)(((halves)value & (uint16_t)(1 << bit)) != 0);
}

/* Stores a0 b0 c0 a1 b1 c1 ... */
LANES_INLINE void words_store_zipped_3(void *to, words a, words b, words c)
{
#ifdef __ARM_NEON
	vst3q_s32(to, (int32x4x3_t){{a, b, c}});
#else
	int32_t zipped[3 * WORD_LANES];

	/* Left as a loop, this is turned into shuffles. */
#pragma GCC unroll 1
	for (size_t i = 0; i < WORD_LANES; i++) {
		zipped[3 * i] = a[i];
		zipped[3 * i + 1] = b[i];
		zipped[3 * i + 2] = c[i];
	}
	memcpy(to, zipped, sizeof(zipped));
#endif
}

LANES_INLINE bytes bytes_load(const void *from)
{
	bytes value;

	memcpy(&value, from, LANES);
	return value;
}

/* The first `count` bytes, fewer than LANES, and then zeros. */
LANES_INLINE bytes bytes_load_first(const void *from, size_t count)
{
#if LANES == 64
	return (bytes)_mm512_maskz_loadu_epi8(((uint64_t)1 << count) - 1, from);
#else
	bytes value = {0};

	memcpy(&value, from, count);
	return value;
#endif
}

/*
 * memcpy() from vectors that were just stored. A load that straddles two of them would wait for
 * every store before it, and those to a screen are slow.
 */
LANES_INLINE void bytes_copy(uint8_t *to, const bytes *from, size_t size)
{
#if LANES == 64
	for (; size >= LANES; size -= LANES, to += LANES)
		_mm512_storeu_si512(to, (__m512i)*from++);
	_mm512_mask_storeu_epi8(to, ((uint64_t)1 << size) - 1, (__m512i)*from);
#else
	memcpy(to, from, size);
#endif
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
#if LANES == 64
	return (bytes)_mm512_broadcast_i32x4(_mm_loadu_si128((const void *)table));
#else
	return bytes_load_groups((const uint8_t *[]){table, table});
#endif
}

/* Each group looks up indices of 0..15 in its own group of `table`. */
LANES_INLINE bytes table16_look_up(bytes table, bytes index)
{
#if defined(__x86_64__)
	return (bytes)X86(shuffle_epi8)((x86_vector)table, (x86_vector)index);
#elif defined(__aarch64__)
	return vqtbl1q_u8(table, index);
#else
	return __builtin_shuffle(table, index);
#endif
}

/* The same by the low four bits of indices of 0..127, which is what x86 does anyway. */
LANES_INLINE bytes table16_look_up_low(bytes table, bytes index)
{
#ifdef __x86_64__
	return table16_look_up(table, index);
#else
	return table16_look_up(table, index & 15);
#endif
}

#if LANES == 64
/* Picks from a whole vector. */
LANES_INLINE bytes bytes_shuffle(bytes table, bytes index)
{
	return (bytes)_mm512_permutexvar_epi8((__m512i)index, (__m512i)table);
}
#endif

/* A table of 64 bytes in registers. */
#if defined(__aarch64__)
typedef uint8x16x4_t table64;
#elif defined(__ARM_NEON)
typedef struct {
	uint8x8x4_t low, high;
} table64;
#else
typedef struct {
	bytes part[LANES == 64 ? 1 : 4];
} table64;
#endif

LANES_INLINE table64 table64_load(const uint8_t *entries)
{
	table64 table;

#if defined(__aarch64__)
	table = vld1q_u8_x4(entries);
#elif defined(__ARM_NEON)
	for (size_t i = 0; i < 4; i++) {
		table.low.val[i] = vld1_u8(entries + 8 * i);
		table.high.val[i] = vld1_u8(entries + 32 + 8 * i);
	}
#elif LANES == 64
	table.part[0] = bytes_load(entries);
#else
	for (size_t i = 0; i < 4; i++)
		table.part[i] = table16_load(entries + 16 * i);
#endif
	return table;
}

/* An index is 0..63, or else negative, which gives `otherwise`. */
LANES_INLINE bytes table64_look_up(table64 table, bytes index, bytes otherwise)
{
#if defined(__aarch64__)
	return vqtbx4q_u8(otherwise, table, index);
#elif defined(__ARM_NEON)
	bytes later = index ^ 32;

	return vcombine_u8(
		vtbx4_u8(vtbx4_u8(vget_low_u8(otherwise), table.low, vget_low_u8(index)),
			 table.high, vget_low_u8(later)),
		vtbx4_u8(vtbx4_u8(vget_high_u8(otherwise), table.low, vget_high_u8(index)),
			 table.high, vget_high_u8(later)));
#elif LANES == 64
	return (bytes)_mm512_mask_permutexvar_epi8((__m512i)otherwise,
						   ~_mm512_movepi8_mask((__m512i)index),
						   (__m512i)index, (__m512i)table.part[0]);
#else
	/* A negative index finds 0 here, so each part replaces the one before just where it should.
	 */
	bytes found = otherwise;

#pragma GCC unroll 4
	for (size_t i = 0; i < 4; i++) {
		found ^=
			table16_look_up(table.part[i] ^ (i ? table.part[i - 1] : otherwise), index);
		index = (bytes)X86(subs_epi8)((x86_vector)index, (x86_vector)bytes_of(16));
	}
	return found;
#endif
}

/* The top half of each word. In each group, those of `first` come first. */
LANES_INLINE halves words_top_halves(uwords first, uwords second)
{
#ifdef __x86_64__
	return (halves)X86(packs_epi32)((x86_vector)((words)first >> 16),
					(x86_vector)((words)second >> 16));
#else
	return vuzpq_u16((halves)first, (halves)second).val[1];
#endif
}

/*
 * The top seven bits of each half as a signed byte, less `amount`, which is 0..63. In each group,
 * those of `first` come first.
 */
LANES_INLINE bytes halves_top_7_bits_minus(halves first, halves second, bytes amount)
{
#ifdef __x86_64__
	return (bytes)X86(packs_epi16)(X86(srai_epi16)((x86_vector)first, 9),
				       X86(srai_epi16)((x86_vector)second, 9)) -
	       amount;
#else
#ifdef __aarch64__
	int8x16_t tops = vuzp2q_s8((int8x16_t)first, (int8x16_t)second);
#else
	int8x16_t tops = (int8x16_t)vcombine_u8(vshrn_n_u16(first, 8), vshrn_n_u16(second, 8));
#endif

	return (bytes)vhsubq_s8(tops, (int8x16_t)(amount + amount));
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

/* A chunk's address is a multiple of 16. NEON moves one in one instruction. */
#ifdef __ARM_NEON
typedef uint8x16x4_t chunk;
#else
typedef struct {
	bytes val[CHUNK / LANES];
} chunk;
#endif

LANES_INLINE chunk chunk_load(const void *from)
{
#ifdef __ARM_NEON
	return *(const chunk *)from;
#else
	chunk loaded;

	for (size_t i = 0; i < CHUNK / LANES; i++)
		loaded.val[i] = bytes_load((const uint8_t *)from + i * LANES);
	return loaded;
#endif
}

/* The same for a chunk whose words are all alike. */
LANES_INLINE chunk chunk_load_uniform(const void *from)
{
	return chunk_load(from);
}

LANES_INLINE void chunk_store(void *to, chunk value)
{
#ifdef __ARM_NEON
	*(volatile chunk *)to = value;
#else
	for (size_t i = 0; i < CHUNK / LANES; i++)
		bytes_store_in_order((uint8_t *)to + i * LANES, value.val[i]);
#endif
}

#endif
