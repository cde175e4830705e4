#include "chips/pixels.h"

/* A row may start two vectors in, and its last vector of pixels may overshoot. */
_Alignas(LANES_MAX) uint8_t rows_draft_room[4 * (SURFACE_SIDE_MAX + LANES_MAX) + 2 * LANES_MAX];

static uint32_t pixel_of(enum pixel_format format, uint8_t colour)
{
	uint32_t rgb = colour_to_rgb(colour);

	switch (format) {
	case PIXEL_COLOUR:
		return colour;
	case PIXEL_RGB565:
		return (rgb >> 8 & 0xf800) | (rgb >> 5 & 0x07e0) | (rgb >> 3 & 0x001f);
	case PIXEL_XRGB4444:
		return (rgb >> 12 & 0xf00) | (rgb >> 8 & 0x0f0) | (rgb >> 4 & 0x00f);
	case PIXEL_XBGR8888:
		return colour_to_rgb(colour_swap_red_blue(colour));
	default:
		return rgb;
	}
}

static void palette_init(struct palette *palette, enum pixel_format format)
{
	size_t size = pixel_format_bytes(format);
	uint32_t repeats = size == 1 ? 0x01010101 : size == 2 ? 0x00010001 : 1;

	palette->format = format;
	palette->pixel_bytes = size;
	for (int colour = 0; colour < VGA_COLOURS; colour++) {
		uint32_t rgb = colour_to_rgb((uint8_t)colour);

		palette->level[colour] = (uint8_t)(rgb | rgb >> 8 | rgb >> 16);
		palette->pixel[colour] = pixel_of(format, (uint8_t)colour);
		palette->word[colour] = palette->pixel[colour] * repeats;
		for (int i = 0; i < 16; i++)
			palette->chunk[colour][i] = palette->word[colour];
	}
	for (int byte = 0; byte < 4; byte++) {
		for (int pair = 0; pair < 16; pair++) {
			palette->by_green_red[byte][pair] =
				(uint8_t)(palette->word[pair] >> 8 * byte);
			palette->by_blue_green[byte][pair] =
				(uint8_t)(palette->word[pair << 2] >> 8 * byte);
		}
	}
}

const struct palette *palette_of(enum pixel_format format)
{
	static struct palette palettes[PIXEL_FORMATS];
	struct palette *palette = &palettes[format];

	if (palette->pixel_bytes == 0)
		palette_init(palette, format);
	return palette;
}
