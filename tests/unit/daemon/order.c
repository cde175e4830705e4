/*
 * Commands take effect in the order in which they came. So a run of those that take no time ends
 * the same whether it comes within one frame or has a `sync` after each, and a visit in its midst
 * makes no difference to what the script gets.
 */
#include "base/random.h"
#include "simulation.h"

enum {
	RUN_MAX = 12,
	TAPS = 4,
};

static const char *const commands[] = {
	/* These take a frame, and movement during a visit is not kept for the script. */
	"pin inc_px on;pin inc_px off",
	"pin inc_py on;pin inc_px on;pin inc_py off;pin inc_px off",
	"play forward;play stop",
	"play turn-left 0.5;play turn-left off",
	"pov 5.5 3.5 --angle 30",
	"pov 11.5 10.5 --angle 200 --zoom 1.5",
	"sky 48",
	"leak 9",
	"reset",
	"pin reset on;pin reset off",
	"pin debug toggle",
	"play look 45",
	"play zoom 60",
	"play zoom -20",
	"play sky 1",
	"play fire;floor 5",
	"play map toggle",
	"play run toggle",
	"scene raybox",
	"scene silicon",
	"scene nyancat",
	"scene hall",
	"scene warren",
	"next",
	"beam off",
	"beam toggle;beam pause",
	"beam goto 100 200",
	"beam step line",
};

static const char *const touches[] = {"play look 10", "play leak 3",     "next",
				      "reset",        "play map toggle", "beam pause",
				      "scene hall",   "pin debug on"};

enum manner {
	IN_ONE_FRAME,
	WITH_SYNCS,
	WITH_VISITOR,
};

static void describe(struct problem *result)
{
	const struct raybox_registers *registers = &kiosk.stage.raybox.registers;

	problem_set(result, 0,
		    "%s at %s, colours %d %d %d, pins %x, map %d, beam %d, paused at %lld",
		    kiosk.stage.shown.scene.name.text, raybox_pov_hex(&registers->pov).text,
		    registers->value[0], registers->value[1], registers->value[2],
		    pins_on(&kiosk.pins), kiosk.stage.shown.map, kiosk.stage.shown.beam,
		    kiosk.stage.beam.paused ? (long long)kiosk.stage.beam.time.clocks : -1);
}

/* Returns the run's text. */
static const char *play(uint64_t seed, uint32_t first_command, enum manner manner,
			struct problem *result)
{
	static char run[RUN_MAX * 64];
	uint64_t visitor_seed = ~seed;
	int length = 0;

	config_set_defaults(&config);
	sim_use_worlds();
	sim_set("kiosk", "playlist", "nyancat, hall, raybox:9:beam, silicon");
	sim_start(NULL);
	length += sprintf(run, "hold");
	sim_script(run);
	for (uint32_t left = 1 + random_below(&seed, RUN_MAX); left > 0; left--) {
		const char *command =
			commands[first_command +
				 random_below(&seed, COUNT_OF(commands) - first_command)];

		length += sprintf(run + length, ";%s", command);
		if (manner == WITH_VISITOR)
			sim_command(ORIGIN_VISITOR, 0,
				    touches[random_below(&visitor_seed, COUNT_OF(touches))]);
		if (manner != IN_ONE_FRAME)
			sim_script(command);
	}
	if (manner == IN_ONE_FRAME)
		sim_script(run);
	sim_pass(40 * NS_PER_S, 20 * NS_PER_S / 3);
	describe(result);
	return run;
}

static void compare(uint32_t first_command, enum manner manner)
{
	struct problem expected, found;

	for (uint64_t seed = 0; seed < sim_rounds(300); seed++) {
		const char *run = play(seed, first_command, WITH_SYNCS, &expected);

		play(seed, first_command, manner, &found);
		if (strcmp(expected.text, found.text) != 0)
			fail_msg("%s\ngave    %s\nand not %s", run, found.text, expected.text);
	}
}

static void a_run_within_one_frame_ends_as_it_would_with_syncs(void **state)
{
	compare(0, IN_ONE_FRAME);
}

static void a_run_during_a_visit_ends_as_it_would_alone(void **state)
{
	compare(TAPS, WITH_VISITOR);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_run_within_one_frame_ends_as_it_would_with_syncs),
		cmocka_unit_test(a_run_during_a_visit_ends_as_it_would_alone),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
