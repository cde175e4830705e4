#include "display/kms/modes.h"

#include <math.h>
#include <stdio.h>

#include "base/clock.h"
#include "chips/nyancat/nyancat.h"
#include "chips/raybox/raybox.h"
#include "video/surface.h"

enum {
	REAL_HZ_MIN = 10
};

struct mode_list {
	const drmModeModeInfo *modes;
	int count;
};

static double mode_hz(const drmModeModeInfo *mode)
{
	double fields = mode->flags & DRM_MODE_FLAG_INTERLACE ? 2 : 1;
	double scans = (mode->flags & DRM_MODE_FLAG_DBLSCAN ? 2 : 1) * int_max(mode->vscan, 1);
	double clocks = (double)mode->htotal * mode->vtotal * scans;

	return clocks > 0 ? mode->clock * 1000.0 * fields / clocks : 0;
}

uint64_t mode_period_ns(const drmModeModeInfo *mode)
{
	return mode_hz(mode) < REAL_HZ_MIN ? 0 : (uint64_t)((double)NS_PER_S / mode_hz(mode));
}

struct mode_name mode_name(const drmModeModeInfo *mode)
{
	struct mode_name name;

	if (mode_period_ns(mode))
		snprintf(name.text, sizeof(name.text), "%dx%d@%.2f", mode->hdisplay, mode->vdisplay,
			 mode_hz(mode));
	else
		snprintf(name.text, sizeof(name.text), "%dx%d", mode->hdisplay, mode->vdisplay);
	return name;
}

bool mode_equal(const drmModeModeInfo *a, const drmModeModeInfo *b)
{
	return a->clock == b->clock && a->flags == b->flags && a->hdisplay == b->hdisplay &&
	       a->hsync_start == b->hsync_start && a->hsync_end == b->hsync_end &&
	       a->htotal == b->htotal && a->vdisplay == b->vdisplay &&
	       a->vsync_start == b->vsync_start && a->vsync_end == b->vsync_end &&
	       a->vtotal == b->vtotal;
}

static drmModeModeInfo mode_of_chip(const struct vga_timing *timing)
{
	drmModeModeInfo mode = {
		.clock = timing->clock_hz / 1000,
		.hdisplay = (uint16_t)timing->horizontal.visible,
		.hsync_start = (uint16_t)timing->horizontal.sync_start,
		.hsync_end = (uint16_t)timing->horizontal.sync_end,
		.htotal = (uint16_t)timing->horizontal.total,
		.vdisplay = (uint16_t)timing->vertical.visible,
		.vsync_start = (uint16_t)timing->vertical.sync_start,
		.vsync_end = (uint16_t)timing->vertical.sync_end,
		.vtotal = (uint16_t)timing->vertical.total,
		.flags = DRM_MODE_FLAG_NHSYNC | DRM_MODE_FLAG_NVSYNC,
		.type = DRM_MODE_TYPE_USERDEF,
		.name = "640x480",
	};

	mode.vrefresh = (uint32_t)lround(mode_hz(&mode));
	return mode;
}

/* The mode of this size whose rate is nearest `hz` and within `slack`; progressive if possible. */
static const drmModeModeInfo *find_nearest(struct mode_list list, int width, int height, double hz,
					   double slack)
{
	const drmModeModeInfo *best = NULL;
	double best_cost = INFINITY;

	for (const drmModeModeInfo *mode = list.modes; mode < list.modes + list.count; mode++) {
		double miss = fabs(mode_hz(mode) - hz);
		double cost = miss + (mode->flags & DRM_MODE_FLAG_INTERLACE ? 1000 : 0);

		if (mode->hdisplay == width && mode->vdisplay == height && miss <= slack &&
		    cost < best_cost) {
			best = mode;
			best_cost = cost;
		}
	}
	return best;
}

/* Within 1%, one vblank is one chip frame. */
static const drmModeModeInfo *find_like(struct mode_list list, const drmModeModeInfo *mode)
{
	return find_nearest(list, mode->hdisplay, mode->vdisplay, mode_hz(mode),
			    mode_hz(mode) / 100);
}

static const drmModeModeInfo *find_type(struct mode_list list, uint32_t type)
{
	for (int i = 0; i < list.count; i++)
		if (list.modes[i].type & type)
			return &list.modes[i];
	return NULL;
}

static const drmModeModeInfo *find_preferred(struct mode_list list)
{
	const drmModeModeInfo *preferred = find_type(list, DRM_MODE_TYPE_PREFERRED);

	return preferred ? preferred : list.modes;
}

static void offer(struct mode_choices *choices, const drmModeModeInfo *mode, const char *reason)
{
	if (!mode || mode->hdisplay > SURFACE_SIDE_MAX || mode->vdisplay > SURFACE_SIDE_MAX)
		return;
	for (int i = 0; i < choices->count; i++)
		if (mode_equal(&choices->options[i].mode, mode))
			return;
	choices->options[choices->count++] = (struct mode_option){*mode, reason};
}

/* We know the timings of the chips' two modes, so a screen need not list those. */
static void offer_exact(struct mode_choices *choices, struct display_mode wanted,
			const drmModeModeInfo *own, struct mode_list list)
{
	const drmModeModeInfo known[] = {mode_of_chip(&raybox_timing),
					 mode_of_chip(&nyancat_timing)};
	double hz = wanted.hz ? wanted.hz : mode_hz(own), slack = wanted.hz ? 1 : INFINITY;
	const drmModeModeInfo *mode = find_nearest(list, wanted.width, wanted.height, hz, slack);

	if (!mode)
		mode = find_nearest((struct mode_list){known, COUNT_OF(known)}, wanted.width,
				    wanted.height, hz, slack);
	offer(choices, mode, "as configured");
}

static void offer_automatic(struct mode_choices *choices, const drmModeModeInfo *own,
			    struct mode_list list)
{
	drmModeModeInfo vga = mode_of_chip(&raybox_timing);

	offer(choices, list.count ? find_like(list, own) : own, "the chip's mode");
	offer(choices, list.count ? find_like(list, &vga) : &vga, "for want of the chip's mode");
	if (list.count) {
		offer(choices, find_preferred(list), "the screen's preferred mode");
		offer(choices, &list.modes[list.count - 1], "the screen's smallest mode");
	}
}

void modes_choose(struct mode_choices *choices, struct display_mode wanted,
		  const struct vga_timing *chip, const drmModeConnector *connector, bool has_edid)
{
	int count = connector->count_modes;
	struct mode_list list = {count ? connector->modes : &(drmModeModeInfo){0}, count};
	drmModeModeInfo own = mode_of_chip(chip);

	choices->count = 0;
	/*
	 * For a screen without an EDID the kernel makes up a list. The only mode known to work is
	 * then the one that the operator booted with, which it marks as user-defined.
	 */
	if (!has_edid && (wanted.kind == MODE_AUTO || wanted.kind == MODE_PREFERRED))
		offer(choices, find_type(list, DRM_MODE_TYPE_USERDEF), "the kernel's video= mode");
	if (wanted.kind == MODE_AUTO && wanted.needs_room && count)
		offer(choices, find_preferred(list),
		      "the screen's preferred mode, as a scene needs the room");
	if (wanted.kind == MODE_AUTO)
		offer_automatic(choices, &own, list);
	else if (wanted.kind == MODE_EXACT)
		offer_exact(choices, wanted, &own, list);
	else if (wanted.kind == MODE_PREFERRED && count)
		offer(choices, find_preferred(list), "the screen's preferred mode");
	else
		offer(choices, &own, "the chip's mode");
}
