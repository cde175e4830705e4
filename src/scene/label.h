/* One line of words that goes with a picture, and not on the placard. */
#pragma once

#include "video/views/text.h"

struct label {
	struct rect area; /* in the layout */
	const char *text; /* borrowed */
	uint8_t colour;
	bool is_heading; /* bold, with space around it */
	enum text_align align;
};

/* Sizes the drawing, and sets the text in the largest type that fits. False if none does. */
bool label_draw(const struct label *label, struct font *font, struct drawing *drawing);
