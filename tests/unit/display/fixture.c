#include "fixture.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "display/kms/modes.h"

#define MODE(clock_khz, h1, h2, h3, h4, v1, v2, v3, v4)                                            \
	{                                                                                          \
		.clock = (clock_khz), .hdisplay = (h1), .hsync_start = (h2), .hsync_end = (h3),    \
		.htotal = (h4), .vdisplay = (v1), .vsync_start = (v2), .vsync_end = (v3),          \
		.vtotal = (v4), .flags = DRM_MODE_FLAG_NHSYNC | DRM_MODE_FLAG_NVSYNC               \
	}

const drmModeModeInfo vga60 = MODE(25175, 640, 656, 752, 800, 480, 490, 492, 525);
const drmModeModeInfo vga72 = MODE(31500, 640, 664, 704, 832, 480, 489, 492, 520);
const drmModeModeInfo xga = MODE(65000, 1024, 1048, 1184, 1344, 768, 771, 777, 806);
const drmModeModeInfo full_hd = MODE(148500, 1920, 2008, 2052, 2200, 1080, 1084, 1089, 1125);
const drmModeModeInfo full_hd_50 = MODE(148500, 1920, 2448, 2492, 2640, 1080, 1084, 1089, 1125);
const drmModeModeInfo spi_panel = MODE(1, 320, 320, 320, 320, 240, 240, 240, 240);

struct fixture fixture;

static sd_event *events;
static char root[64];
static const char *const made[] = {"/dev", "/dev/dri", "/dev/dri/card0"};

void fixture_hotplug(void)
{
	fake_hotplug_event();
	fixture_settle();
}

void fixture_retry(void)
{
	fake_hotplug_retry();
	fixture_settle();
}

static const char *under_root(const char *name)
{
	static char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s%s", root, name);
	return path;
}

int fixture_set_up(void **state)
{
	fake_drm_reset();
	fixture = (struct fixture){.settings.output = OUTPUT_DRM, .timing = &raybox_timing};
	snprintf(root, sizeof(root), "/tmp/beamd-XXXXXX");
	return !mkdtemp(root) || mkdir(under_root(made[0]), 0700) ||
	       mkdir(under_root(made[1]), 0700) || mkfifo(under_root(made[2]), 0600) ||
	       sd_event_new(&events) < 0;
}

int fixture_tear_down(void **state)
{
	display_free(fixture.display);
	sd_event_unref(events);
	for (size_t i = COUNT_OF(made); i-- > 0;)
		remove(under_root(made[i]));
	return rmdir(root) || fake_drm_objects_alive();
}

void fixture_list_modes(int pipe, const drmModeModeInfo *first, ...)
{
	struct fake_pipe *target = &fake.pipes[pipe];
	va_list rest;

	target->connection = DRM_MODE_CONNECTED;
	target->listed_count = 0;
	va_start(rest, first);
	for (const drmModeModeInfo *mode = first; mode;
	     mode = va_arg(rest, const drmModeModeInfo *))
		target->listed[target->listed_count++] = *mode;
	va_end(rest);
	target->listed[0].type = DRM_MODE_TYPE_PREFERRED;
}

static void on_changed(void *user)
{
	fixture.changes++;
}

static void on_shown(void *user, uint64_t when_ns)
{
	fixture.showings++;
	fixture.shown_ns = when_ns;
}

void fixture_start(void)
{
	struct display_listener listener = {.changed = on_changed, .shown = on_shown};
	struct problem problem;

	assert_int_equal(display_new_under(root, events, &fixture.settings, fixture.timing,
					   &listener, &fixture.display, &problem),
			 0);
	assert_int_equal(fixture.changes, 0);
	fixture_settle();
}

void fixture_settle(void)
{
	for (int turns = 0; sd_event_run(events, 0) > 0; turns++)
		assert_true(turns < 100);
}

static void wait_for_more(const int *count)
{
	for (int before = *count; *count == before;)
		assert_true(sd_event_run(events, 20 * US_PER_S) > 0);
	fixture_settle();
}

void fixture_wait_until_shown(void)
{
	wait_for_more(&fixture.showings);
}

void fixture_wait_until_changed(void)
{
	wait_for_more(&fixture.changes);
}

const struct picture *fixture_picture(int number)
{
	static struct raybox_frame kept;
	static const struct picture picture = {&raybox_frame_type, &kept, 0};
	struct raybox_registers registers = raybox_reset_registers;

	registers.value[RAYBOX_SKY] = (uint8_t)number;
	raybox_frame_steady(&kept, RAYBOX_DESIGN, &raybox_stock_rom, &registers, false);
	return &picture;
}

const struct picture *fixture_upright_picture(void)
{
	static struct canvas canvas;
	static struct picture picture;

	picture = picture_of_canvas(&canvas, false, 0);

	paint_canvas(&canvas, fixture_picture(1));
	return &picture;
}

void assert_on_screen(int pipe, const struct picture *picture)
{
	struct surface shown = fake_drm_on_screen(pipe), expected = shown;
	struct orientation orientation = {fixture.settings.quarter_turns,
					  fixture.settings.upright == UPRIGHT_YES};
	int wrong_rows = 0;

	expected.pitch = (size_t)shown.width * pixel_format_bytes(shown.format);
	expected.pixels = malloc(expected.pitch * (size_t)shown.height);
	paint(&expected, orientation, picture);
	for (size_t y = 0; y < (size_t)shown.height; y++)
		wrong_rows +=
			memcmp((char *)shown.pixels + y * shown.pitch,
			       (char *)expected.pixels + y * expected.pitch, expected.pitch) != 0;
	free(expected.pixels);
	assert_int_equal(wrong_rows, 0);
}

enum display_show_result fixture_offer(const struct picture *picture)
{
	struct layout layout = layout_of_picture(picture, fixture.settings.upright == UPRIGHT_YES);

	return display_show(fixture.display, &layout);
}

void fixture_show(int pipe, const struct picture *picture)
{
	assert_int_equal(fixture_offer(picture), SHOW_PENDING);
	fixture_wait_until_shown();
	assert_on_screen(pipe, picture);
}

void assert_state(enum presence presence, const char *part_of_detail)
{
	const struct device_state *state = display_state(fixture.display);

	if (state->presence != presence || !strstr(state->detail, part_of_detail))
		fail_msg("the state is %d, %s", state->presence, state->detail);
}

void assert_mode(int pipe, const drmModeModeInfo *mode)
{
	assert_string_equal(mode_name(&fake.pipes[pipe].mode).text, mode_name(mode).text);
	assert_true(mode_equal(&fake.pipes[pipe].mode, mode));
}

json_int_t fixture_count(const char *counter)
{
	json_t *devices = json_object();
	json_int_t count = -1;

	display_report(fixture.display, devices);
	json_unpack(devices, "{s{sI}}", "display", counter, &count);
	json_decref(devices);
	return count;
}
