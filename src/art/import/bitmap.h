/* Pixels in full colour, as picture files give them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* In this order in memory. The colour is not multiplied by the alpha. */
struct rgba {
	uint8_t red, green, blue, alpha;
};

struct bitmap {
	const struct rgba *pixels; /* borrowed */
	size_t pitch;              /* in pixels */
	int width, height;
};

static inline struct bitmap bitmap_of(const struct rgba *pixels, int width, int height)
{
	return (struct bitmap){pixels, (size_t)width, width, height};
}

static inline const struct rgba *bitmap_row(const struct bitmap *bitmap, int y)
{
	return bitmap->pixels + (size_t)y * bitmap->pitch;
}

/* Returns 0xRRGGBB. */
static inline uint32_t rgba_to_rgb(struct rgba pixel)
{
	return (uint32_t)(pixel.red << 16 | pixel.green << 8 | pixel.blue);
}

/* Editors leave any colour under a transparent pixel. */
static inline bool rgba_look_alike(struct rgba a, struct rgba b)
{
	return memcmp(&a, &b, sizeof(a)) == 0 || (a.alpha == 0 && b.alpha == 0);
}

static inline struct rgba rgba_over(struct rgba front, struct rgba back)
{
	if (front.alpha == 255 || front.alpha == 0)
		return front.alpha ? front : back;

	int near = front.alpha * 255, far = back.alpha * (255 - front.alpha), both = near + far;
	return (struct rgba){(uint8_t)((front.red * near + back.red * far + both / 2) / both),
			     (uint8_t)((front.green * near + back.green * far + both / 2) / both),
			     (uint8_t)((front.blue * near + back.blue * far + both / 2) / both),
			     (uint8_t)((both + 127) / 255)};
}

/* Between two of 0xRRGGBB: squared, and weighted roughly as the eye is. */
static inline int rgb_distance(uint32_t a, uint32_t b)
{
	int red = (int)(a >> 16) - (int)(b >> 16);
	int green = (int)(a >> 8 & 0xff) - (int)(b >> 8 & 0xff);
	int blue = (int)(a & 0xff) - (int)(b & 0xff);

	return 3 * red * red + 4 * green * green + 2 * blue * blue;
}
