/* Buffers and flips on odd drivers, and recovery from their faults. */
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "fixture.h"

static void start_and_show(void)
{
	fixture_start();
	fixture_show(0, fixture_picture(1));
}

/* The debug overlay covers only a corner. */
static const struct picture *with_overlay(void)
{
	static struct raybox_frame frame;
	static const struct picture picture = {&raybox_frame_type, &frame, 0};

	frame = *(const struct raybox_frame *)fixture_picture(1)->frame;
	frame.debug = true;
	return &picture;
}

static void assert_damage_is_the_overlay(void)
{
	struct rect expected = picture_change(fixture_picture(1), with_overlay());

	assert_in_range(expected.width * expected.height, 1, VGA_PIXELS / 2);
	assert_memory_equal(&fake.damage, &expected, sizeof(expected));
}

static void flips_alternate_between_two_buffers(void **state)
{
	start_and_show();
	void *first = fake_drm_on_screen(0).pixels;
	fixture_show(0, fixture_picture(2));
	assert_ptr_not_equal(fake_drm_on_screen(0).pixels, first);
	fixture_show(0, fixture_picture(3));
	assert_ptr_equal(fake_drm_on_screen(0).pixels, first);
	assert_int_equal(fixture.shown_ns, FAKE_VBLANK_NS);
	assert_int_equal(fixture_count("flips"), 3);
}

static void a_still_picture_is_neither_flipped_nor_polled(void **state)
{
	start_and_show();
	int probes = fake.probes;
	assert_int_equal(fixture_offer(fixture_picture(1)), SHOW_DONE);
	assert_false(fake_hotplug_keeps_trying());
	fixture_retry();
	assert_int_equal(fake.flips, 1);
	assert_int_equal(fake.probes, probes);
}

static void padded_rows_are_honoured_and_their_padding_left_alone(void **state)
{
	unsigned char padding[100];

	fake.padding = sizeof(padding);
	memset(padding, FAKE_PADDING_BYTE, sizeof(padding));
	fixture_start();
	for (int i = 0; i < 3; i++) {
		fixture_show(0, fixture_picture(i));

		struct surface shown = fake_drm_on_screen(0);
		for (size_t y = 1; y <= VGA_HEIGHT; y++)
			assert_memory_equal((char *)shown.pixels + y * shown.pitch -
						    sizeof(padding),
					    padding, sizeof(padding));
	}
}

static void a_card_without_xrgb_gets_rgb565(void **state)
{
	fake.no_xrgb = true;
	start_and_show();
	assert_int_equal(fake_drm_on_screen(0).format, PIXEL_RGB565);
}

static void damage_clips_cover_what_differs_from_the_screen(void **state)
{
	fake.has_damage_clips = true;
	start_and_show();
	assert_int_equal(fake.damage.width * fake.damage.height, VGA_PIXELS);
	fixture_show(0, with_overlay());
	assert_damage_is_the_overlay();
	fixture_show(0, fixture_picture(1));
	assert_damage_is_the_overlay();
}

static void a_card_without_atomic_gets_legacy_flips(void **state)
{
	fake.no_atomic = true;
	start_and_show();
	fixture_show(0, fixture_picture(2));
	assert_int_equal(fake.flips, 2);
}

static void a_card_that_cannot_flip_is_told_what_was_drawn(void **state)
{
	fake.no_atomic = fake.no_page_flip = true;
	fixture_start();
	assert_int_equal(fixture_offer(fixture_picture(1)), SHOW_DONE);
	assert_on_screen(0, fixture_picture(1));

	int mode_sets = fake.mode_sets;
	assert_int_equal(fixture_offer(with_overlay()), SHOW_DONE);
	assert_on_screen(0, with_overlay());
	assert_damage_is_the_overlay();
	assert_int_equal(fake.flushes, 1);
	assert_int_equal(fake.mode_sets, mode_sets);
}

static void a_refused_flip_is_tried_again(void **state)
{
	start_and_show();
	fake.flips_to_refuse = 1;
	assert_int_equal(fixture_offer(fixture_picture(2)), SHOW_RETRY);
	assert_on_screen(0, fixture_picture(1));
	fixture_show(0, fixture_picture(2));
	assert_int_equal(fixture_count("refused_flips"), 1);
}

static void a_card_that_stays_busy_gets_the_picture_in_a_mode_set(void **state)
{
	start_and_show();
	fake.flips_to_refuse = INT_MAX;
	for (int tries = 0; fixture_offer(fixture_picture(2)) == SHOW_RETRY; tries++) {
		assert_true(tries < 100);
		usleep(50000);
	}
	assert_on_screen(0, fixture_picture(2));
	assert_int_equal(fake.mode_sets, 2);
}

static void a_lost_flip_event_is_given_up_on_and_a_late_one_ignored(void **state)
{
	start_and_show();
	int changes = fixture.changes;
	fake.events_to_lose = 2;
	fixture_show(0, fixture_picture(2));
	assert_int_equal(fixture_count("lost_flips"), 1);
	assert_true(fixture.changes > changes);

	uintptr_t late = fake.lost_flip_id;
	assert_int_equal(fixture_offer(fixture_picture(2)), SHOW_PENDING);
	fake_drm_send_event(late);
	fixture_settle();
	assert_int_equal(fixture.showings, 1 + fixture_count("lost_flips"));
	fake_drm_send_event(fake.lost_flip_id);
	fixture_settle();
	assert_int_equal(fixture.showings, 3);
	fixture_show(0, fixture_picture(3));
}

static void a_flip_in_flight_is_announced_when_the_card_is_let_go(void **state)
{
	fixture_start();
	fake.events_to_lose = 1;
	assert_int_equal(fixture_offer(fixture_picture(1)), SHOW_PENDING);
	display_suspend(fixture.display, true);
	assert_int_equal(fixture.showings, 0);
	fixture_settle();
	assert_int_equal(fixture.showings, 1);
	assert_false(display_covers_console(fixture.display));
	assert_int_equal(fake_drm_objects_alive(), 0);

	fixture_hotplug();
	assert_state(PRESENCE_OFF, "text console");
	display_suspend(fixture.display, false);
	assert_true(display_covers_console(fixture.display));
	fixture_show(0, fixture_picture(1));
}

static void a_failed_link_is_trained_again(void **state)
{
	start_and_show();
	fixture_hotplug();
	assert_int_equal(fake.mode_sets, 1);
	fake.pipes[0].values[FAKE_LINK_STATUS] = DRM_MODE_LINK_STATUS_BAD;
	fixture_hotplug();
	assert_int_equal(fake.pipes[0].values[FAKE_LINK_STATUS], DRM_MODE_LINK_STATUS_GOOD);
	assert_on_screen(0, fixture_picture(1));
}

static void put_to_sleep(void)
{
	fake.pipes[0].values[FAKE_DPMS] = DRM_MODE_DPMS_OFF;
	fake.pipes[0].values[FAKE_ACTIVE] = 0;
}

static void a_sleeping_screen_is_woken_by_an_event_or_a_picture(void **state)
{
	start_and_show();
	put_to_sleep();
	fixture_hotplug();
	assert_on_screen(0, fixture_picture(1));
	put_to_sleep();
	assert_int_equal(fixture_offer(fixture_picture(2)), SHOW_DONE);
	assert_on_screen(0, fixture_picture(2));
	assert_int_equal(fake.pipes[0].values[FAKE_DPMS], DRM_MODE_DPMS_ON);
	fixture_show(0, fixture_picture(3));
}

static void a_sleeping_screen_on_a_legacy_card_is_woken_too(void **state)
{
	fake.no_atomic = true;
	a_sleeping_screen_is_woken_by_an_event_or_a_picture(state);
}

static void a_driver_that_refuses_everything_is_tried_until_it_relents(void **state)
{
	start_and_show();
	fake.refuses_everything = true;
	assert_int_equal(fixture_offer(fixture_picture(2)), SHOW_DONE);
	fixture_settle();
	assert_state(PRESENCE_BLOCKED, "the fake driver refuses");
	assert_true(fake_hotplug_keeps_trying());
	fixture_retry();
	fake.refuses_everything = false;
	fixture_retry();
	fixture_show(0, fixture_picture(2));
}

static void a_monitor_swapped_for_another_gets_its_own_mode(void **state)
{
	fixture_list_modes(0, &full_hd, &vga60, NULL);
	start_and_show();
	int changes = fixture.changes;
	fixture_list_modes(0, &xga, NULL);
	fixture_hotplug();
	assert_mode(0, &xga);
	assert_true(fixture.changes > changes);
	fixture_show(0, fixture_picture(1));
}

static void another_monitor_in_the_same_mode_has_the_signal_stopped_first(void **state)
{
	fake.pipes[0].values[FAKE_EDID] = 1;
	start_and_show();
	/* One read of the EDID fails. */
	for (int edid = 0; edid <= 1; edid++) {
		fake.pipes[0].values[FAKE_EDID] = edid;
		fixture_hotplug();
		assert_int_equal(fake.switch_offs, 0);
	}

	fake.pipes[0].values[FAKE_EDID] = 2;
	fixture_hotplug();
	assert_int_equal(fake.switch_offs, 1);
	fixture_show(0, fixture_picture(1));

	fake.pipes[0].connection = DRM_MODE_DISCONNECTED;
	fixture_hotplug();
	fake.pipes[0].connection = DRM_MODE_CONNECTED;
	fixture_hotplug();
	assert_int_equal(fake.switch_offs, 2);
	fixture_show(0, fixture_picture(1));
}

static sem_t monitor_answers;

static void start_a_slow_probe(void)
{
	start_and_show();
	sem_init(&monitor_answers, 0, 0);
	fake.probe_waits_for = &monitor_answers;
	fixture_hotplug();
	assert_state(PRESENCE_BLOCKED, "slow to probe");
}

static void a_slow_probe_leaves_the_loop_running_and_the_card_alone(void **state)
{
	start_a_slow_probe();
	assert_int_equal(fixture_offer(fixture_picture(2)), SHOW_DONE);
	assert_int_equal(display_refresh(fixture.display).vblank_ns, 0);
	assert_int_equal(fixture_count("flips"), 1);
	assert_true(display_covers_console(fixture.display));
	fixture_retry();

	sem_post(&monitor_answers);
	fixture_wait_until_changed();
	assert_state(PRESENCE_PRESENT, "HDMI-A-1");
	assert_int_equal(fake.mode_sets, 1);
	fixture_show(0, fixture_picture(2));
}

static void what_is_asked_during_a_slow_probe_is_done_after_it(void **state)
{
	start_a_slow_probe();
	display_set_power(fixture.display, false);
	fixture_settle();
	sem_post(&monitor_answers);
	fixture_wait_until_changed();
	assert_false(fake.pipes[0].values[FAKE_ACTIVE]);
}

static void a_slow_probe_lets_the_card_go_when_nobody_waits_for_it(void **state)
{
	start_a_slow_probe();
	display_suspend(fixture.display, true);
	assert_int_not_equal(fake_drm_objects_alive(), 0);
	sem_post(&monitor_answers);
	for (int tries = 0; fake_drm_objects_alive(); tries++) {
		assert_true(tries < 2000);
		usleep(10000);
	}
}

static void the_console_stays_covered_while_the_screen_is_unplugged(void **state)
{
	start_and_show();
	fake.pipes[0].connection = DRM_MODE_DISCONNECTED;
	fixture_hotplug();
	assert_state(PRESENCE_ABSENT, "no screen on HDMI-A-1, HDMI-A-2");
	assert_true(display_covers_console(fixture.display) && fake_hotplug_keeps_trying());
	assert_int_equal(fixture_offer(fixture_picture(2)), SHOW_DONE);

	fixture_list_modes(1, &xga, NULL);
	fixture_retry();
	fixture_show(1, fixture_picture(2));
}

static void the_console_is_covered_before_the_first_screen_comes(void **state)
{
	fake.pipes[0].connection = DRM_MODE_DISCONNECTED;
	fixture_start();
	assert_state(PRESENCE_ABSENT, "no screen on");
	assert_true(display_covers_console(fixture.display));
	display_suspend(fixture.display, true);
	assert_false(display_covers_console(fixture.display));
	display_suspend(fixture.display, false);

	fixture_list_modes(0, &xga, NULL);
	fixture_retry();
	fixture_show(0, fixture_picture(1));
}

static void a_screen_that_is_switched_off_stays_off_through_hotplug_unpolled(void **state)
{
	start_and_show();
	display_set_power(fixture.display, false);
	assert_false(fake.pipes[0].values[FAKE_ACTIVE]);
	assert_int_equal(fixture_offer(fixture_picture(2)), SHOW_DONE);

	fake.pipes[0].connection = DRM_MODE_DISCONNECTED;
	fixture_hotplug();
	assert_false(fake_hotplug_keeps_trying());
	fixture_list_modes(0, &xga, NULL);
	fixture_hotplug();
	assert_false(fake.pipes[0].values[FAKE_ACTIVE] || fake_hotplug_keeps_trying());
	assert_state(PRESENCE_OFF, "switched off");
	assert_true(display_covers_console(fixture.display));

	int changes = fixture.changes;
	display_set_power(fixture.display, true);
	fixture_settle();
	assert_true(fixture.changes > changes);
	assert_mode(0, &xga);
	fixture_show(0, fixture_picture(2));
}

static void a_legacy_card_is_switched_off_too(void **state)
{
	fake.no_atomic = true;
	a_screen_that_is_switched_off_stays_off_through_hotplug_unpolled(state);
}

static void what_the_last_master_left_behind_is_undone(void **state)
{
	fake.pipes[0].values[FAKE_GAMMA_LUT] = 5;
	fake.pipes[0].values[FAKE_ROTATION] = DRM_MODE_ROTATE_180;
	start_and_show();
	assert_int_equal(fake.pipes[0].values[FAKE_GAMMA_LUT], 0);
	assert_int_equal(fake.pipes[0].values[FAKE_ROTATION], DRM_MODE_ROTATE_0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		FIXTURE_TEST(flips_alternate_between_two_buffers),
		FIXTURE_TEST(a_still_picture_is_neither_flipped_nor_polled),
		FIXTURE_TEST(padded_rows_are_honoured_and_their_padding_left_alone),
		FIXTURE_TEST(a_card_without_xrgb_gets_rgb565),
		FIXTURE_TEST(damage_clips_cover_what_differs_from_the_screen),
		FIXTURE_TEST(a_card_without_atomic_gets_legacy_flips),
		FIXTURE_TEST(a_card_that_cannot_flip_is_told_what_was_drawn),
		FIXTURE_TEST(a_refused_flip_is_tried_again),
		FIXTURE_TEST(a_card_that_stays_busy_gets_the_picture_in_a_mode_set),
		FIXTURE_TEST(a_lost_flip_event_is_given_up_on_and_a_late_one_ignored),
		FIXTURE_TEST(a_flip_in_flight_is_announced_when_the_card_is_let_go),
		FIXTURE_TEST(a_failed_link_is_trained_again),
		FIXTURE_TEST(a_sleeping_screen_is_woken_by_an_event_or_a_picture),
		FIXTURE_TEST(a_sleeping_screen_on_a_legacy_card_is_woken_too),
		FIXTURE_TEST(a_driver_that_refuses_everything_is_tried_until_it_relents),
		FIXTURE_TEST(a_monitor_swapped_for_another_gets_its_own_mode),
		FIXTURE_TEST(another_monitor_in_the_same_mode_has_the_signal_stopped_first),
		FIXTURE_TEST(a_slow_probe_leaves_the_loop_running_and_the_card_alone),
		FIXTURE_TEST(what_is_asked_during_a_slow_probe_is_done_after_it),
		FIXTURE_TEST(a_slow_probe_lets_the_card_go_when_nobody_waits_for_it),
		FIXTURE_TEST(the_console_stays_covered_while_the_screen_is_unplugged),
		FIXTURE_TEST(the_console_is_covered_before_the_first_screen_comes),
		FIXTURE_TEST(a_screen_that_is_switched_off_stays_off_through_hotplug_unpolled),
		FIXTURE_TEST(a_legacy_card_is_switched_off_too),
		FIXTURE_TEST(what_the_last_master_left_behind_is_undone),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
