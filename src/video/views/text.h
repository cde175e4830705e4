/* Lines and paragraphs of UTF-8 on a drawing. */
#pragma once

#include "video/views/draw.h"
#include "video/views/font.h"

enum text_align {
	TEXT_LEFT,
	TEXT_CENTRE,
	TEXT_RIGHT,
};

struct text_style {
	struct typeface typeface;
	uint8_t colour;
	enum text_align align;
};

int text_width(struct typeface typeface, const char *text);

/* How tall the capitals are. */
int text_capitals(int size);

/* One line, with the tops of its capitals at `y`. */
void text_draw(struct drawing *drawing, int x, int y, struct text_style style, const char *text);

/* Paragraphs, one under another. Set the first two, and the column's height grows as they come. */
struct text_column {
	struct drawing *drawing; /* NULL only measures */
	struct rect rect;
	bool split_word; /* one was wider than the column */
};

/* Breaks lines at spaces and after hyphens, and aligns them left. */
void text_add_paragraph(struct text_column *column, struct text_style style, const char *text);
