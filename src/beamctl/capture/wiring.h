/* Which channel of a capture carries which pin, as far as names can tell. */
#pragma once

#include "beamctl/capture/read/reader.h"
#include "chips/chip.h"

enum wire {
	/* A colour's bits, BBGGRR. */
	WIRE_RED0,
	WIRE_RED1,
	WIRE_GREEN0,
	WIRE_GREEN1,
	WIRE_BLUE0,
	WIRE_BLUE1,
	WIRE_HSYNC,
	WIRE_VSYNC,
	/* The ray caster's inputs, which tell its view: ui_in 0 to 5, uio_in 2 to 4, and reset. */
	WIRE_POV_SCLK,
	WIRE_POV_MOSI,
	WIRE_POV_SS_N,
	WIRE_DEBUG,
	WIRE_INC_PX,
	WIRE_INC_PY,
	WIRE_REG_SCLK,
	WIRE_REG_MOSI,
	WIRE_REG_SS_N,
	WIRE_RST_N,
	WIRES,

	COLOUR_WIRES = WIRE_HSYNC,
	VIDEO_WIRES = WIRE_POV_SCLK,
};

extern const char *const wire_names[WIRES];

/* Which end of six colour bits in a row is red. Until that is settled, they are taken as BBGGRR. */
enum red_end {
	RED_KNOWN,
	RED_HIGHEST, /* the pins lie as those of the cat */
	RED_AS_CHIP, /* the pins lie as those of the chip that has the capture's mode */
	RED_UNKNOWN,
};

struct wiring {
	int channel[WIRES]; /* or NO_CHANNEL */
	const char *found;  /* how, in words for the report */
	enum red_end red_end;
};

/*
 * Takes `option` ("hsync=D7,red1=D0", or NULL) and then the signals' own names, and selects those
 * signals. If that leaves the syncs or the colours open, it selects all others that might be them.
 * Returns 0, or -ENOENT for a mistake in the option.
 */
int wiring_from_names(struct wiring *wiring, struct reader *reader, const char *option);

/* Bit N of the result is the level of wire `first` + N, or 0 if the capture lacks it. */
static inline unsigned wiring_levels(const struct wiring *wiring, uint64_t levels, enum wire first,
				     enum wire end)
{
	unsigned bits = 0;

	for (unsigned wire = first; wire < end; wire++)
		if (wiring->channel[wire] != NO_CHANNEL)
			bits |= (unsigned)(levels >> wiring->channel[wire] & 1) << (wire - first);
	return bits;
}

static inline bool wiring_has_colour(const struct wiring *wiring)
{
	return wiring_levels(wiring, UINT64_MAX, WIRE_RED0, WIRE_HSYNC) != 0;
}

static inline bool wiring_has_all_colours(const struct wiring *wiring)
{
	return wiring_levels(wiring, UINT64_MAX, WIRE_RED0, WIRE_HSYNC) == VGA_COLOURS - 1;
}
