#include "control/screenshot.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

enum {
	HEADING_SIZE = 32,
};

static const char base64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static const char *const order_names[] = {[ORDER_BBGGRR] = "bbggrr ", [ORDER_RRGGBB] = "rrggbb "};

static size_t write_heading(const struct screenshot *shot, enum screenshot_kind kind,
			    char heading[HEADING_SIZE])
{
	if (kind == SCREENSHOT_FRAME)
		return (size_t)sprintf(heading, "%s", order_names[shot->order]);
	return (size_t)sprintf(heading, "%s%dx%d ", order_names[shot->order], shot->width,
			       shot->height);
}

static size_t pixel_count(const struct screenshot *shot)
{
	return (size_t)shot->width * (size_t)shot->height;
}

static char digit_of(uint8_t colour, enum colour_order order)
{
	return base64[colour_in_order(colour, order)];
}

size_t screenshot_text_size(const struct screenshot *shot, enum screenshot_kind kind)
{
	char heading[HEADING_SIZE];

	return write_heading(shot, kind, heading) + pixel_count(shot);
}

void screenshot_encode(const struct screenshot *shot, enum screenshot_kind kind, char *text)
{
	const uint8_t *colours = shot->colours;
	char digits[VGA_COLOURS], heading[HEADING_SIZE];

	for (int colour = 0; colour < VGA_COLOURS; colour++)
		digits[colour] = digit_of((uint8_t)colour, shot->order);
	text = mempcpy(text, heading, write_heading(shot, kind, heading));
	for (size_t i = 0, count = pixel_count(shot); i < count; i++)
		text[i] = digits[colours[i] % VGA_COLOURS];
}

/* Returns the pixels' digits, or NULL if anything is amiss. */
static const char *read_heading(const char *text, struct screenshot *shot)
{
	const size_t length = strlen(order_names[0]);
	bool is_rgb = strncmp(text, order_names[ORDER_RRGGBB], length) == 0;
	char size[HEADING_SIZE];

	*shot = (struct screenshot){NULL, VGA_WIDTH, VGA_HEIGHT,
				    is_rgb ? ORDER_RRGGBB : ORDER_BBGGRR};
	if (strncmp(text, order_names[shot->order], length) != 0)
		return NULL;

	const char *digits = strrchr(text, ' ') + 1;
	snprintf(size, sizeof(size), "%.*s", (int)(digits - text - length), text + length);
	if (size[0] && !text_to_size(size, SURFACE_SIDE_MAX, &shot->width, &shot->height))
		return NULL;
	return strspn(digits, base64) == pixel_count(shot) && !digits[pixel_count(shot)] ? digits
											 : NULL;
}

int screenshot_decode(const char *text, struct screenshot *shot, struct problem *problem)
{
	uint8_t colour_of[UCHAR_MAX + 1] = {0};
	const char *digits = read_heading(text, shot);

	if (!digits)
		return problem_set(problem, -EPROTO, "the daemon's reply is not a whole frame");

	size_t count = pixel_count(shot);
	uint8_t *colours = shot->colours = malloc(count);
	if (!colours)
		return problem_set(problem, -ENOMEM, "out of memory");
	for (int colour = 0; colour < VGA_COLOURS; colour++)
		colour_of[(unsigned char)digit_of((uint8_t)colour, shot->order)] = (uint8_t)colour;
	for (size_t i = 0; i < count; i++)
		colours[i] = colour_of[(unsigned char)digits[i]];
	return 0;
}
