/* The ray caster's view in each frame of a capture, from its input pins or its debug overlay. */
#pragma once

#include "beamctl/capture/monitor.h"
#include "chips/raybox/spi.h"

enum {
	VIEW_QUEUE = 1 << 18 /* more changes than 5 MHz of SPI makes in a frame */
};

/* The chip's registers, as far as its inputs show them. */
struct view {
	struct raybox_spi spi;
	struct raybox_registers registers, after_reset;
	unsigned inputs; /* a bit for each wire from WIRE_POV_SCLK on */
	bool was_idle[RAYBOX_PORTS];
	bool knows_pov, was_reset;
};

/* A frame is known only some time after it began, so the inputs wait in a queue until then. */
struct view_tracker {
	struct view view;
	const struct wiring *wiring;
	uint64_t latest; /* the inputs that were queued last */
	size_t first, count;
	struct change queue[VIEW_QUEUE];
};

/* `registers` hold until the capture shows others. It borrows the wiring. */
void view_tracker_init(struct view_tracker *tracker, const struct wiring *wiring,
		       const struct raybox_registers *registers);
void view_tracker_take(struct view_tracker *tracker, struct change change);

/* Brings `view` to what the chip took at the latch clock before this frame. */
void view_tracker_advance(struct view_tracker *tracker, const struct frame *frame);

/* Whether an SPI word has come since then, and the registers that it leads to. */
bool view_tracker_peek(const struct view_tracker *tracker, struct raybox_registers *registers);

/* Whether the debug or the reset pin changes while this frame is drawn. */
bool view_tracker_is_disturbed(const struct view_tracker *tracker, const struct frame *frame);

static inline bool view_input(const struct view *view, enum wire wire)
{
	return view->inputs >> (wire - WIRE_POV_SCLK) & 1;
}

/* Whether the frame has the debug overlay. One bad colour wire doesn't spoil the reading. */
bool view_read_overlay(const struct canvas *canvas, struct raybox_pov *pov);
