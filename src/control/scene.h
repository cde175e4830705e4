/* What can be on show, by name, and which chip draws it. */
#pragma once

#include "base/problem.h"
#include "chips/raybox/raybox.h"

enum scene_kind {
	SCENE_RAYBOX,
	SCENE_SILICON,
	SCENE_COMPARE,
	SCENE_NYANCAT,
	SCENE_ANIMATION, /* imported art on the nyancat chip */
};

enum {
	SCENE_NAME_SIZE = 64
};

struct scene {
	enum scene_kind kind;
	char name[SCENE_NAME_SIZE]; /* a built-in name in lower case, or the animation's as typed */
};

/*
 * A name that is not built in is an animation's if it has only letters, digits, '-' and '_', so it
 * can never be a path. Whether that animation exists is not checked. Returns 0 or -EINVAL.
 */
int scene_parse(const char *name, struct scene *scene, struct problem *problem);

/* Adds the built-in scenes to animation_load()'s -ENOENT, as the name may be a slip for one. */
int scene_explain_unknown(struct problem *problem);

bool scene_shows_maze(const struct scene *scene);
const struct vga_timing *scene_timing(const struct scene *scene);

/* For compare, that of its left half. */
enum raybox_variant scene_variant(const struct scene *scene);
