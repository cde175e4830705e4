#include "control/scene.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "chips/nyancat/nyancat.h"

static const char *const built_in[] = {
	[SCENE_RAYBOX] = "raybox",
	[SCENE_SILICON] = "silicon",
	[SCENE_COMPARE] = "compare",
	[SCENE_NYANCAT] = "nyancat",
};

static bool is_animation_name(const char *name)
{
	size_t length =
		strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_");

	return length > 0 && length < SCENE_NAME_SIZE && name[length] == '\0';
}

int scene_parse(const char *name, struct scene *scene, struct problem *problem)
{
	int found = text_find_name(name, built_in, COUNT_OF(built_in));

	if (found < 0 && !is_animation_name(name))
		return problem_set(
			problem, -EINVAL,
			"a scene is raybox, silicon, compare, nyancat, or an animation's "
			"name of up to %d letters, digits, '-' and '_', not '%.70s'",
			SCENE_NAME_SIZE - 1, name);
	memset(scene, 0, sizeof(*scene));
	scene->kind = found < 0 ? SCENE_ANIMATION : (enum scene_kind)found;
	snprintf(scene->name, sizeof(scene->name), "%s", found < 0 ? name : built_in[found]);
	return 0;
}

int scene_explain_unknown(struct problem *problem)
{
	return problem_set(problem, -ENOENT,
			   "the scenes are raybox, silicon, compare and nyancat, and %s",
			   problem->text);
}

bool scene_shows_maze(const struct scene *scene)
{
	return scene->kind != SCENE_NYANCAT && scene->kind != SCENE_ANIMATION;
}

const struct vga_timing *scene_timing(const struct scene *scene)
{
	return scene_shows_maze(scene) ? &raybox_timing : &nyancat_timing;
}

enum raybox_variant scene_variant(const struct scene *scene)
{
	return scene->kind == SCENE_SILICON ? RAYBOX_SILICON : RAYBOX_DESIGN;
}
