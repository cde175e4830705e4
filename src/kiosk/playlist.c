#include "kiosk/playlist.h"

#include <strings.h>

#include "base/clock.h"

static const struct playlist_entry *entry_at(const struct playlist *playlist, int index)
{
	return &playlist->settings->playlist[index];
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

int playlist_show(const struct playlist *playlist, struct stage *stage,
		  const struct scene_name *name, struct problem *problem)
{
	struct scene scene;
	int error = playlist->host->load_scene(playlist->animations->folder, name, &scene, problem);

	if (error == 0)
		stage_set_scene(stage, scene, playlist->animations->options);
	return error;
}

void playlist_go_to(struct playlist *playlist, struct stage *stage, int index)
{
	int length = playlist->settings->playlist_length;

	for (int tries = 0; tries < length; tries++) {
		int at = (index + tries) % length;
		const struct scene_name *name = &entry_at(playlist, at)->scene;
		struct problem problem;
		bool failed = playlist_show(playlist, stage, name, &problem) < 0;

		if (failed && !playlist->damaged[at])
			playlist->host->log(LOG_WARNING, "skipping the animation %s: %s",
					    name->text, problem.text);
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
	int length = playlist->settings->playlist_length;

	for (int i = 0; i < length; i++) {
		int at = (playlist->at + i) % length;

		if (strcasecmp(entry_at(playlist, at)->scene.text, stage->scene.name.text) == 0)
			return at;
	}
	return -1;
}

int playlist_find_steerable(const struct playlist *playlist)
{
	for (int at = 0; at < playlist->settings->playlist_length; at++) {
		const struct scene_type *type =
			scene_find_built_in(entry_at(playlist, at)->scene.text);

		if (type && type->steerable)
			return at;
	}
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
		playlist->settings->playlist_length == 1 && playlist_find(playlist, stage) == 0;

	if (elapsed_ns < playlist->left_ns)
		playlist->left_ns -= elapsed_ns;
	else if (!alone)
		playlist_go_to(playlist, stage, playlist->at + 1);
}

json_t *playlist_report_skipped(const struct playlist *playlist)
{
	json_t *names = json_array();

	for (int at = 0; at < playlist->settings->playlist_length; at++)
		if (playlist->damaged[at])
			json_array_append_new(names,
					      json_string(entry_at(playlist, at)->scene.text));
	return names;
}
