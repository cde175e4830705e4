/* The real TT04 chip, wired or on its USB demo board, kept in step with the emulated one. */
#pragma once

#include <systemd/sd-event.h>

#include "base/device_state.h"
#include "base/gpio/gpio.h"
#include "chips/raybox/registers.h"

struct link_settings {
	char pov[108], registers[108]; /* spidev paths; empty for none */
	int speed_hz;
	char gpio[GPIO_LABEL_SIZE]; /* the lines' chip; empty for a Pi's header */
	int vblank, reset, debug;   /* lines, or GPIO_NONE */
	char board[64];             /* a USB serial number; empty for none */
};

enum {
	LINK_SPEED_HZ_MIN = 100000, /* a full update then holds the loop for 1.3 ms */
	LINK_SPEED_HZ_DEFAULT = 1000000,
	LINK_SPEED_HZ_MAX = 5000000,
};

/* What the real chip should show. */
struct link_view {
	struct raybox_registers registers;
	bool debug;
	bool in_reset;
};

struct link_word {
	enum raybox_port port;
	uint8_t size;
	uint8_t bytes[RAYBOX_POV_BYTES]; /* padded at the end */
};

/* Set the pins first, then send each word under a select of its own. A POV word comes first. */
struct link_update {
	bool debug, in_reset;
	size_t word_count;
	struct link_word words[1 + RAYBOX_REGISTERS];
};

/* What a chip should show and what it was last sent. It starts as all zero. */
struct link_tracker {
	struct link_view wanted, sent;
	bool has_wanted;
	bool sent_is_valid;
};

void link_tracker_want(struct link_tracker *tracker, const struct link_view *view);

/* Makes the next update a full one: the chip can't be read, and may have been reset. */
void link_tracker_invalidate(struct link_tracker *tracker);

bool link_tracker_is_behind(const struct link_tracker *tracker);

/* Returns false if the chip needs nothing. Otherwise `update` counts as sent. */
bool link_tracker_take(struct link_tracker *tracker, struct link_update *update);
