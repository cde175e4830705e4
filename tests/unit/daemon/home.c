/*
 * After any run of commands, presses, jams and reloads, and then silence, home is on screen within
 * the time that the manual states: `script_idle` after the last write, `idle` after the last input,
 * and two minutes more if something is still held.
 */
#include "base/random.h"
#include "simulation.h"

static uint64_t seed;

#define PICK(list) (list)[random_below(&seed, COUNT_OF(list))]

/* Any of these may be bound to a key, too. */
static const char *const commands[] = {
	"pov 5.5 3.5 --angle 30",
	"pov 0.5 0.5 --angle 0",
	"sky 57",
	"leak 63",
	"spi pov 00000000000000000000",
	"reset",
	"pin reset on",
	"pin reset off",
	"pin reset toggle",
	"pin debug toggle",
	"pin inc_px on",
	"pin inc_py toggle",
	"pin reg on",
	"scene nyancat",
	"scene compare",
	"scene gone",
	"scene hall",
	"next",
	"tour",
	"beam on",
	"beam off",
	"beam toggle-pause",
	"beam step line",
	"beam speed 1",
	"play forward",
	"play turn-left 0.3",
	"play stop",
	"play fire",
	"play look 90",
	"play zoom 9",
	"play sky 1",
	"play map toggle",
	"play noclip toggle",
	"play crawl toggle",
	"play run toggle",
};

/* By the number of the control, less one. The first five may stay held: they jam. */
static const char *const holds[] = {"play forward", "play turn-right", "play run", "pin reset",
				    "pin reset",    "pin inc_px",      "pin debug"};
enum {
	JAMMABLE = 5
};

static const char *const playlists[] = {"raybox", "nyancat:7, silicon:7",
					"gone:3, compare:5, raybox:5:beam", "nyancat",
					"nyancat:4, warren:6, hall:5:beam"};

static struct {
	bool has_drifted; /* by a demo pin that was held for longer than its visit */
	bool scripts_write, is_held[COUNT_OF(holds)];
	uint64_t last_write_ns, last_input_ns, last_press_ns, reset_pressed_ns;
} run;

static void set_hold(uint32_t index, bool on)
{
	char line[40];

	snprintf(line, sizeof(line), "%s %s", holds[index],
		 !on                                   ? "off"
		 : index < 2 && random_below(&seed, 2) ? "0.5"
						       : "on");
	sim_command(ORIGIN_VISITOR, index + 1, line);
	run.last_input_ns = sim.now_ns;
	if (on && !run.is_held[index])
		run.last_press_ns = sim.now_ns;
	if (on && strstr(line, "reset"))
		run.reset_pressed_ns = sim.now_ns;
	run.is_held[index] = on;
}

static void do_something(void)
{
	const char *command = PICK(commands);
	uint32_t choice = random_below(&seed, 20);

	if (choice < 6 && run.scripts_write) {
		sim_command(ORIGIN_SCRIPT, 0, command);
		run.last_write_ns = sim.now_ns;
	} else if (choice < 12) {
		sim_command(ORIGIN_VISITOR, 0, command);
		run.last_input_ns = sim.now_ns;
		if (strstr(command, "pin reset"))
			run.reset_pressed_ns = sim.now_ns;
	} else if (choice < 19) {
		set_hold(random_below(&seed, COUNT_OF(holds)), random_below(&seed, 3));
	} else {
		sim_set("kiosk", "playlist", PICK(playlists));
		sim_set("kiosk", "idle", random_below(&seed, 2) ? "3" : "30");
		sim_reload();
	}
}

static bool is_black(void)
{
	return kiosk.stage.shown.picture.type == black_picture.type;
}

static void pass(uint64_t ns)
{
	sim_pass(ns, ns / 20);
	run.has_drifted |= kiosk.pins.held & PINS_DEMO && !kiosk.visitor.has_screen;
	/* A script's reset lasts as long as its loan. */
	if (!run.scripts_write && sim.now_ns > run.reset_pressed_ns + HOLD_RESET_NS + NS_PER_S / 20)
		assert_false(is_black());
}

static void fall_silent(void)
{
	bool jams = false;

	for (uint32_t i = 0; i < COUNT_OF(holds); i++) {
		if (run.is_held[i] && (i >= JAMMABLE || random_below(&seed, 2)))
			set_hold(i, false);
		jams |= run.is_held[i];
	}

	uint64_t input_ns = u64_max(run.last_input_ns, jams ? run.last_press_ns + HOLD_NS : 0);
	/* A reset that a command switched on is held too. */
	input_ns = u64_max(input_ns, run.reset_pressed_ns + HOLD_RESET_NS);

	uint64_t home_ns =
		u64_max(input_ns + (uint64_t)config.kiosk.idle_seconds * NS_PER_S,
			run.last_write_ns + (uint64_t)config.kiosk.script_idle_seconds * NS_PER_S);
	pass(home_ns - u64_min(home_ns, sim.now_ns));
	pass(NS_PER_S / 10);
}

static void assert_nothing_is_left_on(void)
{
	assert_false(is_black() || kiosk.visitor.is_present || kiosk.stage.shown.map ||
		     kiosk.stage.beam.paused);
	assert_int_equal(pins_on(&kiosk.pins), 0);
	for (int action = 0; action < PLAY_LEVELS; action++)
		assert_true(play_level(&kiosk.play, action) == 0);
	assert_int_equal(sim.shown_generation, kiosk.generation);
}

static void assert_playlist_is_moving(void)
{
	static struct canvas before;
	const struct playlist_entry *entry = &config.kiosk.playlist[kiosk.playlist.at];

	assert_int_equal(kiosk_driver(&kiosk), DRIVER_PLAYLIST);
	assert_string_equal(kiosk.stage.shown.scene.name.text, entry->scene.text);
	assert_int_equal(kiosk.stage.shown.beam, entry->beam);
	assert_int_equal(kiosk.stage.raybox.registers.value[RAYBOX_SKY], config.kiosk.sky);
	assert_int_equal(kiosk.stage.raybox.registers.value[RAYBOX_LEAK], 0);
	before = *stage_screenshot(&kiosk.stage);

	/* The tour rests for a moment at the end of each leg. */
	for (int tenths = 0; memcmp(&before, stage_screenshot(&kiosk.stage), sizeof(before)) == 0;
	     tenths++) {
		uint64_t shows = sim.shows;

		assert_in_range(tenths, 0, 30);
		sim_pass(NS_PER_S / 10, 0);
		assert_true(sim.shows >= shows + 5);
	}
}

static void play_round(uint64_t round, const struct scene_name *scene, bool scripts_write)
{
	seed = round;
	memset(&run, 0, sizeof(run));
	run.scripts_write = scripts_write;
	config_set_defaults(&config);
	sim_set("kiosk", "playlist", PICK(playlists));
	sim_set("kiosk", "script_idle", "50");
	sim_use_worlds();
	sim_start(scene);
	for (uint32_t steps = 1 + random_below(&seed, 40); steps > 0; steps--) {
		do_something();
		/* From within one frame to longer than any loan. */
		if (random_below(&seed, 2))
			pass((uint64_t)random_below(&seed, 1U << random_below(&seed, 19)) *
			     NS_PER_MS);
	}
	fall_silent();
	assert_nothing_is_left_on();
}

static void the_playlist_always_comes_back(void **state)
{
	for (uint64_t round = 0; round < sim_rounds(100); round++) {
		play_round(round, NULL, round % 4);
		assert_playlist_is_moving();
	}
}

static void visitors_leave_no_trace_on_a_named_scene(void **state)
{
	for (uint64_t round = 0; round < sim_rounds(100); round++) {
		play_round(round, &(struct scene_name){"silicon"}, false);
		assert_string_equal(kiosk.stage.shown.scene.name.text, "silicon");
		assert_false(kiosk.stage.shown.beam);

		struct raybox_registers registers = kiosk.stage.raybox.registers;
		if (run.has_drifted)
			registers.pov.player_x = raybox_reset_registers.pov.player_x;
		if (!raybox_registers_equal(&registers, &raybox_reset_registers))
			fail_msg("round %d left the view changed", (int)round);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_playlist_always_comes_back),
		cmocka_unit_test(visitors_leave_no_trace_on_a_named_scene),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
