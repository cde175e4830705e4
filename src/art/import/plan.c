#include "art/import/plan.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "base/text_file.h"
#include "world/maze.h"

#define WALLS "#123"
#define FLOORS ".0 "
#define ARROWS "v>^<" /* by heading, in quarter turns */
#define STARTS ARROWS "@sp"

enum {
	SIZE = RAYBOX_MAP_SIZE,
	LAST = SIZE - 1,
	FILLING = 1, /* the type of the walls that we add */
};

struct plan {
	const char *path;
	FILE *notes;
	struct problem *problem;

	const char *rows[SIZE]; /* borrowed, with no white space at their ends */
	int lines[SIZE];        /* their numbers in the file */
	int width, height;
	int indent, spacing; /* the column of the first cell, and from each to the next */
	int left, top;       /* where it goes in the chip's map */
};

/* The nearest x or y that is not on the edge of the chip's map. */
static int inside(int place)
{
	return int_clamp(place, 1, LAST - 1);
}

static int column_of(const struct plan *plan, int x)
{
	return plan->indent + x * plan->spacing;
}

/* In lower case. An editor may have cut the spaces from a row's end. */
static char cell_at(const struct plan *plan, int x, int y)
{
	int column = column_of(plan, x);

	return (char)(column < (int)strlen(plan->rows[y])
			      ? tolower((unsigned char)plan->rows[y][column])
			      : ' ');
}

static int wall_at(const struct plan *plan, int x, int y)
{
	if (x < 0 || x >= plan->width || y < 0 || y >= plan->height)
		return FILLING;

	char cell = cell_at(plan, x, y);
	return cell == '#' ? 1 : strchr(WALLS, cell) ? cell - '0' : 0;
}

static int common_start(const char *a, const char *b, int most)
{
	int length = 0;

	while (length < most && a[length] == b[length])
		length++;
	return length;
}

/* Blank lines are passed over, but for spaces that are as wide as the row above: they are floor. */
static int split_rows(struct plan *plan, char *text)
{
	int count = 0;
	size_t above = SIZE_MAX;
	const char *first = NULL;

	for (int line = 1; text; line++) {
		char *row = strsep(&text, "\n"), *end = row + strlen(row);
		bool is_floor = strspn(row, " ") >= above;

		while (end > row && isspace((unsigned char)end[-1]))
			*--end = '\0';

		int indent = (int)strspn(row, " \t");
		if (*row ? strncmp(row + indent, "//", 2) == 0 : !is_floor || count == SIZE)
			continue;
		if (count == SIZE)
			return problem_set(plan->problem, -EINVAL,
					   "%s:%d: this is row %d, but a map has at most %d",
					   plan->path, line, SIZE + 1, SIZE);
		plan->lines[count] = line;
		plan->rows[count++] = row;
		if (*row) {
			/* A tab has no known width, so indents must match letter for letter. */
			if (!first) {
				first = row;
				plan->indent = indent;
			}
			plan->indent = common_start(row, first, plan->indent);
			plan->height = count;
			above = strlen(row);
		}
	}
	return 0;
}

/* As in "1 0 1" or "1, 0, 1". Read plainly, such a map would have no wall from side to side. */
static bool has_separators(const struct plan *plan, int spacing)
{
	int cells = 0;

	for (int y = 0; y < plan->height; y++)
		for (int at = plan->indent, end = (int)strlen(plan->rows[y]); at < end; at++)
			if ((at - plan->indent) % spacing == 0)
				cells++;
			else if (!strchr(" \t,;", plan->rows[y][at]))
				return false;
	return plan->height > 2 && cells >= 3 * plan->height;
}

/* Checks every cell, and finds the width. */
static int check_cells(struct plan *plan)
{
	for (int y = 0; y < plan->height; y++)
		for (int x = 0; column_of(plan, x) < (int)strlen(plan->rows[y]); x++) {
			const char *cell = plan->rows[y] + column_of(plan, x);
			int bytes = 1;

			while ((cell[bytes] & 0xc0) == 0x80)
				bytes++;
			if (!strchr(WALLS FLOORS STARTS, cell_at(plan, x, y)))
				return problem_set(
					plan->problem, -EINVAL,
					"%s:%d: column %d is '%.*s'; use # or 1 to 3 for a wall, a "
					"dot, 0 or a space for floor, and one of ^ v < > @ for the "
					"start",
					plan->path, plan->lines[y], column_of(plan, x) + 1,
					*cell == '\t' ? 2 : bytes, *cell == '\t' ? "\\t" : cell);
			if (x == SIZE)
				return problem_set(plan->problem, -EINVAL,
						   "%s:%d: column %d is cell %d of this row, but a "
						   "map is at most %d wide",
						   plan->path, plan->lines[y],
						   column_of(plan, x) + 1, SIZE + 1, SIZE);
			plan->width = int_max(plan->width, x + 1);
		}
	return 0;
}

/* A side that is open gets its wall outside the plan, if there is room. */
static void place(struct plan *plan)
{
	for (int y = 0; y < plan->height; y++)
		plan->left |= !wall_at(plan, 0, y) && plan->width < SIZE;
	for (int x = 0; x < plan->width; x++)
		plan->top |= !wall_at(plan, x, 0) && plan->height < SIZE;
}

static void build_walls(const struct plan *plan, struct world *world)
{
	for (int y = 0; y < SIZE; y++)
		for (int x = 0; x < SIZE; x++) {
			int wall = wall_at(plan, x - plan->left, y - plan->top);

			world_set_wall(world, x, y,
				       wall || (x % LAST && y % LAST) ? wall : FILLING);
		}
}

/* Whether something is typed in the cell, or on all four sides of it at any distance. */
static bool is_indoors(const struct plan *plan, int x, int y)
{
	bool left = false, right = false, above = false, below = false;

	for (int i = 0; i < SIZE; i++) {
		bool in_row = cell_at(plan, i, y) != ' ';
		bool in_column = i < plan->height && cell_at(plan, x, i) != ' ';

		left |= in_row && i <= x;
		right |= in_row && i >= x;
		above |= in_column && i <= y;
		below |= in_column && i >= y;
	}
	return left && right && above && below;
}

static bool is_outdoors(const struct plan *plan, const struct maze_part *part)
{
	for (int y = 0; y < plan->height; y++)
		for (int x = 0; x < plan->width; x++)
			if (maze_part_has(part, plan->left + x, plan->top + y) &&
			    is_indoors(plan, x, y))
				return false;
	return true;
}

/* The tour keeps to the largest floor, which could be the blank around an L-shaped building. */
static void fill_outdoors(const struct plan *plan, struct world *world)
{
	for (int cell = 0; cell < SIZE * SIZE; cell++) {
		struct maze_part part = maze_part(&world->rom, cell % SIZE, cell / SIZE);

		if (part.size == world_count_cells(world, 0) || !is_outdoors(plan, &part))
			continue;
		for (int i = 0; i < SIZE * SIZE; i++)
			if (maze_part_has(&part, i % SIZE, i / SIZE))
				world_set_wall(world, i % SIZE, i / SIZE, FILLING);
	}
}

/* A blank on the edge is no opening, unless there is floor behind it. */
static void note_walls(const struct plan *plan, const struct world *world)
{
	int closed = 0;

	for (int y = 0; y < plan->height; y++)
		for (int x = 0; x < plan->width; x++) {
			int map_x = plan->left + x, map_y = plan->top + y;
			bool is_outside =
				cell_at(plan, x, y) == ' ' &&
				raybox_map_cell(&world->rom, inside(map_x), inside(map_y));

			if ((map_x % LAST && map_y % LAST) || wall_at(plan, x, y) || is_outside)
				continue;
			if (closed++ == 0)
				fprintf(plan->notes,
					"Closed the edge, which was open at line %d, column %d",
					plan->lines[y], column_of(plan, x) + 1);
		}
	if (closed > 1)
		fprintf(plan->notes, " and in %d more cell%s", closed - 1, closed == 2 ? "" : "s");
	if (closed > 0)
		fputs(".\n", plan->notes);
	if (plan->width < SIZE || plan->height < SIZE)
		fprintf(plan->notes, "Walled it in, with its top left cell at x = %d, y = %d.\n",
			plan->left, plan->top);
}

/* Returns 1 if the plan marks a start that is on floor, 0 if not, or -EINVAL. */
static int read_start(const struct plan *plan, struct world *world)
{
	int found = 0, first_line = 0;

	for (int y = 0; y < plan->height; y++)
		for (int x = 0; x < plan->width; x++) {
			const char *starts = STARTS, *mark = strchr(starts, cell_at(plan, x, y));

			if (!mark)
				continue;
			if (first_line)
				return problem_set(
					plan->problem, -EINVAL,
					"%s:%d: column %d is a second start; line %d has the first",
					plan->path, plan->lines[y], column_of(plan, x) + 1,
					first_line);
			first_line = plan->lines[y];

			/* One in a door of the edge, which is now closed, steps inside. */
			struct world_place start = {inside(plan->left + x), inside(plan->top + y),
						    (int)(mark - starts) * 90};
			struct maze_part cell = {0};
			cell.rows[start.y] = (uint16_t)(1 << start.x);
			world->start = world_place_to_pov(start);
			if (start.degrees >= 360)
				world_start_in(world, &cell);
			found = !raybox_map_cell(&world->rom, start.x, start.y);
		}
	return found;
}

static void note_start(const struct plan *plan, const struct world *world)
{
	struct world_place start = world_start_place(world);
	int shut_off = world_count_cells(world, 0) - maze_part(&world->rom, start.x, start.y).size;

	fprintf(plan->notes, "The start is at line %d, column %d.\n",
		plan->lines[start.y - plan->top], column_of(plan, start.x - plan->left) + 1);
	if (shut_off > 0)
		fprintf(plan->notes, "%d cell%s of floor can't be reached from there.\n", shut_off,
			shut_off == 1 ? "" : "s");
}

static int parse(struct plan *plan, char *text, struct world *world)
{
	text_replace_no_break_spaces(text);
	if (split_rows(plan, text) < 0)
		return -EINVAL;
	if (plan->height == 0)
		return problem_set(plan->problem, -EINVAL, "%s: there is no map in it", plan->path);
	plan->spacing = has_separators(plan, 2) ? 2 : has_separators(plan, 3) ? 3 : 1;
	if (check_cells(plan) < 0)
		return -EINVAL;
	fprintf(plan->notes, "Read a map of %dx%d%s.\n", plan->width, plan->height,
		plan->spacing > 1 ? ", with a separator after each cell" : "");
	place(plan);
	build_walls(plan, world);
	fill_outdoors(plan, world);
	note_walls(plan, world);

	struct maze_part part = maze_largest_part(&world->rom);
	if (part.size == 0)
		return problem_set(
			plan->problem, -EINVAL,
			"%s: lines %d to %d have no floor inside the edge; a dot makes some",
			plan->path, plan->lines[0], plan->lines[plan->height - 1]);

	int result = read_start(plan, world);
	if (result < 0)
		return result;
	if (result == 0)
		world_start_in(world, &part);
	note_start(plan, world);
	return 0;
}

int plan_read(const char *path, struct world *world, FILE *notes, struct problem *problem)
{
	struct plan plan = {.path = path, .notes = notes, .problem = problem};
	char *text = NULL;
	int result = text_file_read(path, PLAN_MIB_MAX, &text, problem);

	if (result == 0)
		result = parse(&plan, text, world);
	free(text);
	return result;
}
