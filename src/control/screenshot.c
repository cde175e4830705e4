#include "control/screenshot.h"

#include <errno.h>
#include <limits.h>
#include <string.h>

enum {
	HEADING_SIZE = SCREENSHOT_TEXT_SIZE - VGA_PIXELS
};

static const char base64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static const char *heading(enum colour_order order)
{
	return order == ORDER_RRGGBB ? "rrggbb " : "bbggrr ";
}

static char digit_of(uint8_t colour, enum colour_order order)
{
	return base64[colour_in_order(colour, order)];
}

void screenshot_encode(const uint8_t colours[VGA_PIXELS], enum colour_order order,
		       char text[SCREENSHOT_TEXT_SIZE])
{
	char digits[VGA_COLOURS];

	for (int colour = 0; colour < VGA_COLOURS; colour++)
		digits[colour] = digit_of((uint8_t)colour, order);
	memcpy(text, heading(order), HEADING_SIZE);
	for (int i = 0; i < VGA_PIXELS; i++)
		text[HEADING_SIZE + i] = digits[colours[i] % VGA_COLOURS];
}

int screenshot_decode(const char *text, uint8_t colours[VGA_PIXELS], enum colour_order *order,
		      struct problem *problem)
{
	uint8_t colour_of[UCHAR_MAX + 1] = {0};

	*order = strncmp(text, heading(ORDER_RRGGBB), HEADING_SIZE) == 0 ? ORDER_RRGGBB
									 : ORDER_BBGGRR;
	if (strncmp(text, heading(*order), HEADING_SIZE) != 0 ||
	    strspn(text + HEADING_SIZE, base64) != VGA_PIXELS || text[SCREENSHOT_TEXT_SIZE] != '\0')
		return problem_set(problem, -EPROTO, "the daemon's reply is not a whole frame");
	for (int colour = 0; colour < VGA_COLOURS; colour++)
		colour_of[(unsigned char)digit_of((uint8_t)colour, *order)] = (uint8_t)colour;
	for (int i = 0; i < VGA_PIXELS; i++)
		colours[i] = colour_of[(unsigned char)text[HEADING_SIZE + i]];
	return 0;
}
