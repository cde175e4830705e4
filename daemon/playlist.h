/* Puts the configured scenes on the stage in turn, skipping those that can't be read. */
#pragma once

#include "stage.h"

struct playlist {
	const struct config *config; /* borrowed */
	int at;
	uint64_t left_ns;
	bool damaged[PLAYLIST_MAX]; /* so that each is reported once, not on every round */
};

/* Shows the first entry from `index` on, round the end, that can be shown. */
void playlist_go_to(struct playlist *playlist, struct stage *stage, int index);

/* The entry for the scene on stage, by preference the current one; or -1. */
int playlist_find(const struct playlist *playlist, const struct stage *stage);

/* The first entry that shows the maze, or -1. */
int playlist_find_maze(const struct playlist *playlist);

/* Gives the scene on stage its full time if it is listed, or else goes on to the next entry. */
void playlist_resume(struct playlist *playlist, struct stage *stage);

void playlist_advance(struct playlist *playlist, struct stage *stage, uint64_t elapsed_ns);

/* Whether every entry could be shown now. It logs each that could not. */
bool playlist_check(const struct config *config);

/* Returns a new array for `status`. */
json_t *playlist_report_skipped(const struct playlist *playlist);
