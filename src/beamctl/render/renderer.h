/* The scene that was asked for, at any video frame from its first on. */
#pragma once

#include "beamctl/render/script_player.h"
#include "scene/compositor.h"

struct renderer {
	const struct render_request *request; /* borrowed */
	struct stage *stage;                  /* the script's, or `own_stage` */
	struct script_player script;

	/* Without a script. */
	struct raybox_inputs inputs;
	struct tour tour;
	uint64_t toured_ns, sought_ns, shot_ns;
	uint64_t next_frame; /* since reset */
	struct stage own_stage;
	struct compositor compositor;
};

/* `renderer` starts all zero. Always end with renderer_close(), which unloads the scene. */
int renderer_open(struct renderer *renderer, const struct render_request *request,
		  struct problem *problem);
void renderer_close(struct renderer *renderer);

/*
 * Goes forward to the first video frame that starts `ns` or more after the first: at an animation's
 * own rate, that is one without a tear. The tour goes exactly that far, so that it does not judder.
 * A script goes to the frame that shows then, or to its last.
 */
void renderer_seek(struct renderer *renderer, uint64_t ns);

/* Runs that frame. The layout is good until the next call. */
struct layout renderer_layout(struct renderer *renderer);
