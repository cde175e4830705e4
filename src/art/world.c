#include "art/world.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "art/animation.h"
#include "art/hex.h"
#include "base/text.h"
#include "chips/vga.h"
#include "world/pose.h"

#define START_KEY "beamd-start"

enum {
	LAST = RAYBOX_MAP_SIZE - 1,
	MAP_CELLS = RAYBOX_MAP_SIZE * RAYBOX_MAP_SIZE,
	FIRST_TEXEL = 2 * RAYBOX_TEXELS * RAYBOX_TEXELS, /* the file leaves out wall type 0 */
	TEXELS = 2 * WORLD_WALL_TYPES * RAYBOX_TEXELS * RAYBOX_TEXELS,
};

struct world *world_new(void)
{
	struct world *world = aligned_alloc(_Alignof(struct world), sizeof(*world));

	if (world) {
		*world = (struct world){.rom = raybox_stock_rom};
		memset(world->rom.map, 0, sizeof(world->rom.map));
	}
	return world;
}

void world_free(struct world *world)
{
	free(world);
}

void world_set_wall(struct world *world, int x, int y, int wall)
{
	world->rom.map[y] |= (uint32_t)wall << 2 * (LAST - x);
}

int world_count_cells(const struct world *world, int wall)
{
	int count = 0;

	for (int i = 0; i < MAP_CELLS; i++)
		count += raybox_map_cell(&world->rom, i % RAYBOX_MAP_SIZE, i / RAYBOX_MAP_SIZE) ==
			 wall;
	return count;
}

struct raybox_pov world_place_to_pov(struct world_place place)
{
	return raybox_pov_look(place.x + 0.5, place.y + 0.5, place.degrees * M_PI / 180, 1);
}

struct world_place world_start_place(const struct world *world)
{
	struct pose start = pose_from_pov(&world->start);

	return (struct world_place){(int)start.x, (int)start.y,
				    (int)lround(start.heading * 180 / M_PI + 360) % 360};
}

struct maze_hit world_look(const struct world *world, struct world_place place)
{
	struct maze_ray ray = maze_ray(place.degrees * M_PI / 180);

	return maze_cast(world->rom.map, (float)place.x + 0.5F, (float)place.y + 0.5F, &ray,
			 RAYBOX_MAP_SIZE);
}

void world_start_in(struct world *world, const struct maze_part *cells)
{
	int best = -1;

	for (int i = 0; i < 4 * MAP_CELLS; i++) {
		int x = i / 4 % RAYBOX_MAP_SIZE, y = i / 4 / RAYBOX_MAP_SIZE;
		struct world_place place = {x, y, i % 4 * 90};
		/* Of equal views, take one with room on all sides. */
		int score = 5 * (int)world_look(world, place).distance +
			    maze_part_has(cells, x - 1, y) + maze_part_has(cells, x + 1, y) +
			    maze_part_has(cells, x, y - 1) + maze_part_has(cells, x, y + 1);

		if (maze_part_has(cells, x, y) && score > best) {
			best = score;
			world->start = world_place_to_pov(place);
		}
	}
}

static int read_comment(struct hex_memory *memory, struct scanner *scanner)
{
	struct world *world = memory->user;
	const char *text = hex_comment_value(scanner, START_KEY);
	char words[SCANNER_TEXT_MAX], *rest = words;
	long long numbers[3];

	if (!text)
		return 0;
	snprintf(words, sizeof(words), "%s", text);
	for (int i = 0; i < 3; i++) {
		const char *word = i < 2 ? strtok_r(rest, " \t", &rest) : text_trim(rest);

		if (!word || !text_to_integer(word, 0, i < 2 ? LAST : 359, &numbers[i]))
			return scanner_refuse(
				scanner,
				START_KEY " must be X and Y (0 to 15) and degrees, not '%s'", text);
	}
	world->start = world_place_to_pov(
		(struct world_place){(int)numbers[0], (int)numbers[1], (int)numbers[2]});
	return 0;
}

static int read_memory(struct hex_memory *memory, struct scanner *scanner)
{
	int result = hex_read(memory, scanner);

	if (result == 0 && memory->count < memory->capacity && !memory->has_addresses)
		return scanner_refuse(scanner, "the file ends after %d of its %s", memory->count,
				      memory->contents);
	return result;
}

/* With no start in the file, that is still at 0, 0, which is a wall. */
static void settle_start(struct world *world, const struct maze_part *largest)
{
	const struct raybox_pov *reset = &raybox_reset_registers.pov;
	struct world_place start = world_start_place(world);

	if (!raybox_map_cell(&world->rom, start.x, start.y))
		return;
	if (maze_part_has(largest, reset->player_x / RAYBOX_POV_ONE,
			  reset->player_y / RAYBOX_POV_ONE))
		world->start = *reset;
	else
		world_start_in(world, largest);
}

static int read_map(struct scanner *scanner, void *contents)
{
	struct world *world = contents;
	uint8_t cells[MAP_CELLS] = {0};
	struct hex_memory memory = {
		.words = cells,
		.capacity = MAP_CELLS,
		.highest = WORLD_WALL_TYPES,
		.word_name = "a cell",
		.contents = "256 cells",
		.on_comment = read_comment,
		.user = world,
	};

	if (read_memory(&memory, scanner) < 0)
		return -EINVAL;
	for (int y = 0; y <= LAST; y++)
		for (int x = 0; x <= LAST; x++) {
			int wall = cells[y * RAYBOX_MAP_SIZE + x];

			/* The map repeats, so a ray that leaves it might never meet a wall. */
			if (!wall && (x % LAST == 0 || y % LAST == 0))
				return problem_set(scanner->problem, -EINVAL,
						   "%s: the edge is open at x = %d, y = %d; make "
						   "that cell a wall",
						   scanner->path, x, y);
			world_set_wall(world, x, y, wall);
		}

	struct maze_part largest = maze_largest_part(&world->rom);
	if (largest.size == 0)
		return problem_set(scanner->problem, -EINVAL, "%s: the map has no floor",
				   scanner->path);
	settle_start(world, &largest);
	return 0;
}

static int read_textures(struct scanner *scanner, void *contents)
{
	struct world *world = contents;
	struct hex_memory memory = {
		.words = (uint8_t *)&world->rom.textures + FIRST_TEXEL,
		.capacity = TEXELS,
		.highest = VGA_COLOURS - 1,
		.word_name = "a colour",
		.contents = "24576 texels",
	};

	memset(memory.words, 0, TEXELS);
	return read_memory(&memory, scanner);
}

/* The comments come last, so that a cell's line is its address. */
static void write_map(FILE *stream, const void *contents)
{
	const struct world *world = contents;
	struct world_place start = world_start_place(world);
	uint8_t cells[MAP_CELLS];

	for (int i = 0; i < MAP_CELLS; i++)
		cells[i] = (uint8_t)raybox_map_cell(&world->rom, i % RAYBOX_MAP_SIZE,
						    i / RAYBOX_MAP_SIZE);
	hex_write(stream, cells, MAP_CELLS, WORLD_WALL_TYPES);
	fprintf(stream, HEX_FORMAT_COMMENT "// " START_KEY ": %d %d %d\n", start.x, start.y,
		start.degrees);
}

static void write_textures(FILE *stream, const void *contents)
{
	const struct world *world = contents;

	hex_write(stream, (const uint8_t *)&world->rom.textures + FIRST_TEXEL, TEXELS,
		  VGA_COLOURS - 1);
}

const struct pair_file world_files[2] = {
	{WORLD_MAP_FILE, read_map, write_map},
	{WORLD_TEXTURES_FILE, read_textures, write_textures},
};

int world_load(const char *folder, const char *name, struct world **result, struct problem *problem)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/%s", folder, name);
	if (!file_pair_exists(world_files, path))
		return problem_set(problem, -ENOENT, "there is no world in %s", path);
	if (file_pair_exists(animation_files, path))
		return problem_set(problem, -EINVAL,
				   "%s holds both a world and an animation; move one out", path);

	struct world *world = world_new();
	int error = world ? file_pair_read(world_files, path, world, problem)
			  : problem_set(problem, -ENOMEM, "out of memory");

	if (error == 0)
		*result = world;
	else
		world_free(world);
	return error == -ENOENT ? -EINVAL : error;
}
