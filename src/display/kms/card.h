/* An open graphics card that we are the master of. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <xf86drmMode.h>

struct card {
	int fd;
	bool atomic;
	bool widens_exactly; /* it shows a 4-bit level of 5 as 0x55, not 0x50 */
	char path[128];
	char driver[32];
	drmModeCrtc *console_crtc; /* what the text console was showing, or NULL */
	uint32_t console_connector;
};

/*
 * Returns 0, -ENODEV for a card that can't drive a screen from dumb buffers, -EBUSY if another
 * program is its master, or open()'s negative errno.
 */
int card_open(const char *path, struct card **result);
void card_free(struct card *card);

/* Call before the first mode set on a screen. */
void card_remember_console(struct card *card, uint32_t crtc, uint32_t connector);

/* The kernel does this itself only when no other program has the card open. */
void card_restore_console(struct card *card);

/* Stops the signal on all of the card's connectors, until the next mode set. */
void card_switch_off(const struct card *card);

struct property {
	uint32_t id; /* 0 if the object has none of that name */
	uint64_t value;
};

struct property card_property(const struct card *card, uint32_t object, const char *name);
