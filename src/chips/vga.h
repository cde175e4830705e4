/* What the two chips share: a 640x480 picture of six-bit colours, drawn by a beam. */
#pragma once

#include <stdint.h>

enum {
	VGA_WIDTH = 640,
	VGA_HEIGHT = 480,
	VGA_PIXELS = VGA_WIDTH * VGA_HEIGHT,
	VGA_COLOURS = 64,
};

/* One axis as a display mode states it: the picture first, then porch, sync and porch. */
struct vga_axis {
	int visible, sync_start, sync_end, total;
};

/* Both sync pulses are low. */
struct vga_timing {
	uint32_t clock_hz;
	struct vga_axis horizontal, vertical;
};

static inline uint32_t vga_frame_clocks(const struct vga_timing *timing)
{
	return (uint32_t)(timing->horizontal.total * timing->vertical.total);
}

static inline uint64_t vga_frame_ns(const struct vga_timing *timing)
{
	return vga_frame_clocks(timing) * UINT64_C(1000000000) / timing->clock_hz;
}

/*
 * A "colour" is BBGGRR everywhere, as on the ray caster's pins; level n shows as n * 85. Only
 * nyancat's ROM and pins are RRGGBB. This turns either order into the other.
 */
static inline uint8_t colour_swap_red_blue(uint8_t colour)
{
	return (uint8_t)((colour & 0x03) << 4 | (colour & 0x0c) | (colour >> 4 & 0x03));
}

static inline uint32_t colour_to_rgb(uint8_t colour)
{
	return ((colour & 3U) << 16 | (colour >> 2 & 3U) << 8 | (colour >> 4 & 3U)) * 85;
}

/* The nearest colour to 0xRRGGBB. */
static inline uint8_t colour_from_rgb(uint32_t rgb)
{
	uint32_t red = rgb >> 16 & 0xff, green = rgb >> 8 & 0xff, blue = rgb & 0xff;

	return (uint8_t)((red + 42) / 85 | (green + 42) / 85 << 2 | (blue + 42) / 85 << 4);
}

/* The pixels from <= x < to of one line. It is empty when from >= to. */
struct span {
	int from, to;
};

/* Out to multiples of a power of two. */
static inline struct span span_widened(struct span span, int multiple)
{
	return (struct span){span.from & -multiple, (span.to + multiple - 1) & -multiple};
}
