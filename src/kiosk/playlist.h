/* Puts the configured scenes on the stage in turn, skipping those that can't be read. */
#pragma once

#include "kiosk/host.h"
#include "kiosk/settings.h"
#include "scene/stage.h"

/* Set the first four, which are borrowed, and leave the rest zero. */
struct playlist {
	const struct kiosk_host *host;
	const struct kiosk_settings *settings;
	const struct animation_settings *animations;
	struct stage *stage;

	int at;
	uint64_t left_ns;
	const struct scene_type *types[PLAYLIST_MAX]; /* of the entries that have been read */
	bool damaged[PLAYLIST_MAX]; /* so that each is reported once, not on every round */
};

/* Shows a scene, listed or not. Returns 0, or a negative errno and changes nothing. */
int playlist_show(struct playlist *playlist, const struct scene_name *name,
		  struct problem *problem);

/* Reads the scene on stage again, as its files or options may have changed. Its chip runs on. */
void playlist_reload_scene(struct playlist *playlist);

/* Shows the first entry from `index` on, round the end, that can be shown. */
void playlist_go_to(struct playlist *playlist, int index);

/* Goes on from the entry for the scene on stage, or else from the current one. */
void playlist_next(struct playlist *playlist);

/* Shows the scene of the first entry that can be steered, if any, and leaves the beam alone. */
void playlist_go_to_steerable(struct playlist *playlist);

/* Gives the scene on stage its full time if it is listed, or else goes on to the next entry. */
void playlist_resume(struct playlist *playlist);

void playlist_advance(struct playlist *playlist, uint64_t elapsed_ns);

/* One mode serves the whole playlist, so that the monitor never has to find its sync again. */
const struct vga_timing *playlist_timing(struct playlist *playlist);
