#include "video/views/text.h"

#include <string.h>

#include "base/text.h"

int text_capitals(int size)
{
	return (size * 73 + 50) / 100;
}

static uint8_t blend(uint8_t under, uint8_t over, int coverage)
{
	int mixed = 0;

	for (int shift = 0; shift < 6; shift += 2)
		mixed |= ((under >> shift & 3) * (3 - coverage) + (over >> shift & 3) * coverage +
			  1) / 3
			 << shift;
	return (uint8_t)mixed;
}

static void draw_glyph(struct drawing *drawing, struct point pen, const struct glyph *glyph,
		       uint8_t colour)
{
	struct rect box = {pen.x + glyph->box.x, pen.y + glyph->box.y, glyph->box.width,
			   glyph->box.height};
	struct rect part = rect_intersection(box, drawing->clip);

	for (int y = part.y; y < part.y + part.height; y++) {
		const uint8_t *coverage =
			&glyph->coverage[(y - box.y) * box.width + part.x - box.x];
		uint8_t *to = drawing_pixel(drawing, part.x, y);

		for (int x = 0; x < part.width; x++)
			if (coverage[x])
				to[x] = coverage[x] == 3 ? colour
							 : blend(to[x], colour, coverage[x]);
	}
}

/* Goes along `text` to `end`, drawing it unless `drawing` is NULL. Returns the pen's last x. */
static int run(struct drawing *drawing, struct point pen, struct text_style style, const char *text,
	       const char *end)
{
	for (unsigned before = 0; text < end;) {
		const struct glyph *glyph = font_glyph(style.typeface, text_next_letter(&text));

		pen.x += font_kerning(style.typeface, before, glyph->index);
		if (drawing)
			draw_glyph(drawing, pen, glyph, style.colour);
		pen.x += glyph->advance;
		before = glyph->index;
	}
	return pen.x;
}

int text_width(struct typeface typeface, const char *text)
{
	return run(NULL, (struct point){0}, (struct text_style){.typeface = typeface}, text,
		   text + strlen(text));
}

void text_draw(struct drawing *drawing, int x, int y, struct text_style style, const char *text)
{
	if (style.align != TEXT_LEFT)
		x -= text_width(style.typeface, text) / (style.align == TEXT_CENTRE ? 2 : 1);
	run(drawing, (struct point){x, y + text_capitals(style.typeface.size)}, style, text,
	    text + strlen(text));
}

/* Chinese and Japanese have no spaces, and may break after any letter. */
static bool may_break_after(uint32_t letter)
{
	return letter == '-' || (letter >= 0x3000 && letter < 0xa000);
}

/* Where the first line of `text` ends. It has one letter at least. */
static const char *line_end(struct text_column *column, struct typeface typeface, const char *text)
{
	const char *at = text, *last_break = NULL;
	unsigned before = 0;

	for (int x = 0; *at;) {
		const char *start = at;
		uint32_t letter = text_next_letter(&at);
		const struct glyph *glyph = font_glyph(typeface, letter);

		x += font_kerning(typeface, before, glyph->index) + glyph->advance;
		before = glyph->index;
		if (letter == ' ')
			last_break = start;
		if (x > column->rect.width && start > text) {
			column->split_word |= !last_break;
			return last_break ? last_break : start;
		}
		if (may_break_after(letter))
			last_break = at;
	}
	return at;
}

void text_add_paragraph(struct text_column *column, struct text_style style, const char *text)
{
	int size = style.typeface.size;

	for (text += strspn(text, " "); *text; text += strspn(text, " ")) {
		const char *end = line_end(column, style.typeface, text);
		struct point pen = {column->rect.x, column->rect.y + column->rect.height + size};

		if (column->drawing)
			run(column->drawing, pen, style, text, end);
		text = end;
		/* Headings look best with their lines a little closer. */
		column->rect.height += (size * (style.typeface.bold && *text ? 12 : 13) + 5) / 10;
	}
}
