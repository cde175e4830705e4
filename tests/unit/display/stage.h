/* A display on the stand-in card, and what its listener has heard. */
#pragma once

#include "chips/raybox/raybox.h"
#include "display/backend.h"
#include "fake_drm.h"
#include "unit.h"

#define STAGE_TEST(test) cmocka_unit_test_setup_teardown(test, stage_set_up, stage_tear_down)

extern struct stage {
	struct display_settings settings; /* the output is drm until a test says otherwise */
	const struct vga_timing *timing;
	struct display *display;
	int changes, showings;
	uint64_t shown_ns;
	bool keeps_trying;
} stage;

extern const drmModeModeInfo vga60, vga72, xga, full_hd, full_hd_50, spi_panel;

int stage_set_up(void **state);
int stage_tear_down(void **state);

/* The first is the preferred one. NULL ends them. */
void stage_list_modes(int pipe, const drmModeModeInfo *first, ...);

void stage_start(void);

/* Runs the loop until it has nothing to do. */
void stage_settle(void);
void stage_wait_until_shown(void);

/* A udev event, or the retry that comes each second. */
void stage_hotplug(void);
void stage_retry(void);

/* Different numbers give different pictures of the ray caster. */
const struct picture *stage_picture(int number);
const struct picture *stage_upright_picture(void);

/* Shows it, and checks that the pipe's plane then has the pixels that paint() gives. */
void stage_show(int pipe, const struct picture *picture);
void assert_on_screen(int pipe, const struct picture *picture);

void assert_state(enum presence presence, const char *part_of_detail);
void assert_mode(int pipe, const drmModeModeInfo *mode);
json_int_t stage_count(const char *counter);
