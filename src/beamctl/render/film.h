/* The scene that was asked for, at any video frame from its first on. */
#pragma once

#include "beamctl/render/request.h"
#include "scene/stage.h"
#include "world/tour.h"

struct film {
	const struct render_request *request; /* borrowed */
	struct raybox_inputs inputs;
	struct tour tour;
	uint64_t toured_ns;
	uint64_t next_frame; /* since reset */
	struct stage stage;
};

/* `film` must be all zero. It will unload the request's scene, in film_close(). */
void film_open(struct film *film, const struct render_request *request);
void film_close(struct film *film);

/*
 * Goes forward to the first video frame that starts `ns` or more after the first: at an animation's
 * own rate, that is one without a tear. The tour goes exactly that far, so that it does not judder.
 */
void film_seek(struct film *film, uint64_t ns);

/* Runs that frame. The picture is good until the next call. */
struct picture film_shoot(struct film *film);
