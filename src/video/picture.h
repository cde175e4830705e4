/* One 640x480 frame to be shown, kept in the terms that make it cheap to compare and paint. */
#pragma once

#include "chips/nyancat/nyancat.h"
#include "chips/raybox/frame.h"
#include "video/surface.h"

enum picture_kind {
	PICTURE_RAYBOX,
	PICTURE_NYANCAT,
	PICTURE_CANVAS, /* composed by us: compare, the beam view, the map */
};

/* A frame spelled out in colours. */
struct canvas {
	_Alignas(64) uint8_t colour[VGA_HEIGHT][VGA_WIDTH];
};

static inline struct surface canvas_surface(struct canvas *canvas)
{
	return (struct surface){canvas->colour, VGA_WIDTH, VGA_WIDTH, VGA_HEIGHT, PIXEL_COLOUR};
}

struct picture_canvas {
	const struct canvas *pixels; /* borrowed; read only while the picture is being drawn */
	uint64_t edition;            /* two canvas pictures are the same if their editions are */
	bool sideways;               /* it lies on its side, as the ray caster's frames do */
};

struct picture {
	enum picture_kind kind;
	union {
		struct raybox_frame raybox;
		struct nyancat_frame nyancat;
		struct picture_canvas canvas;
	};
};

bool picture_is_sideways(const struct picture *picture);

/* Whether both are known to have the same pixels. */
bool picture_equal(const struct picture *a, const struct picture *b);
