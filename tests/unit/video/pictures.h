/* Seeded pictures and surfaces, and what their pixels should be. */
#pragma once

#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "base/util.h"
#include "chips/lanes.h"
#include "chips/nyancat/nyancat.h"
#include "chips/raybox/frame.h"
#include "unit.h"
#include "video/picture.h"

enum {
	PADDING = 24,
	UNTOUCHED = 0xa5
};

/* A run of pictures in which each is, more often than not, a small change to the one before. */
static struct {
	uint64_t seed;
	unsigned kind;
	struct picture picture;
	struct raybox_frame raybox_frame;
	struct nyancat_frame nyancat_frame;
	struct raybox_registers registers;
	struct nyancat_image images[3];
	struct nyancat_rom rom;
	struct nyancat cat;
	struct canvas canvas;
	bool debug;
} subject;

static uint32_t below(uint32_t limit)
{
	return random_below(&subject.seed, limit);
}

static void next_raybox(void)
{
	if (below(8) == 0)
		subject.registers.pov =
			raybox_pov_look(below(1600) / 100.0, below(1600) / 100.0, below(7), 1);
	if (below(8) == 0)
		subject.registers.value[below(RAYBOX_REGISTERS)] = (uint8_t)below(64);
	subject.registers.pov.player_x = (int16_t)(subject.registers.pov.player_x + (int)below(3));
	subject.debug ^= below(4) == 0;
	raybox_frame_steady(&subject.raybox_frame, below(2), &raybox_stock_rom, &subject.registers,
			    subject.debug);
	subject.picture = (struct picture){&raybox_frame_type, &subject.raybox_frame, 0};
}

static void next_nyancat(void)
{
	if (below(8) == 0)
		subject.rom.palette[below(16)] = (uint8_t)below(64);
	subject.cat.options.all_rows ^= below(8) == 0;
	nyancat_run_frame(&subject.cat, &subject.nyancat_frame);
	subject.picture = (struct picture){&nyancat_frame_type, &subject.nyancat_frame, 0};
}

static void next_picture(void)
{
	if (below(6) == 0)
		subject.kind = below(3);
	if (subject.kind == 0) {
		next_raybox();
	} else if (subject.kind == 1) {
		next_nyancat();
	} else {
		subject.canvas.colour[below(VGA_HEIGHT)][below(VGA_WIDTH)] ^= 1;
		subject.picture = picture_of_canvas(&subject.canvas, below(2), subject.seed);
	}
}

static int start_film(void **state)
{
	subject.registers = raybox_reset_registers;
	subject.rom = (struct nyancat_rom){subject.images, 3, 20, {0}};
	for (int i = 0; i < NYANCAT_COLOURS; i++)
		subject.rom.palette[i] = (uint8_t)(1 + 4 * i);
	for (size_t i = 0; i < sizeof(struct nyancat_image); i++)
		((uint8_t *)subject.images)[i] = (uint8_t)below(16);
	subject.images[2] = subject.images[1] = subject.images[0];
	for (int i = 0; i < 12; i++)
		subject.images[below(3)].index[below(64)][below(64)] = (uint8_t)below(16);
	nyancat_reset(&subject.cat, &subject.rom, (struct chip_options){0});
	for (int i = 0; i < VGA_PIXELS; i++)
		((uint8_t *)subject.canvas.colour)[i] = (uint8_t)below(64);
	return 0;
}

static size_t surface_bytes(const struct surface *surface)
{
	return surface->pitch * (size_t)surface->height;
}

static struct surface surface_like(struct surface surface)
{
	surface.pixels = aligned_alloc(64, (surface_bytes(&surface) + 63) & ~(size_t)63);
	assert_non_null(surface.pixels);
	memset(surface.pixels, UNTOUCHED, surface_bytes(&surface));
	return surface;
}

static struct surface random_surface(void)
{
	static const int sizes[][2] = {{640, 480}, {640, 480}, {640, 480}, {480, 640}, {1024, 600},
				       {320, 240}, {81, 47},   {1, 1},     {3, 700},   {8192, 3}};
	const int *size = sizes[below(COUNT_OF(sizes))];
	struct surface surface = {
		.width = size[0], .height = size[1], .format = below(PIXEL_FORMATS)};

	surface.pitch = (size_t)surface.width * pixel_format_bytes(surface.format) + PADDING;
	/* As a screen's is, which takes quicker ways. */
	if (below(2))
		surface.pitch = (surface.pitch + 63) & ~(size_t)63;
	while (!lanes_use(1 << below(7)))
		continue;
	return surface_like(surface);
}

static uint32_t pixel_at(const struct surface *surface, int x, int y)
{
	const uint8_t *row = surface_row(surface, y);

	if (surface->format == PIXEL_COLOUR)
		return row[x];
	if (pixel_format_bytes(surface->format) == 2)
		return ((const uint16_t *)(const void *)row)[x];
	return ((const uint32_t *)(const void *)row)[x];
}

static uint32_t expected_pixel(enum pixel_format format, uint8_t colour)
{
	uint32_t red = (colour & 3U) * 85, green = (colour >> 2 & 3U) * 85,
		 blue = (colour >> 4U) * 85;
	uint32_t pixels[] = {
		[PIXEL_COLOUR] = colour,
		[PIXEL_RGB565] = red >> 3 << 11 | green >> 2 << 5 | blue >> 3,
		[PIXEL_XRGB4444] = red >> 4 << 8 | green >> 4 << 4 | blue >> 4,
		[PIXEL_XRGB8888] = red << 16 | green << 8 | blue,
		[PIXEL_XBGR8888] = blue << 16 | green << 8 | red,
	};

	return pixels[format];
}
