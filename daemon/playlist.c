#include "playlist.h"

#include <string.h>

#include "art/animation.h"
#include "base/clock.h"
#include "base/log.h"

static const struct playlist_entry *entry_at(const struct playlist *playlist, int index)
{
	return &playlist->config->kiosk.playlist[index];
}

static void start_entry(struct playlist *playlist, struct stage *stage, int index)
{
	const struct playlist_entry *entry = entry_at(playlist, index);

	playlist->at = index;
	playlist->left_ns = (uint64_t)entry->seconds * NS_PER_S;
	beam_switch_off(&stage->beam);
	if (entry->beam)
		beam_take(&stage->beam, &(struct beam_command){.action = BEAM_ON});
}

void playlist_go_to(struct playlist *playlist, struct stage *stage, int index)
{
	int length = playlist->config->kiosk.playlist_length;

	for (int tries = 0; tries < length; tries++) {
		int at = (index + tries) % length;
		const struct scene *scene = &entry_at(playlist, at)->scene;
		struct problem problem;
		bool failed =
			stage_set_scene(stage, scene, &playlist->config->animations, &problem) < 0;

		if (failed && !playlist->damaged[at])
			log_warning("skipping the animation %s: %s", scene->name, problem.text);
		playlist->damaged[at] = failed;
		if (!failed) {
			start_entry(playlist, stage, at);
			return;
		}
	}
	/* What is on stage stays there, until the next try. */
	start_entry(playlist, stage, index % length);
}

int playlist_find(const struct playlist *playlist, const struct stage *stage)
{
	int length = playlist->config->kiosk.playlist_length;

	for (int i = 0; i < length; i++) {
		int at = (playlist->at + i) % length;

		if (strcmp(entry_at(playlist, at)->scene.name, stage->scene.name) == 0)
			return at;
	}
	return -1;
}

int playlist_find_maze(const struct playlist *playlist)
{
	for (int at = 0; at < playlist->config->kiosk.playlist_length; at++)
		if (scene_shows_maze(&entry_at(playlist, at)->scene))
			return at;
	return -1;
}

void playlist_resume(struct playlist *playlist, struct stage *stage)
{
	int at = playlist_find(playlist, stage);

	if (at >= 0)
		start_entry(playlist, stage, at);
	else
		playlist_go_to(playlist, stage, playlist->at + 1);
}

void playlist_advance(struct playlist *playlist, struct stage *stage, uint64_t elapsed_ns)
{
	bool alone =
		playlist->config->kiosk.playlist_length == 1 && playlist_find(playlist, stage) == 0;

	if (elapsed_ns < playlist->left_ns)
		playlist->left_ns -= elapsed_ns;
	else if (!alone)
		playlist_go_to(playlist, stage, playlist->at + 1);
}

bool playlist_check(const struct config *config)
{
	bool good = true;

	for (int at = 0; at < config->kiosk.playlist_length; at++) {
		const struct scene *scene = &config->kiosk.playlist[at].scene;
		struct nyancat_rom *rom = NULL;
		struct problem problem;

		if (scene->kind == SCENE_ANIMATION &&
		    animation_load(config->animations.folder, scene->name, &rom, &problem) < 0) {
			log_warning("the playlist will skip %s: %s", scene->name, problem.text);
			good = false;
		}
		animation_free(rom);
	}
	return good;
}

json_t *playlist_report_skipped(const struct playlist *playlist)
{
	json_t *names = json_array();

	for (int at = 0; at < playlist->config->kiosk.playlist_length; at++)
		if (playlist->damaged[at])
			json_array_append_new(names,
					      json_string(entry_at(playlist, at)->scene.name));
	return names;
}
