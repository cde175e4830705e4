#include "display/terminal/cells.h"

#include <stdlib.h>
#include <string.h>

#include "base/util.h"

#define UPPER_HALF "\xe2\x96\x80"
#define LOWER_HALF "\xe2\x96\x84"

struct cells *cells_new(int columns, int rows, bool true_colour)
{
	columns = int_clamp(columns, 1, CELLS_COLUMNS_MAX);
	rows = int_clamp(rows, 1, CELLS_ROWS_MAX);

	struct cells *cells = malloc(sizeof(*cells));
	size_t count = (size_t)columns * (size_t)rows;

	if (!cells)
		return NULL;
	*cells = (struct cells){
		.wanted = {calloc(count, 2), (size_t)columns, columns, rows * 2, PIXEL_COLOUR},
		.letters = calloc(count, sizeof(struct cell)),
		.shown = malloc(count * sizeof(struct cell)),
		.columns = columns,
		.rows = rows,
		.true_colour = true_colour,
		.cursor = -1,
		.foreground = -1,
		.background = -1,
	};
	if (!cells->wanted.pixels || !cells->letters || !cells->shown) {
		cells_free(cells);
		return NULL;
	}
	/* Not every terminal clears to the colour that is set, so even black cells are sent. */
	memset(cells->shown, 0xff, count * sizeof(struct cell));
	return cells;
}

void cells_free(struct cells *cells)
{
	if (!cells)
		return;
	free(cells->wanted.pixels);
	free(cells->letters);
	free(cells->shown);
	free(cells);
}

void cells_touch(struct cells *cells)
{
	if (!cells->unchecked)
		cells->next = 0;
	cells->unchecked = cells->columns * cells->rows;
}

static char *put_number(char *text, int number, char after)
{
	int scale = 1;

	while (scale * 10 <= number)
		scale *= 10;
	for (; scale; scale /= 10)
		*text++ = (char)('0' + number / scale % 10);
	*text++ = after;
	return text;
}

/* The 256-colour cube's levels 0, 95, 175 and 255 are the nearest to the chip's. */
static char *put_colour(const struct cells *cells, char *text, const char *layer, int colour)
{
	static const int cube[] = {0, 1, 3, 5};
	int red = colour & 3, green = colour >> 2 & 3, blue = colour >> 4 & 3;

	text = stpcpy(stpcpy(text, layer), cells->true_colour ? "2;" : "5;");
	if (!cells->true_colour)
		return put_number(text, 16 + 36 * cube[red] + 6 * cube[green] + cube[blue], ';');
	return put_number(put_number(put_number(text, red * 85, ';'), green * 85, ';'), blue * 85,
			  ';');
}

static char *put_colours(struct cells *cells, char *text, int foreground, int background)
{
	if (foreground == cells->foreground && background == cells->background)
		return text;
	text = stpcpy(text, "\033[");
	if (foreground != cells->foreground)
		text = put_colour(cells, text, "38;", foreground);
	if (background != cells->background)
		text = put_colour(cells, text, "48;", background);
	text[-1] = 'm';
	cells->foreground = foreground;
	cells->background = background;
	return text;
}

static char *put_move(struct cells *cells, char *text, int row, int column)
{
	int cell = row * cells->columns + column, gap = cell - cells->cursor;
	bool same_row = cells->cursor >= 0 && gap >= 0 && gap <= column;

	cells->cursor = column + 1 < cells->columns ? cell + 1 : -1;
	if (same_row)
		return gap ? put_number(stpcpy(text, "\033["), gap, 'C') : text;
	return put_number(put_number(stpcpy(text, "\033["), row + 1, ';'), column + 1, 'H');
}

/* Of the two half blocks, takes the one that needs fewer colours changed. */
static char *put_cell(struct cells *cells, char *text, struct cell cell)
{
	int upper = cell.upper, lower = cell.lower;

	if (cell.letter[0])
		return mempcpy(put_colours(cells, text, upper, lower), cell.letter,
			       strnlen(cell.letter, sizeof(cell.letter)));
	if (upper == lower)
		return stpcpy(put_colours(cells, text, cells->foreground, upper), " ");
	if (upper == cells->background || lower == cells->foreground)
		return stpcpy(put_colours(cells, text, lower, upper), LOWER_HALF);
	return stpcpy(put_colours(cells, text, upper, lower), UPPER_HALF);
}

/* Goes on to the end of the row, or until `text` passes `limit`. */
static char *put_row(struct cells *cells, char *text, const char *limit)
{
	int row = cells->next / cells->columns, first = cells->next % cells->columns,
	    column = first;
	int end = int_min(cells->columns, first + cells->unchecked);
	const uint8_t *upper = (uint8_t *)cells->wanted.pixels + 2 * row * cells->columns;
	const uint8_t *lower = upper + cells->columns;
	const struct cell *letters = cells->letters + row * cells->columns;
	struct cell *shown = cells->shown + row * cells->columns;

	for (; column < end && text <= limit; column++) {
		struct cell cell = letters[column].letter[0]
					   ? letters[column]
					   : (struct cell){.upper = upper[column], lower[column]};

		if (memcmp(&cell, &shown[column], sizeof(cell)) != 0) {
			shown[column] = cell;
			text = put_move(cells, text, row, column);
			text = put_cell(cells, text, cell);
		}
	}
	cells->unchecked -= column - first;
	cells->next = (cells->next + column - first) % (cells->columns * cells->rows);
	return text;
}

size_t cells_encode(struct cells *cells, char *text, size_t room)
{
	const char *limit = text + room - CELLS_ROOM_MIN;
	char *end = text;

	/* The alternate screen, no cursor, no wrapping, and nothing left of an earlier size. */
	if (!cells->cleared)
		end = stpcpy(end, "\030\033[?1049h\033[?25l\033[?7l\033[0m\033[2J");
	cells->cleared = true;
	while (cells->unchecked && end <= limit)
		end = put_row(cells, end, limit);
	return (size_t)(end - text);
}
