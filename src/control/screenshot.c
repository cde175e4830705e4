#include "control/screenshot.h"

#include <errno.h>
#include <limits.h>
#include <string.h>

enum {
	HEADING_SIZE = SCREENSHOT_TEXT_SIZE - VGA_PIXELS
};

static const char base64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static const char *heading(bool is_nyancat)
{
	return is_nyancat ? "rrggbb " : "bbggrr ";
}

static char digit_of(uint8_t colour, bool is_nyancat)
{
	return base64[is_nyancat ? colour_swap_red_blue(colour) : colour];
}

void screenshot_encode(const uint8_t colours[VGA_PIXELS], bool is_nyancat,
		       char text[SCREENSHOT_TEXT_SIZE])
{
	char digits[VGA_COLOURS];

	for (int colour = 0; colour < VGA_COLOURS; colour++)
		digits[colour] = digit_of((uint8_t)colour, is_nyancat);
	memcpy(text, heading(is_nyancat), HEADING_SIZE);
	for (int i = 0; i < VGA_PIXELS; i++)
		text[HEADING_SIZE + i] = digits[colours[i] % VGA_COLOURS];
}

int screenshot_decode(const char *text, uint8_t colours[VGA_PIXELS], bool *is_nyancat,
		      struct problem *problem)
{
	uint8_t colour_of[UCHAR_MAX + 1] = {0};

	*is_nyancat = strncmp(text, heading(true), HEADING_SIZE) == 0;
	if (strncmp(text, heading(*is_nyancat), HEADING_SIZE) != 0 ||
	    strspn(text + HEADING_SIZE, base64) != VGA_PIXELS || text[SCREENSHOT_TEXT_SIZE] != '\0')
		return problem_set(problem, -EPROTO, "the daemon's reply is not a whole frame");
	for (int colour = 0; colour < VGA_COLOURS; colour++)
		colour_of[(unsigned char)digit_of((uint8_t)colour, *is_nyancat)] = (uint8_t)colour;
	for (int i = 0; i < VGA_PIXELS; i++)
		colours[i] = colour_of[(unsigned char)text[HEADING_SIZE + i]];
	return 0;
}
