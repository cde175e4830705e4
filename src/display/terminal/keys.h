/*
 * What a terminal sends, as presses and releases of evdev keys. It tells of no releases, so a key
 * counts as held for as long as it keeps repeating. Time is an argument.
 */
#pragma once

#include "display/display.h"

/* Starts as {.listener = ...}. */
struct keys {
	const struct display_listener *listener;
	enum {
		KEYS_PLAIN,
		KEYS_AFTER_ESCAPE,
		KEYS_IN_SEQUENCE,
	} state;
	int parameter; /* the sequence's first number */
	bool parameter_ended;
	uint64_t escape_ns;
	unsigned held; /* 0 for none: a terminal repeats only the latest key */
	uint64_t held_ns;
};

/* Bytes that arrived together have the same time. */
void keys_feed(struct keys *keys, unsigned char byte, uint64_t now_ns);

/* Acts on what is due. Returns when to call it next, or 0 for never. */
uint64_t keys_tick(struct keys *keys, uint64_t now_ns);
