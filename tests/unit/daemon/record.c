/* Whatever visitors and the tour do, its recording plays back frame for frame, pauses included. */
#include "base/random.h"
#include "kiosk/recorder.h"
#include "simulation.h"

enum {
	FRAMES = 150
};

static const char *const commands[] = {
	"play forward toggle",
	"play turn-left toggle",
	"play stop",
	"play fire",
	"play look 40",
	"play sky 1",
	"play map toggle",
	"pin debug toggle",
	"pin inc_px toggle",
	"pin reset toggle",
	"reset",
	"next",
	"scene warren",
	"tour",
};

static struct problem recorded[FRAMES];
static char lines[FRAMES * 300];

static void keep_line(void *user, const char *line)
{
	char **end = user;

	*end += sprintf(*end, "%s\n", line);
}

/* All that the picture depends on, but for the cat's own clock. */
static void describe(struct problem *frame)
{
	const struct stage *stage = &kiosk.stage;
	const struct raybox_registers *registers = &stage->raybox.registers;

	problem_set(frame, 0, "%s, rst_n %d", stage->scene.name.text, stage->inputs.rst_n);
	if (stage->scene.type->steerable && stage->inputs.rst_n)
		problem_set(frame, 0, "%s at %s, colours %d %d %d, debug %d, map %d", frame->text,
			    raybox_pov_hex(&registers->pov).text, registers->value[0],
			    registers->value[1], registers->value[2],
			    stage->inputs.ui_in & RAYBOX_UI_DEBUG, stage->shown.map);
}

/* The test runs the frames itself. */
static void start(void)
{
	config_set_defaults(&config);
	sim_use_worlds();
	sim_set("kiosk", "playlist", "raybox:1, hall:1, nyancat:1, silicon:1");
	sim_start(NULL);
	sim_script("sync");
	frame_loop_stop(&loop);
}

static void record(uint64_t seed)
{
	char *end = lines;
	struct recorder recorder = {keep_line, .user = &end};

	start();
	for (int frame = 0; frame < FRAMES; frame++) {
		while (random_below(&seed, 5) == 0)
			sim_command(ORIGIN_VISITOR, 0,
				    commands[random_below(&seed, COUNT_OF(commands))]);
		if (kiosk_advance(&kiosk, 1))
			recorder_add_frame(&recorder, &kiosk);
		describe(&recorded[frame]);
	}
}

static void expect_frame(int frame, uint64_t seed)
{
	struct problem found;

	kiosk_advance(&kiosk, 1);
	describe(&found);
	if (frame >= FRAMES || strcmp(found.text, recorded[frame].text) != 0)
		fail_msg("frame %d of seed %d is %s, not %s", frame, (int)seed, found.text,
			 recorded[frame % FRAMES].text);
}

static void play_back(uint64_t seed)
{
	int frame = 0;

	start();
	for (char *rest = lines, *line; *(line = strsep(&rest, "\n"));) {
		if (strcmp(line, "sync") == 0) {
			do
				expect_frame(frame++, seed);
			while (kiosk.settled_generation != kiosk.generation);
		} else if (strncmp(line, "watch ", 6) == 0) {
			for (long left = strtol(line + 6, NULL, 10); left > 0; left--)
				expect_frame(frame++, seed);
		} else {
			assert_int_equal(sim_command(ORIGIN_SCRIPT, 0, line), 0);
		}
	}
	while (frame < FRAMES)
		expect_frame(frame++, seed);
}

static void a_recording_plays_back_frame_for_frame(void **state)
{
	for (uint64_t seed = 0; seed < sim_rounds(100); seed++) {
		record(seed);
		play_back(seed);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_recording_plays_back_frame_for_frame),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
