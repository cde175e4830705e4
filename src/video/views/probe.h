/* A private copy of a chip, with a memory of what its beam has drawn. It allocates nothing. */
#pragma once

#include "video/views/draw.h"
#include "video/views/pinout.h"

enum {
	PROBE_SHRINK = 2, /* the raster keeps every second clock of every second line */
	PROBE_LINE_CLOCKS_MAX = NYANCAT_LINE_CLOCKS,
	PROBE_RASTER_WIDTH = PROBE_LINE_CLOCKS_MAX / PROBE_SHRINK,
	PROBE_RASTER_HEIGHT = (RAYBOX_LINES + 1) / PROBE_SHRINK,
	PROBE_HISTORY = 4096, /* clocks: four lines and a bit */
};

/* The chip to copy. Exactly one pointer is set; both are borrowed for the call only. */
struct beam_subject {
	const struct raybox *raybox;
	struct raybox_inputs inputs;
	const struct nyancat *nyancat;
};

/* Each axis is in one of these, in this order from the picture on. */
enum zone {
	ZONE_VISIBLE,
	ZONE_FRONT_PORCH,
	ZONE_SYNC,
	ZONE_BACK_PORCH,
};

struct probe_raybox {
	struct raybox chip;
	struct raybox_inputs inputs;
	struct point reach[RAYBOX_LINES]; /* from the player to the wall, for each line's ray */
};

/* The last three are copies, so that drawing needs no ROM, which goes when its scene does. */
struct probe_nyancat {
	struct nyancat chip;
	struct nyancat_pipeline pipeline;
	struct nyancat_image image;
	uint8_t palette[NYANCAT_COLOURS];
};

/* Anyone may read the fields. They include the clock that the beam is in. */
struct probe {
	const struct pinout *pinout;
	union {
		struct probe_raybox raybox;
		struct probe_nyancat nyancat;
	};
	struct point beam;                /* by the chip's own counters */
	uint64_t clocks;                  /* since probe_start() */
	uint8_t colour_of[UINT8_MAX + 1]; /* by the first byte of the pins */
	uint16_t history[PROBE_HISTORY];
	uint8_t raster[PROBE_RASTER_HEIGHT][PROBE_RASTER_WIDTH];
};

/* Copies the subject at the start of its next frame, with one frame already on the raster. */
void probe_start(struct probe *probe, const struct beam_subject *subject);

/* Whether it was started from this kind of chip. An all-zero probe was not. */
bool probe_follows(const struct probe *probe, const struct beam_subject *subject);

/*
 * A ray caster takes the subject's pins at once, and its registers at the latch clock. A longer run
 * than two frames costs no more than two.
 */
void probe_run(struct probe *probe, const struct beam_subject *subject, uint64_t clocks);

static inline bool probe_is_raybox(const struct probe *probe)
{
	return probe->pinout == &raybox_pinout;
}

/* The outputs of `ago` clocks before the beam's, 0..PROBE_HISTORY - 1. */
uint16_t probe_pins(const struct probe *probe, int ago);

static inline uint8_t probe_colour(const struct probe *probe, uint16_t pins)
{
	return probe->colour_of[(uint8_t)pins];
}

enum zone probe_zone_across(const struct probe *probe, int x);
enum zone probe_zone_down(const struct probe *probe, int y);
const char *zone_name(enum zone zone);
