/* What can be on show. Each kind of scene is described once, in the table in scene.c. */
#pragma once

#include "control/values.h"
#include "video/views/probe.h"

struct scene_type {
	const char *name;     /* of a built-in scene */
	const char *imported; /* or else what such a scene is, as in "an animation" */
	const struct chip *chip;
	const struct chip *twin; /* may be NULL; it is shown beside `chip`, in the same state */
	const struct beam_panel *panel; /* may be NULL */
	bool steerable; /* `chip` is the ray caster that commands and the tour steer */

	/* For the exhibit, which can do without any of these. The title is then its name. */
	const char *title, *caption, *beam_heading, *beam_caption;
	/* The middle of its upright picture that is worth showing, and the least that will do. */
	struct point whole, least;
	int off_centre; /* pixels by which that middle lies to the right, in the chip's frame */

	/* A built-in scene has its ROM. An imported one reads it, or gives -ENOENT. */
	const void *rom;
	int (*load)(const char *folder, const char *name, void **rom, struct problem *problem);
	void (*unload)(void *rom);
	/* May be NULL. Where to start in a maze that the view after a reset may not suit. */
	struct raybox_pov (*start)(const void *rom);
};

struct scene {
	const struct scene_type *type;
	struct scene_name name;
	const void *rom;
	void *loaded; /* the same, if it came from files */
};

/* The built-in scene of this name, in any letter case, or NULL. */
const struct scene_type *scene_find_built_in(const char *name);

/* The table's rows from 0 on, and then NULL. */
const struct scene_type *scene_type_at(size_t index);

/* The first scene in the table, which is the one to show when no other can be. */
struct scene scene_default(void);

/*
 * Finds a built-in scene, or reads an imported one from `folder`. On success, end with
 * scene_unload(). Returns 0, -ENOENT if there is no such scene, or another negative errno.
 */
int scene_load(const char *folder, const struct scene_name *name, struct scene *scene,
	       struct problem *problem);

/* Where the daemon looks for imported scenes. */
struct scene_folders {
	char boot[256]; /* on the boot partition, which comes first; may be empty */
	char main[256];
};

/* As scene_load(), from the first of the folders that has the scene. */
int scene_search(const struct scene_folders *folders, const struct scene_name *name,
		 struct scene *scene, struct problem *problem);

/* Accepts an all-zero scene. */
void scene_unload(struct scene *scene);

/* For help and errors: "raybox, silicon, ... or an animation". The text is never freed. */
const char *scene_choices(void);
