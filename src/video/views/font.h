/* A typeface, plain and bold, through FreeType. Each glyph is rasterised once at each size. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/problem.h"
#include "chips/vga.h"

enum {
	FONT_FILE_MIB_MAX = 64,
	FONT_SIZE_MAX = 255,
};

struct font;

struct glyph {
	struct rect box;         /* from the pen, which is on the baseline */
	const uint8_t *coverage; /* of each pixel in the box, 0..3, as there are four levels */
	int advance;
	unsigned index; /* in the font; 0 is its mark for a missing letter */
};

/* One size and weight. A NULL font has no letters, so its text takes no room and draws nothing. */
struct typeface {
	struct font *font;
	int size; /* pixels to the em */
	bool bold;
};

/*
 * Reads a font that then serves as its own bold, or with NULL the packaged pair. Returns 0 or a
 * negative errno.
 */
int font_open(const char *path, struct font **result, struct problem *problem);
void font_free(struct font *font);

/* Whether both weights have a glyph for it. */
bool font_has(struct font *font, uint32_t letter);

/* The result is good until the next call. FreeType allocates only for its largest outline yet. */
const struct glyph *font_glyph(struct typeface typeface, uint32_t letter);

/* Gives back the memory of the glyphs so far, when their sizes are of no more use. */
void font_forget_glyphs(struct font *font);

/* What to add to the advance between two glyphs, by their indices. */
int font_kerning(struct typeface typeface, unsigned left, unsigned right);
