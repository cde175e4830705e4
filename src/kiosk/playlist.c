#include "kiosk/playlist.h"

#include <strings.h>

#include "base/clock.h"

static int load(const struct playlist *playlist, const struct scene_name *name, struct scene *scene,
		struct problem *problem)
{
	return playlist->host->load_scene(&playlist->animations->folders, name, scene, problem);
}

int playlist_show(struct playlist *playlist, const struct scene_name *name, struct problem *problem)
{
	struct scene scene;
	int error = load(playlist, name, &scene, problem);

	if (error == 0)
		stage_set_scene(playlist->stage, scene, playlist->animations->options);
	return error;
}

void playlist_reload_scene(struct playlist *playlist)
{
	struct stage *stage = playlist->stage;
	struct scene scene;
	struct problem problem;

	if (load(playlist, &stage->scene.name, &scene, &problem) < 0)
		playlist->host->log(LOG_WARNING, "keeping %s as it was: %s", stage->scene.name.text,
				    problem.text);
	else if (scene.type == stage->scene.type)
		stage_reload_scene(stage, scene, playlist->animations->options);
	else
		stage_set_scene(stage, scene, playlist->animations->options);
}

static bool load_entry(struct playlist *playlist, int at, struct scene *scene)
{
	const struct scene_name *name = &playlist->settings->playlist[at].scene;
	struct problem problem;
	bool failed = load(playlist, name, scene, &problem) < 0;

	if (failed && !playlist->damaged[at])
		playlist->host->log(LOG_WARNING, "skipping the animation %s: %s", name->text,
				    problem.text);
	playlist->damaged[at] = failed;
	playlist->types[at] = failed ? NULL : scene->type;
	return !failed;
}

/* What an imported scene is only shows when it is read. Returns NULL if it can't be. */
static const struct scene_type *type_of(struct playlist *playlist, int at)
{
	struct scene scene;

	if (!playlist->types[at] && !playlist->damaged[at] && load_entry(playlist, at, &scene))
		scene_unload(&scene);
	return playlist->types[at];
}

static void start_entry(struct playlist *playlist, int at)
{
	const struct playlist_entry *entry = &playlist->settings->playlist[at];
	struct beam *beam = &playlist->stage->beam;

	playlist->at = at;
	playlist->left_ns = (uint64_t)entry->seconds * NS_PER_S;
	beam_switch_off(beam);
	if (entry->beam)
		beam_take(beam, &(struct beam_command){.action = BEAM_ON});
}

void playlist_go_to(struct playlist *playlist, int index)
{
	int length = playlist->settings->playlist_length;
	struct scene scene;

	for (int tries = 0; tries < length; tries++) {
		int at = (index + tries) % length;

		if (load_entry(playlist, at, &scene)) {
			stage_set_scene(playlist->stage, scene, playlist->animations->options);
			start_entry(playlist, at);
			return;
		}
	}
	/* What is on stage stays there, until the next try. */
	start_entry(playlist, index % length);
}

/* The entry for the scene on stage, by preference the current one; or -1. */
static int find_on_stage(const struct playlist *playlist)
{
	int length = playlist->settings->playlist_length;

	for (int i = 0; i < length; i++) {
		int at = (playlist->at + i) % length;

		if (strcasecmp(playlist->settings->playlist[at].scene.text,
			       playlist->stage->scene.name.text) == 0)
			return at;
	}
	return -1;
}

void playlist_next(struct playlist *playlist)
{
	int at = find_on_stage(playlist);

	playlist_go_to(playlist, (at >= 0 ? at : playlist->at) + 1);
}

void playlist_go_to_steerable(struct playlist *playlist)
{
	for (int at = 0; at < playlist->settings->playlist_length; at++) {
		const struct scene_type *type = type_of(playlist, at);
		struct scene scene;

		if (type && type->steerable && load_entry(playlist, at, &scene)) {
			stage_set_scene(playlist->stage, scene, playlist->animations->options);
			playlist->at = at;
			return;
		}
	}
}

void playlist_resume(struct playlist *playlist)
{
	int at = find_on_stage(playlist);

	if (at >= 0)
		start_entry(playlist, at);
	else
		playlist_go_to(playlist, playlist->at + 1);
}

void playlist_advance(struct playlist *playlist, uint64_t elapsed_ns)
{
	if (elapsed_ns < playlist->left_ns) {
		playlist->left_ns -= elapsed_ns;
	} else if (playlist->settings->playlist_length > 1 || find_on_stage(playlist) < 0) {
		playlist_go_to(playlist, playlist->at + 1);
	} else {
		/* A lone entry plays without a break, but may have been imported again. */
		playlist->left_ns = (uint64_t)playlist->settings->playlist[0].seconds * NS_PER_S;
		if (playlist->stage->scene.loaded)
			playlist_reload_scene(playlist);
	}
}

const struct vga_timing *playlist_timing(struct playlist *playlist)
{
	for (int at = 0; at < playlist->settings->playlist_length; at++)
		if (type_of(playlist, at))
			return playlist->types[at]->chip->timing;
	return playlist->stage->scene.type->chip->timing;
}
