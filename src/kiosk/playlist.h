/* Puts the configured scenes on the stage in turn, skipping those that can't be read. */
#pragma once

#include <syslog.h>

#include "kiosk/settings.h"
#include "scene/stage.h"

/* The kiosk makes no system calls, so whoever runs it lends it these. */
struct kiosk_host {
	int (*load_scene)(const char *folder, const struct scene_name *name, struct scene *scene,
			  struct problem *problem);
	PRINTF_LIKE(2) void (*log)(int priority, const char *format, ...);
};

struct playlist {
	/* These are borrowed. */
	const struct kiosk_host *host;
	const struct kiosk_settings *settings;
	const struct animation_settings *animations;
	int at;
	uint64_t left_ns;
	bool damaged[PLAYLIST_MAX]; /* so that each is reported once, not on every round */
};

/* Shows a scene, listed or not. Returns 0, or a negative errno and changes nothing. */
int playlist_show(const struct playlist *playlist, struct stage *stage,
		  const struct scene_name *name, struct problem *problem);

/* Shows the first entry from `index` on, round the end, that can be shown. */
void playlist_go_to(struct playlist *playlist, struct stage *stage, int index);

/* The entry for the scene on stage, by preference the current one; or -1. */
int playlist_find(const struct playlist *playlist, const struct stage *stage);

/* The first entry that can be steered, or -1. */
int playlist_find_steerable(const struct playlist *playlist);

/* Gives the scene on stage its full time if it is listed, or else goes on to the next entry. */
void playlist_resume(struct playlist *playlist, struct stage *stage);

void playlist_advance(struct playlist *playlist, struct stage *stage, uint64_t elapsed_ns);

/* Returns a new array for `status`. */
json_t *playlist_report_skipped(const struct playlist *playlist);
