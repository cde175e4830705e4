/* A private copy of a chip, with a memory of what its beam has drawn. It allocates nothing. */
#pragma once

#include <jansson.h>

#include "video/views/draw.h"

enum {
	PROBE_SHRINK = 2, /* the raster keeps every second clock of every second line */
	PROBE_RASTER_WIDTH = CHIP_LINE_CLOCKS_MAX / PROBE_SHRINK,
	PROBE_RASTER_HEIGHT = CHIP_LINES_MAX / PROBE_SHRINK,
	PROBE_HISTORY = 4096, /* clocks: four lines and a bit */
	PROBE_CHANGES = 64,
};

struct beam_view;
struct probe;

/* The part of the beam view that looks inside one kind of chip. */
struct beam_panel {
	/* A square under a heading. It is redrawn only when its key changes. */
	void (*draw_figure)(struct beam_view *view, const struct probe *probe);
	uint64_t (*figure_key)(const struct probe *probe);
	/* The rest of the column, which is redrawn at every move of the beam. */
	void (*draw_details)(struct beam_view *view, const struct probe *probe);
	/* Returns a new object with the same facts, for `status`. */
	json_t *(*report)(const struct probe *probe);
	/* May be NULL. Gives a point that the probe keeps for the line that the chip is on. */
	struct point (*mark_line)(const void *state);
	/* So much of the details changes only with the key, and draw_figure() draws it too. */
	int facts_height;
};

extern const struct beam_panel raybox_panel, nyancat_panel;

/* The chip to copy. `state` is borrowed for the call only, and its ROM for as long as the copy. */
struct beam_subject {
	const struct chip *chip;
	const struct beam_panel *panel; /* may be NULL */
	const void *state;
	uint32_t inputs;
};

/* Each axis is in one of these, in this order from the picture on. */
enum zone {
	ZONE_VISIBLE,
	ZONE_FRONT_PORCH,
	ZONE_SYNC,
	ZONE_BACK_PORCH,
};

/* The copy as it was just after it took other pins or registers from its subject. */
struct probe_change {
	struct chip_state state;
	int64_t clocks;
	uint32_t inputs;
};

/* Anyone may read the fields. They include the clock that the beam is in. */
struct probe {
	const struct chip *chip;
	const struct beam_panel *panel;
	struct chip_state state;
	struct point marks[CHIP_LINES_MAX];
	struct point beam; /* by the chip's own counters */
	int64_t clocks;    /* since probe_start(), and negative before it */
	uint16_t history[PROBE_HISTORY];
	uint8_t raster[PROBE_RASTER_HEIGHT][PROBE_RASTER_WIDTH];

	int64_t furthest; /* the latest clock that the beam has been in */
	int change_count;
	struct probe_change changes[PROBE_CHANGES]; /* the newest, in order */
};

/* Copies the subject at the start of its next frame, with one frame already on the raster. */
void probe_start(struct probe *probe, const struct beam_subject *subject);

/*
 * Moves the beam either way, at the cost of one frame at most. Clocks that it has been in never
 * change. In new ones the copy takes the subject's pins at once, and its registers after the last
 * visible line.
 */
void probe_run(struct probe *probe, const struct beam_subject *subject, int64_t clocks);

/* How far into a frame the beam is, that many clocks after or before the start of one. */
int clocks_into_frame(const struct chip *chip, int64_t clocks);

/* The outputs of `ago` clocks before the beam's, 0..PROBE_HISTORY - 1. */
uint16_t probe_pins(const struct probe *probe, int ago);

enum zone probe_zone_across(const struct probe *probe, int x);
enum zone probe_zone_down(const struct probe *probe, int y);
const char *zone_name(enum zone zone);
