/* For *_lanes.c: colours into pixels of a format that is known when compiling. */
#pragma once

#include "chips/lanes_vector.h"
#include "chips/pixels.h"

/* A constant format gives each its own loops. The two of 16 bits differ only in their palettes. */
#define FOR_FORMAT(format, function, ...)                                                          \
	((format) == PIXEL_XRGB8888   ? function(PIXEL_XRGB8888, __VA_ARGS__)                      \
	 : (format) == PIXEL_COLOUR   ? function(PIXEL_COLOUR, __VA_ARGS__)                        \
	 : (format) == PIXEL_XBGR8888 ? function(PIXEL_XBGR8888, __VA_ARGS__)                      \
				      : function(PIXEL_XRGB4444, __VA_ARGS__))

/* The widest vectors paint a row again about as fast as they would copy it. */
#define REPAINTS (LANES == LANES_MAX)

/* Pixels to a step of the loops that look colours up one by one. */
enum {
	BATCH = 16
};

/* Where a row's colours are: the i-th is at[i * spacing], or if that is 0, at[places[i]]. */
struct colours {
	const uint8_t *at;
	size_t spacing;
	const uint16_t *places;
};

/* As many pixels as fill 32 bits, from the i-th on. */
LANES_INLINE uint32_t word_of_pixels(size_t size, struct colours colours, size_t i,
				     const struct palette *palette)
{
	uint32_t word = 0;

#pragma GCC unroll 4
	for (size_t byte = 0; byte < 4; byte += size, i++) {
		uint8_t colour =
			colours.at[colours.spacing ? i * colours.spacing : colours.places[i]];

		word |= (size == 1 ? colour : palette->pixel[colour]) << 8 * byte;
	}
	return word;
}

/* Writes BATCH pixels to an address that is a multiple of 8. */
LANES_INLINE void store_batch(size_t size, uint8_t *to, struct colours colours,
			      const struct palette *palette)
{
#pragma GCC unroll 8
	for (size_t i = 0; i < BATCH; i += 8 / size)
		two_words_store(to + i * size, word_of_pixels(size, colours, i, palette),
				word_of_pixels(size, colours, i + 4 / size, palette));
}

#if LANES > 1
/* The palette in the form that registers hold. */
struct channels {
	bytes reds, greens, blues, levels;
};

LANES_INLINE struct channels channels_of(enum pixel_format format, const struct palette *palette)
{
	size_t red_byte = format == PIXEL_XRGB8888 ? 2 : format == PIXEL_XBGR8888 ? 0 : 1;

	return (struct channels){
		table16_load(palette->by_green_red[red_byte]),
		table16_load(palette->by_green_red[1]),
		table16_load(palette->by_blue_green[format == PIXEL_XBGR8888 ? 2 : 0]),
		bytes_load(palette->level),
	};
}

#if LANES == 64
/*
 * Where one look-up reaches 64 bytes, this takes 8 shuffles to the zips' 12: copy each colour to
 * the four bytes of its pixel, keep a different channel's bits in each, and look up their level.
 */
LANES_INLINE void store_spread(uint8_t *to, bytes colours, bool red_first, bytes levels)
{
	bytes masks = (bytes)((words){0} + (red_first ? 0x300c03 : 0x030c30));

#pragma GCC unroll 4
	for (size_t i = 0; i < 4; i++) {
		bytes spread = bytes_shuffle(colours, (bytes)(WORDS_COUNTING * 0x01010101) +
							      (uint8_t)(i * WORD_LANES));

		bytes_store_in_order(to + i * LANES, bytes_shuffle(levels, spread & masks));
	}
}
#endif

/* Writes LANES pixels. */
LANES_INLINE void store_colours(enum pixel_format format, uint8_t *to, bytes colours,
				struct channels channels)
{
	bool is_short = pixel_format_bytes(format) == 2, red_first = format == PIXEL_XBGR8888;

	if (format == PIXEL_COLOUR) {
		bytes_store_in_order(to, colours);
		return;
	}
#if LANES == 64
	if (!is_short) {
		store_spread(to, colours, red_first, channels.levels);
		return;
	}
#endif
	colours = is_short ? bytes_deal_for_one_zip(colours) : bytes_deal_for_two_zips(colours);

	bytes red = table16_look_up_low(channels.reds, colours);
	bytes green = table16_look_up_low(channels.greens, colours);
	bytes blue = table16_look_up(channels.blues, colours >> 2);
	if (is_short)
		bytes_store_zipped_2(to, blue, red);
	else
		bytes_store_zipped_4(to, red_first ? red : blue, green, red_first ? blue : red,
				     (bytes){0});
}

/* Writes `count` pixels. Each vector of colours starts `spacing` vectors after the last. */
LANES_INLINE void convert_as(enum pixel_format format, uint8_t *to, size_t count,
			     const uint8_t *colours, size_t spacing, const struct palette *palette)
{
	struct channels channels = channels_of(format, palette);
	size_t size = pixel_format_bytes(format), rest = count % LANES;

#pragma GCC unroll 4
	for (size_t left = count / LANES; left > 0;
	     left--, to += LANES * size, colours += LANES * spacing)
		store_colours(format, to, bytes_load(colours), channels);
	if (rest > 0) {
		bytes pixels[4];

		store_colours(format, (uint8_t *)pixels, bytes_load_first(colours, rest), channels);
		bytes_copy(to, pixels, rest * size);
	}
}
#else
LANES_INLINE void convert_as(enum pixel_format format, uint8_t *to, size_t count,
			     const uint8_t *colours, size_t spacing, const struct palette *palette)
{
	size_t size = pixel_format_bytes(format);

	for (; count > 0 && (uintptr_t)to % 8; count--, to += size, colours += spacing)
		memcpy(to, &palette->pixel[*colours], size);
	for (; count >= BATCH; count -= BATCH, to += BATCH * size, colours += BATCH * spacing)
		store_batch(size, to, (struct colours){colours, spacing, NULL}, palette);
	for (; count > 0; count--, to += size, colours += spacing)
		memcpy(to, &palette->pixel[*colours], size);
}
#endif

/* rows_draft(), with room for a bar before it. Here and below, `bars` may be NULL. */
LANES_INLINE uint8_t *draft_between(const struct rows *rows, struct bars *bars)
{
	return rows_draft(rows) + (bars ? (bars->left / LANES_MAX + 1) * LANES_MAX : 0);
}

/* Adds the bars to a draft, and copies it to each of the rows. */
LANES_INLINE void copy_draft(struct rows rows, uint8_t *draft, size_t size, struct bars *bars)
{
	if (bars && bars->drafted != draft) {
		LANES_HERE(bar_fill, draft - bars->left, bars->left, rows.palette);
		LANES_HERE(bar_fill, draft + size, bars->right, rows.palette);
		bars->drafted = draft;
	}
	if (bars) {
		draft -= bars->left;
		rows.first -= bars->left;
		size += bars->left + bars->right;
	}
	LANES_HERE(rows_copy, rows.first, rows.pitch, rows.height, draft, size);
}

/* rows_store(), for colours that are spaced out as above. */
LANES_INLINE void store_as(enum pixel_format format, struct rows rows, const uint8_t *colours,
			   size_t spacing, struct bars *bars)
{
	size_t width = (size_t)rows.width, size = width * pixel_format_bytes(format);

	if (!REPAINTS && rows.height > 1) {
		convert_as(format, draft_between(&rows, bars), width, colours, spacing,
			   rows.palette);
		copy_draft(rows, draft_between(&rows, bars), size, bars);
		return;
	}
	do {
		if (bars)
			LANES_HERE(bar_fill, rows.first - bars->left, bars->left, rows.palette);
		convert_as(format, rows.first, width, colours, spacing, rows.palette);
		if (bars)
			LANES_HERE(bar_fill, rows.first + size, bars->right, rows.palette);
		rows.first += rows.pitch;
	} while (REPAINTS && --rows.height > 0);
}
