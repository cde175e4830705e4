/* A display on the stand-in card, and what its listener has heard. */
#pragma once

#include "chips/nyancat/nyancat.h"
#include "chips/raybox/raybox.h"
#include "display/output.h"
#include "fake_drm.h"
#include "fake_hotplug.h"
#include "unit.h"

#define FIXTURE_TEST(test) cmocka_unit_test_setup_teardown(test, fixture_set_up, fixture_tear_down)

extern struct fixture {
	struct display_settings settings; /* the output is drm until a test says otherwise */
	const struct vga_timing *timing;
	struct display *display;
	int changes, showings;
	uint64_t shown_ns;
} fixture;

extern const drmModeModeInfo vga60, vga72, xga, full_hd, full_hd_50, spi_panel;

int fixture_set_up(void **state);
int fixture_tear_down(void **state);

/* The first is the preferred one. NULL ends them. */
void fixture_list_modes(int pipe, const drmModeModeInfo *first, ...);

void fixture_start(void);

/* Runs the loop until it has nothing to do. */
void fixture_settle(void);
void fixture_wait_until_shown(void);
void fixture_wait_until_changed(void);

/* A udev event, or the retry that comes each second. */
void fixture_hotplug(void);
void fixture_retry(void);

/* Different numbers give different pictures of the ray caster. */
const struct picture *fixture_picture(int number);
const struct picture *fixture_upright_picture(void);

enum display_show_result fixture_offer(const struct picture *picture);

/* Shows it, and checks that the pipe's plane then has the pixels that paint() gives. */
void fixture_show(int pipe, const struct picture *picture);
void assert_on_screen(int pipe, const struct picture *picture);

void assert_state(enum presence presence, const char *part_of_detail);
void assert_mode(int pipe, const drmModeModeInfo *mode);
json_int_t fixture_count(const char *counter);
