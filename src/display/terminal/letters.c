#include "display/terminal/letters.h"

#include <string.h>

#include "base/text.h"

/* Where the next letter goes, in cells. */
struct cursor {
	struct cells *cells;
	struct rect area;
	int column, row;
};

/* Past Latin, Greek, Cyrillic and punctuation, a letter may take two cells or none. */
static bool takes_one_cell(uint32_t letter)
{
	return letter < 0x300 || (letter >= 0x370 && letter < 0x483) ||
	       (letter >= 0x48a && letter < 0x530) || (letter >= 0x1e00 && letter < 0x200b) ||
	       (letter >= 0x2010 && letter < 0x2028) || letter == 0x20ac;
}

static int count_letters(const char *text, const char *stops)
{
	int count = 0;

	for (const char *end = text + strcspn(text, stops); text < end; count++)
		text_next_letter(&text);
	return count;
}

static void new_line(struct cursor *cursor)
{
	cursor->column = 0;
	cursor->row++;
}

static void put_letter(struct cursor *cursor, const struct layout_text *paragraph,
		       const char **text)
{
	const char *start = *text;
	struct cell cell = {"?", paragraph->colour, paragraph->background};

	if (takes_one_cell(text_next_letter(text)))
		memcpy(cell.letter, start, (size_t)(*text - start));
	if (cursor->column == cursor->area.width)
		new_line(cursor);
	if (cursor->row < cursor->area.height)
		cursor->cells->letters[(cursor->area.y + cursor->row) * cursor->cells->columns +
				       cursor->area.x + cursor->column] = cell;
	cursor->column++;
}

static bool has_room(const struct cursor *cursor, int letters)
{
	return cursor->column + letters <= cursor->area.width;
}

static void put_paragraph(struct cursor *cursor, const struct layout_text *paragraph)
{
	for (const char *text = paragraph->text; *text;) {
		if (*text == ' ' && !has_room(cursor, 1 + count_letters(text + 1, " "))) {
			new_line(cursor);
			text++;
		} else {
			put_letter(cursor, paragraph, &text);
		}
	}
}

/* The whole cells within a paragraph's area. */
static struct rect cells_of(const struct cells *cells, const struct layout *layout,
			    struct rect area, int quarter_turns)
{
	struct rect pixels = layout_place(layout, (struct transform){.area = area}, quarter_turns,
					  cells->wanted.width, cells->wanted.height)
				     .area;

	return rect_intersection(
		(struct rect){pixels.x, (pixels.y + 1) / 2, pixels.width, pixels.height / 2},
		(struct rect){0, 0, cells->columns, cells->rows});
}

void letters_set(struct cells *cells, const struct layout *layout, int quarter_turns)
{
	struct cursor cursor = {.cells = cells};

	memset(cells->letters, 0, sizeof(*cells->letters) * (size_t)(cells->columns * cells->rows));
	for (int i = 0; layout && i < layout->paragraph_count; i++) {
		const struct layout_text *paragraph = &layout->paragraphs[i];
		struct rect area = cells_of(cells, layout, paragraph->area, quarter_turns);

		if (memcmp(&area, &cursor.area, sizeof(area)) != 0)
			cursor = (struct cursor){cells, area, 0, 0};
		else if (paragraph->runs_on &&
			 has_room(&cursor, 1 + count_letters(paragraph->text, "")))
			cursor.column++;
		else
			new_line(&cursor);
		if (!rect_is_empty(area))
			put_paragraph(&cursor, paragraph);
	}
}
