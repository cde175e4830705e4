/* The scene that was asked for, at any video frame from its first on. */
#pragma once

#include "beamctl/render/render_request.h"
#include "chips/raybox/raybox.h"
#include "world/tour.h"

struct film {
	const struct render_request *request; /* borrowed */
	const struct nyancat_rom *rom;
	struct nyancat_rom *loaded; /* the same, if it came from a file */
	struct tour tour;
	uint64_t toured_ns;
	struct raybox_registers registers;
	uint64_t frame; /* of an animation, since reset */
};

/* Opens it at the first frame asked for. On success, end with film_close(). */
int film_open(struct film *film, const struct render_request *request, struct problem *problem);
void film_close(struct film *film);

/* Goes forward to `frames` after the first one. */
void film_seek(struct film *film, uint64_t frames);

/*
 * The same by time. The tour goes exactly that far, so that it does not judder. An animation goes
 * to the first video frame that starts then or later: at its own rate, one without a tear.
 */
void film_seek_ns(struct film *film, uint64_t ns);

/* The chip at the start of this frame. A ray caster has shown the view for a frame already. */
struct nyancat film_nyancat(const struct film *film);
struct raybox film_raybox(const struct film *film);
struct raybox_inputs film_inputs(const struct film *film);

/* This frame. A canvas that it refers to lasts until the next call. */
void film_picture(const struct film *film, struct picture *picture);
