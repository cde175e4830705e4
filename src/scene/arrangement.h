/* Shares a screen between a scene's upright pictures and the placard. It is only geometry. */
#pragma once

#include "chips/vga.h"

/* What is to be shown. Sizes are those of one upright picture. */
struct subject {
	struct point whole;
	struct point least; /* it may be cropped to this, about its middle */
	bool is_pair;       /* two pictures, each under a label */
	bool has_text;      /* which is crisp only at whole multiples of its size */
};

/* From the worst to the best. */
enum fit {
	FIT_SHRUNK,
	FIT_CROPPED, /* pixel for pixel */
	FIT_WHOLE,
};

enum placard_kind {
	PLACARD_NONE,
	PLACARD_PIXELS,
	PLACARD_TEXT, /* in a terminal's own letters */
};

struct arrangement {
	enum fit fit;
	struct point crop; /* how much of each picture shows */
	struct rect pictures[2], labels[2];
	struct rect placard; /* empty on a screen that is too small for words */
};

struct arrangement arrange(const struct subject *subject, int width, int height,
			   enum placard_kind kind);
