/* What all chips share: a 640x480 picture of six-bit colours, drawn by a beam. */
#pragma once

#include <stdbool.h>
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

/* Inside beamd a colour is always BBGGRR, and level n shows as n * 85. A chip's pins may differ. */
enum colour_order {
	ORDER_BBGGRR,
	ORDER_RRGGBB,
};

static inline uint8_t colour_swap_red_blue(uint8_t colour)
{
	return (uint8_t)((colour & 0x03) << 4 | (colour & 0x0c) | (colour >> 4 & 0x03));
}

/* Turns a colour into `order`, or back. */
static inline uint8_t colour_in_order(uint8_t colour, enum colour_order order)
{
	return order == ORDER_RRGGBB ? colour_swap_red_blue(colour) : colour;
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

static inline struct span span_intersection(struct span a, struct span b)
{
	return (struct span){a.from > b.from ? a.from : b.from, a.to < b.to ? a.to : b.to};
}

/* Out to multiples of a power of two. */
static inline struct span span_widened(struct span span, int multiple)
{
	return (struct span){span.from & -multiple, (span.to + multiple - 1) & -multiple};
}

struct point {
	int x, y;
};

struct rect {
	int x, y, width, height;
};

static inline bool rect_is_empty(struct rect rect)
{
	return rect.width <= 0 || rect.height <= 0;
}

/* What both cover. It is all zero if that is nothing. */
static inline struct rect rect_intersection(struct rect a, struct rect b)
{
	int left = a.x > b.x ? a.x : b.x, top = a.y > b.y ? a.y : b.y;
	int right = a.x + a.width < b.x + b.width ? a.x + a.width : b.x + b.width;
	int bottom = a.y + a.height < b.y + b.height ? a.y + a.height : b.y + b.height;
	struct rect both = {left, top, right - left, bottom - top};

	return rect_is_empty(both) ? (struct rect){0} : both;
}

#define VGA_RECT ((struct rect){0, 0, VGA_WIDTH, VGA_HEIGHT})
