/* One 640x480 picture to be shown: a chip's frame, or a canvas that we have drawn on. */
#pragma once

#include "chips/chip.h"
#include "video/surface.h"

struct picture {
	const struct frame_type *type;
	const void *frame; /* borrowed; read only while the picture is being drawn */
	/* Changes whenever equal frames may look different: with the ROM, or a canvas. */
	uint64_t generation;
};

/* A colour for every pixel. */
struct canvas {
	_Alignas(64) uint8_t colour[VGA_HEIGHT][VGA_WIDTH];
};

static inline struct surface canvas_surface(struct canvas *canvas)
{
	return (struct surface){canvas->colour, VGA_WIDTH, VGA_WIDTH, VGA_HEIGHT, PIXEL_COLOUR};
}

struct picture picture_of_canvas(const struct canvas *canvas, bool sideways, uint64_t generation);

/* The picture's canvas, or NULL if it is a chip's frame. */
const struct canvas *picture_canvas(const struct picture *picture);

/* What a monitor makes of a chip that is held in reset. */
extern const struct picture black_picture;

/* Covers the pixels that differ between two pictures of one type. */
struct rect picture_change(const struct picture *before, const struct picture *after);
