/*
 * A frame as the text of one reply: the order of the chip's colour pins, `bbggrr` or `rrggbb`, a
 * space, and a base64 digit for each pixel in that order, row by row.
 */
#pragma once

#include <stdbool.h>

#include "base/problem.h"
#include "chips/vga.h"

enum {
	SCREENSHOT_TEXT_SIZE = sizeof("bbggrr ") - 1 + VGA_PIXELS
};

/* `colours` are BBGGRR. The text gets no terminator. */
void screenshot_encode(const uint8_t colours[VGA_PIXELS], enum colour_order order,
		       char text[SCREENSHOT_TEXT_SIZE]);

/* Returns 0 or -EPROTO. */
int screenshot_decode(const char *text, uint8_t colours[VGA_PIXELS], enum colour_order *order,
		      struct problem *problem);
