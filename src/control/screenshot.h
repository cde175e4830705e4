/*
 * A picture as the text of one reply: the order of the colour pins, `bbggrr` or `rrggbb`; its size
 * as WxH, unless it is the chip's own frame; and a base64 digit for each pixel, row by row.
 */
#pragma once

#include "chips/pixels.h"
#include "control/command.h"

enum {
	SCREENSHOT_TEXT_SIZE = sizeof("bbggrr ") - 1 + VGA_PIXELS, /* for SCREENSHOT_FRAME */
	SCREENSHOT_TEXT_MAX = sizeof("bbggrr 8192x8192 ") + SURFACE_SIDE_MAX * SURFACE_SIDE_MAX,
};

struct screenshot {
	uint8_t *colours; /* BBGGRR, with no gap between rows */
	int width, height;
	enum colour_order order;
};

size_t screenshot_text_size(const struct screenshot *shot, enum screenshot_kind kind);

/* Writes screenshot_text_size() bytes, and no terminator. */
void screenshot_encode(const struct screenshot *shot, enum screenshot_kind kind, char *text);

/* Returns 0, -EPROTO or -ENOMEM. On success, free `shot->colours`. */
int screenshot_decode(const char *text, struct screenshot *shot, struct problem *problem);
