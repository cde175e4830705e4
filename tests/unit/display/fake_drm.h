/*
 * A stand-in for libdrm, for what QEMU's cards can't show. It is one card with two HDMI connectors,
 * each with a CRTC and a primary plane. Its device file is a FIFO, which carries the flip events.
 */
#pragma once

#include <semaphore.h>
#include <stdbool.h>
#include <xf86drmMode.h>

#include "video/surface.h"

enum {
	FAKE_PIPES = 2,
	FAKE_PADDING_BYTE = 0xa5,
};

enum fake_property {
	FAKE_FB_ID = 1,
	FAKE_PLANE_CRTC,
	FAKE_SRC_X,
	FAKE_SRC_Y,
	FAKE_SRC_W,
	FAKE_SRC_H,
	FAKE_CRTC_X,
	FAKE_CRTC_Y,
	FAKE_CRTC_W,
	FAKE_CRTC_H,
	FAKE_TYPE,
	FAKE_ROTATION,
	FAKE_DAMAGE_CLIPS,
	FAKE_SCALING_FILTER,
	FAKE_ACTIVE,
	FAKE_MODE_ID,
	FAKE_GAMMA_LUT,
	FAKE_CONNECTOR_CRTC,
	FAKE_DPMS,
	FAKE_LINK_STATUS,
	FAKE_EDID, /* a number that stands for a monitor, or 0 */
	FAKE_PROPERTIES,
};

struct fake_pipe {
	drmModeConnection connection;
	drmModeModeInfo listed[8];
	int listed_count;
	drmModeModeInfo mode;
	uint64_t values[FAKE_PROPERTIES];
};

struct fake_drm {
	struct fake_pipe pipes[FAKE_PIPES];

	/* What the driver is like. */
	bool no_atomic, no_page_flip, no_xrgb, no_vblanks;
	bool has_damage_clips, has_scaling_filter, refuses_scaling;
	uint32_t padding, refused_clock;

	/* Faults to come. */
	int flips_to_refuse, events_to_lose;
	bool refuses_everything;
	sem_t *probe_waits_for;

	/* What it has seen. */
	int mode_sets, switch_offs, flips, probes, flushes;
	struct rect damage;
	uintptr_t lost_flip_id;
};

extern struct fake_drm fake;

#define FAKE_NEAREST_NEIGHBOUR 7
#define FAKE_VBLANK_NS UINT64_C(123456789000)

/* The first connector has a screen that lists no modes. */
void fake_drm_reset(void);

/* The part of the framebuffer that a pipe's plane shows. */
struct surface fake_drm_on_screen(int pipe);

void fake_drm_send_event(uintptr_t flip_id);

/* Buffers, framebuffers and blobs that have not been freed. */
int fake_drm_objects_alive(void);
