/* Which display modes to try. Nothing here touches a device. */
#pragma once

#include <xf86drmMode.h>

#include "display/display.h"

struct mode_option {
	drmModeModeInfo mode;
	const char *reason;
};

/* The best comes first. The others are tried if the driver refuses it. */
struct mode_choices {
	struct mode_option options[5];
	int count;
};

/* Leaves `choices` empty if `wanted` is an exact mode that can't be had. */
void modes_choose(struct mode_choices *choices, struct display_mode wanted,
		  const struct vga_timing *chip, const drmModeConnector *connector, bool has_edid);

/* Whether both give the same signal. */
bool mode_equal(const drmModeModeInfo *a, const drmModeModeInfo *b);

/* 0 for a panel with its own memory, whose mode states a token clock. */
uint64_t mode_period_ns(const drmModeModeInfo *mode);

struct mode_name {
	char text[32];
};

/* Such as 640x480@59.94. */
struct mode_name mode_name(const drmModeModeInfo *mode);
