/*
 * The card in use, and the screen and mode on it. A card whose screen is unplugged or off is held
 * too, even from the start, so that the text console neither gets the keyboard meanwhile nor takes
 * the screen when it comes. Nothing here touches the event loop, so any one thread may call it.
 */
#pragma once

#include "display/kms/scanout.h"

/* Set `wanted`, and leave the rest zero. */
struct kms_device {
	struct screen_request wanted;
	bool switched_off;

	struct card *card;
	struct scanout *scanout;
	struct screen screen; /* as it was when `scanout` was made */
	const char *reason;   /* for the mode */
	bool active;          /* `scanout` is on a screen */

	/* For the owner to read and clear. */
	bool scanout_changed;
	unsigned mode_sets;
};

/* As struct backend's probe(). It may block for many seconds. */
void kms_device_probe(struct kms_device *device, bool routine, struct probe_result *result);

/* Gives the screen back to the console. A later probe starts afresh. */
void kms_device_release(struct kms_device *device);
