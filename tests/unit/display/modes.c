/* Which mode and connector a screen gets, and how the picture is fitted to it. */
#include "fixture.h"

static void configure_mode(const char *text)
{
	struct problem problem;

	assert_int_equal(display_mode_parse(text, &fixture.settings.mode, &problem), 0);
}

static void start_with_the_cat(void)
{
	fixture.timing = &nyancat_timing;
	fixture_start();
}

static void a_screen_that_lists_the_chips_mode_gets_it(void **state)
{
	fixture_list_modes(0, &full_hd, &vga60, &vga72, NULL);
	start_with_the_cat();
	assert_mode(0, &vga72);
	assert_state(PRESENCE_PRESENT, "640x480@72.81, the chip's mode");
}

static void a_scene_that_needs_room_gets_the_preferred_mode(void **state)
{
	fixture_list_modes(0, &full_hd, &vga60, NULL);
	fixture_start();
	assert_mode(0, &vga60);
	display_set_needs_room(fixture.display, true);
	fixture_wait_until_changed();
	assert_mode(0, &full_hd);
	assert_state(PRESENCE_PRESENT, "a scene needs the room");
}

static void a_screen_that_lists_nothing_gets_the_chips_mode(void **state)
{
	start_with_the_cat();
	assert_mode(0, &vga72);
}

static void a_screen_without_72_hz_gets_60(void **state)
{
	fixture_list_modes(0, &full_hd, &vga60, NULL);
	start_with_the_cat();
	assert_mode(0, &vga60);
	assert_state(PRESENCE_PRESENT, "640x480@59.94, for want of the chip's mode");
}

static void a_screen_without_640x480_gets_its_preferred_mode(void **state)
{
	fixture_list_modes(0, &full_hd, &xga, NULL);
	fake.pipes[0].listed[0].type = 0;
	fake.pipes[0].listed[1].type = DRM_MODE_TYPE_PREFERRED;
	fixture_start();
	assert_mode(0, &xga);
	assert_state(PRESENCE_PRESENT, "the screen's preferred mode");
	fixture_show(0, fixture_picture(1));
}

static void the_boot_mode_wins_only_on_a_screen_without_an_edid(void **state)
{
	fixture_list_modes(0, &xga, &vga60, &full_hd_50, NULL);
	fake.pipes[0].listed[0].type = DRM_MODE_TYPE_DRIVER;
	fake.pipes[0].listed[2].type = DRM_MODE_TYPE_USERDEF;
	fixture_start();
	assert_mode(0, &full_hd_50);
	assert_state(PRESENCE_PRESENT, "video= mode");

	fake.pipes[0].values[FAKE_EDID] = 1;
	fixture_hotplug();
	assert_mode(0, &vga60);
}

static void a_televisions_60_00_hz_counts_as_the_chips_mode(void **state)
{
	drmModeModeInfo television = vga60;

	television.clock = 25200;
	fixture_list_modes(0, &full_hd, &television, NULL);
	fixture_start();
	assert_mode(0, &television);
}

static void a_mode_that_the_driver_refuses_gives_way_to_the_next(void **state)
{
	fixture_list_modes(0, &xga, &vga60, &vga72, NULL);
	fake.refused_clock = vga72.clock;
	start_with_the_cat();
	assert_mode(0, &vga60);
	fixture_hotplug();
	assert_int_equal(fake.mode_sets, 1);
}

static void each_kind_of_mode_can_be_forced(void **state)
{
	static const struct {
		const char *text;
		const drmModeModeInfo *mode;
	} cases[] = {
		{"chip", &vga72},        {"640x480@60", &vga60},        {"640x480@72", &vga72},
		{"preferred", &full_hd}, {"1920x1080@50", &full_hd_50}, {"1920x1080", &full_hd},
		{"1024x768", &xga},
	};

	fixture_list_modes(0, &full_hd, &full_hd_50, &xga, NULL);
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		display_free(fixture.display);
		fixture.changes = 0;
		configure_mode(cases[i].text);
		start_with_the_cat();
		assert_mode(0, cases[i].mode);
	}
}

static void a_forced_mode_that_is_not_listed_names_those_that_are(void **state)
{
	fixture_list_modes(0, &full_hd, &xga, NULL);
	configure_mode("800x600");
	fixture_start();
	assert_state(PRESENCE_BLOCKED, "can be auto, 1920x1080@60.00, 1024x768@60.00");
	assert_int_equal(fake.mode_sets, 0);
}

static void a_forced_mode_that_is_refused_does_not_fall_back(void **state)
{
	fixture_list_modes(0, &xga, &vga60, NULL);
	fake.refused_clock = vga72.clock;
	configure_mode("chip");
	start_with_the_cat();
	assert_state(PRESENCE_BLOCKED, "refuses 640x480@72.81 on HDMI-A-1");
	assert_int_equal(fake.mode_sets, 0);
}

static void a_change_of_chip_sets_a_mode_only_if_another_suits_it(void **state)
{
	fixture_list_modes(0, &xga, &vga60, NULL);
	fixture_start();
	display_set_timing(fixture.display, &nyancat_timing);
	display_set_timing(fixture.display, &raybox_timing);
	assert_int_equal(fake.mode_sets, 1);

	fixture_list_modes(0, &xga, &vga60, &vga72, NULL);
	display_set_timing(fixture.display, &nyancat_timing);
	assert_mode(0, &vga72);
	assert_int_equal(fixture_count("mode_sets"), 2);
	fixture_show(0, fixture_picture(1));
}

static void the_refresh_is_the_modes(void **state)
{
	fixture_list_modes(0, &full_hd_50, NULL);
	fixture_start();
	assert_int_equal(display_refresh(fixture.display).period_ns, 20000000);
	assert_int_equal(display_refresh(fixture.display).vblank_ns, FAKE_VBLANK_NS);
	assert_in_range(display_refresh(fixture.display).blanking_ns, 799900, 800000);
	fake.no_vblanks = true;
	assert_int_equal(display_refresh(fixture.display).vblank_ns, 0);
}

static void the_size_is_the_modes_as_the_viewer_sees_it(void **state)
{
	fixture_list_modes(0, &xga, NULL);
	fixture.settings.quarter_turns = 1;
	fixture_start();
	assert_int_equal(display_size(fixture.display).width, 768);
	assert_int_equal(display_size(fixture.display).height, 1024);
	display_suspend(fixture.display, true);
	assert_int_equal(display_size(fixture.display).width, 480);
}

static void an_spi_panel_has_no_refresh(void **state)
{
	fixture_list_modes(0, &spi_panel, NULL);
	fixture_start();
	assert_int_equal(display_refresh(fixture.display).period_ns, 0);
	fixture_show(0, fixture_picture(1));
}

static void assert_plane_covers(int x, int y, int width, int height)
{
	const uint64_t expected[] = {(uint64_t)x, (uint64_t)y, (uint64_t)width, (uint64_t)height};

	assert_memory_equal(&fake.pipes[0].values[FAKE_CRTC_X], expected, sizeof(expected));
}

static void a_plane_with_a_sharp_filter_does_the_scaling(void **state)
{
	fixture_list_modes(0, &full_hd, NULL);
	fake.has_scaling_filter = true;
	fixture_start();
	fixture_show(0, fixture_picture(1));
	assert_int_equal(fake_drm_on_screen(0).width, 640);
	assert_int_equal(fake.pipes[0].values[FAKE_SCALING_FILTER], FAKE_NEAREST_NEIGHBOUR);
	assert_plane_covers(240, 0, 1440, 1080);
}

static void a_scaling_plane_follows_the_pictures_shape(void **state)
{
	fixture_list_modes(0, &full_hd, NULL);
	fake.has_scaling_filter = true;
	fixture.settings.upright = UPRIGHT_YES;
	fixture_start();
	for (int i = 0; i < 3; i++) {
		fixture_show(0, fixture_picture(1));
		fixture_show(0, fixture_picture(2 + i));
		assert_plane_covers(555, 0, 810, 1080);
		fixture_show(0, fixture_upright_picture());
		assert_plane_covers(240, 0, 1440, 1080);
	}
	assert_int_equal(fake.mode_sets, 1);
}

static void assert_software_scales(void)
{
	fixture_list_modes(0, &xga, NULL);
	fixture_start();
	fixture_show(0, fixture_picture(1));
	assert_int_equal(fake_drm_on_screen(0).width, 1024);
	assert_plane_covers(0, 0, 1024, 768);
}

static void a_plane_that_would_blur_leaves_scaling_to_software(void **state)
{
	assert_software_scales();
}

static void a_plane_that_fails_the_test_leaves_scaling_to_software(void **state)
{
	fake.has_scaling_filter = fake.refuses_scaling = true;
	assert_software_scales();
}

static void a_connector_can_be_named_in_any_case(void **state)
{
	fixture_list_modes(1, &xga, NULL);
	fixture.settings = (struct display_settings){.output = OUTPUT_DRM, .connector = "hdmi-a-2"};
	fixture_start();
	fixture_show(1, fixture_picture(1));
	assert_false(fake.pipes[0].values[FAKE_ACTIVE]);
}

static void a_wrong_connector_name_gets_the_right_ones(void **state)
{
	fixture.settings = (struct display_settings){.output = OUTPUT_DRM, .connector = "HDMI-1"};
	fixture_start();
	assert_state(PRESENCE_ABSENT, "display.connector can be HDMI-A-1, HDMI-A-2");
	assert_false(display_covers_console(fixture.display));
}

static void a_connector_that_cannot_tell_serves_until_one_has_a_screen(void **state)
{
	fake.pipes[0].connection = DRM_MODE_UNKNOWNCONNECTION;
	fixture_start();
	assert_state(PRESENCE_UNKNOWN, "HDMI-A-1");
	fixture_show(0, fixture_picture(1));

	fixture_list_modes(1, &xga, NULL);
	fixture_hotplug();
	assert_state(PRESENCE_PRESENT, "HDMI-A-2");
	fixture_show(1, fixture_picture(1));
	assert_false(fake.pipes[0].values[FAKE_ACTIVE]);
}

static void a_second_screen_does_not_take_the_picture_from_the_first(void **state)
{
	fake.pipes[0].connection = DRM_MODE_DISCONNECTED;
	fixture_list_modes(1, &xga, NULL);
	fixture_start();
	fixture_list_modes(0, &xga, NULL);
	fixture_hotplug();
	assert_state(PRESENCE_PRESENT, "HDMI-A-2");
	assert_int_equal(fake.mode_sets, 1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		FIXTURE_TEST(a_screen_that_lists_the_chips_mode_gets_it),
		FIXTURE_TEST(a_scene_that_needs_room_gets_the_preferred_mode),
		FIXTURE_TEST(a_screen_that_lists_nothing_gets_the_chips_mode),
		FIXTURE_TEST(a_screen_without_72_hz_gets_60),
		FIXTURE_TEST(a_screen_without_640x480_gets_its_preferred_mode),
		FIXTURE_TEST(the_boot_mode_wins_only_on_a_screen_without_an_edid),
		FIXTURE_TEST(a_televisions_60_00_hz_counts_as_the_chips_mode),
		FIXTURE_TEST(a_mode_that_the_driver_refuses_gives_way_to_the_next),
		FIXTURE_TEST(each_kind_of_mode_can_be_forced),
		FIXTURE_TEST(a_forced_mode_that_is_not_listed_names_those_that_are),
		FIXTURE_TEST(a_forced_mode_that_is_refused_does_not_fall_back),
		FIXTURE_TEST(a_change_of_chip_sets_a_mode_only_if_another_suits_it),
		FIXTURE_TEST(the_refresh_is_the_modes),
		FIXTURE_TEST(the_size_is_the_modes_as_the_viewer_sees_it),
		FIXTURE_TEST(an_spi_panel_has_no_refresh),
		FIXTURE_TEST(a_plane_with_a_sharp_filter_does_the_scaling),
		FIXTURE_TEST(a_scaling_plane_follows_the_pictures_shape),
		FIXTURE_TEST(a_plane_that_would_blur_leaves_scaling_to_software),
		FIXTURE_TEST(a_plane_that_fails_the_test_leaves_scaling_to_software),
		FIXTURE_TEST(a_connector_can_be_named_in_any_case),
		FIXTURE_TEST(a_wrong_connector_name_gets_the_right_ones),
		FIXTURE_TEST(a_connector_that_cannot_tell_serves_until_one_has_a_screen),
		FIXTURE_TEST(a_second_screen_does_not_take_the_picture_from_the_first),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
