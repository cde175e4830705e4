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

struct link;

/* Missing hardware is no error. Returns 0 or a negative errno. */
int link_new(sd_event *loop, const struct link_settings *settings, struct link **result);
void link_free(struct link *link);

/*
 * Call after each frame that may have changed the view, and once at the start. It never blocks for
 * longer than the words take. While the picture is still, the link repeats the last view by itself.
 */
void link_show(struct link *link, const struct link_view *view);

/* Adds "chip" (wired), "chip_lines" if it has any, and "board" to `devices`. */
void link_report(const struct link *link, json_t *devices);
