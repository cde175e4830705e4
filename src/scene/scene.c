#include "scene/scene.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "art/animation.h"
#include "art/world.h"
#include "chips/nyancat/paint.h"
#include "chips/raybox/raybox.h"

static int load_animation(const char *folder, const char *name, void **rom, struct problem *problem)
{
	struct nyancat_rom *animation = NULL;
	int error = animation_load(folder, name, &animation, problem);

	*rom = animation;
	return error;
}

static void unload_animation(void *rom)
{
	animation_free(rom);
}

static int load_world(const char *folder, const char *name, void **rom, struct problem *problem)
{
	struct world *world = NULL;
	int error = world_load(folder, name, &world, problem);

	*rom = world;
	return error;
}

static void unload_world(void *rom)
{
	world_free(rom);
}

static struct raybox_pov start_of_world(const void *rom)
{
	return ((const struct world *)rom)->start;
}

#define IMITATES "This computer imitates a real microchip"
#define MAZE                                                                                       \
	.panel = &raybox_panel, .steerable = true, .beam_heading = "The maze, on its side",        \
	.beam_caption = IMITATES ", slowed right down. With no memory for a picture, the chip "    \
				 "draws the maze on its side, one dot at a time."
/* It may give up some sky and floor, but none of the chip's lines. */
#define ONE_MAZE MAZE, .least = {VGA_HEIGHT, VGA_HEIGHT}
#define MAZE_CAPTION                                                                               \
	IMITATES ", exactly. The chip needs no memory for a picture: it works out each dot just "  \
		 "as the screen asks for it."

#define CAT                                                                                        \
	.chip = &nyancat_chip, .panel = &nyancat_panel,                                            \
	.whole = {NYANCAT_CELLS * NYANCAT_SCALE, VGA_HEIGHT},                                      \
	.off_centre = NYANCAT_PIPELINE_DELAY,                                                      \
	.caption = IMITATES " design. It needs no memory for a whole picture: it enlarges a "      \
			    "tiny drawing, dot by dot, as the screen asks.",                       \
	.beam_heading = "The picture, dot by dot",                                                 \
	.beam_caption = IMITATES " design, slowed right down. With no memory for a whole "         \
				 "picture, it looks up one dot at a time."

static const struct scene_type types[] = {
	{
		.name = "raybox",
		.chip = &raybox_chip,
		ONE_MAZE,
		.rom = &raybox_stock_rom,
		.title = "A maze on\u00a0a\u00a0chip",
		.caption = MAZE_CAPTION,
	},
	{
		.name = "silicon",
		.chip = &raybox_silicon_chip,
		ONE_MAZE,
		.rom = &raybox_stock_rom,
		.title = "This screen is\u00a0fine",
		.caption = IMITATES " that needs no memory for a picture. The chip left the "
				    "factory with two faults, and really draws these broken walls.",
	},
	{
		.name = "compare",
		.chip = &raybox_chip,
		.twin = &raybox_silicon_chip,
		MAZE,
		.least = {VGA_HEIGHT, 200},
		.rom = &raybox_stock_rom,
		.title = "Design and reality",
		.caption = IMITATES " that needs no memory for a picture. Two tiny mistakes inside "
				    "the finished chip cause all this damage.",
	},
	{.name = "nyancat", CAT, .rom = &nyancat_stock_rom, .title = "A cat on\u00a0a\u00a0chip"},
	{
		.imported = "a world",
		.chip = &raybox_chip,
		ONE_MAZE,
		.load = load_world,
		.unload = unload_world,
		.start = start_of_world,
		.caption = MAZE_CAPTION,
	},
	{.imported = "an animation", CAT, .load = load_animation, .unload = unload_animation},
};

const struct scene_type *scene_find_built_in(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(types); i++)
		if (types[i].name && strcasecmp(name, types[i].name) == 0)
			return &types[i];
	return NULL;
}

const struct scene_type *scene_type_at(size_t index)
{
	return index < COUNT_OF(types) ? &types[index] : NULL;
}

static struct scene built_in(const struct scene_type *type)
{
	struct scene scene = {.type = type, .rom = type->rom};

	snprintf(scene.name.text, sizeof(scene.name.text), "%s", type->name);
	return scene;
}

struct scene scene_default(void)
{
	return built_in(&types[0]);
}

int scene_load(const char *folder, const struct scene_name *name, struct scene *scene,
	       struct problem *problem)
{
	const struct scene_type *type = scene_find_built_in(name->text);
	int error = -ENOENT;
	char path[PATH_MAX];

	if (type) {
		*scene = built_in(type);
		return 0;
	}
	snprintf(path, sizeof(path), "%s/%s", folder, name->text);
	if (access(path, F_OK) < 0 && errno == ENOENT)
		return problem_set(
			problem, error,
			"there is no scene '%s'; a scene is %s that 'beamctl import' wrote into %s",
			name->text, scene_choices(), folder);
	for (type = types; type < types + COUNT_OF(types) && error == -ENOENT; type++) {
		void *rom = NULL;

		if (type->load && (error = type->load(folder, name->text, &rom, problem)) == 0)
			*scene = (struct scene){type, *name, rom, rom};
	}
	return error;
}

int scene_search(const struct scene_folders *folders, const struct scene_name *name,
		 struct scene *scene, struct problem *problem)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/%s", folders->boot, name->text);

	bool is_on_boot = folders->boot[0] && access(path, F_OK) == 0;
	return scene_load(is_on_boot ? folders->boot : folders->main, name, scene, problem);
}

void scene_unload(struct scene *scene)
{
	if (scene->loaded)
		scene->type->unload(scene->loaded);
	*scene = (struct scene){0};
}

const char *scene_choices(void)
{
	static char text[160];
	size_t length = 0;

	for (size_t i = 0; i < COUNT_OF(types) && length < sizeof(text); i++)
		length += (size_t)snprintf(text + length, sizeof(text) - length, "%s%s",
					   i == 0                    ? ""
					   : i + 1 < COUNT_OF(types) ? ", "
								     : " or ",
					   types[i].name ? types[i].name : types[i].imported);
	return text;
}
