/* Plays the lines of `beamctl -` on a kiosk of its own, a frame at a time, with no clock. */
#pragma once

#include "beamctl/render/request.h"
#include "kiosk/kiosk.h"

/* Starts all zero. */
struct script_player {
	const struct render_request *request; /* borrowed */
	char *text;
	const char *next_line;
	int line_number;
	uint64_t frames_awaited;
	bool awaits_sync, has_unshown_writes;
	uint64_t frames, duration_ns; /* of the whole script */
	struct kiosk kiosk;
};

/*
 * Reads the request's script, and plays it once unseen, to find its length and any mistake.
 * Whatever it returns, end with script_player_close(). Returns 0 or a negative errno.
 */
int script_player_open(struct script_player *player, const struct render_request *request,
		       struct problem *problem);

/* Returns 1 once it has run the next frame, 0 at the script's end, or a negative errno. */
int script_player_next_frame(struct script_player *player, struct problem *problem);

void script_player_close(struct script_player *player);
