#include "scene/beam.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "subjects.h"
#include "unit.h"

#define FRAME_NS (NS_PER_S / 50)

static struct beam beam;
static struct raybox raybox;
static struct beam_subject subject;

static int parse(const char *line, struct beam_command *command)
{
	char text[80], *words[8], *rest;
	struct problem problem;
	int count = 0;

	snprintf(text, sizeof(text), "%s", line);
	for (char *word = strtok_r(text, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
		words[count++] = word;
	return beam_command_parse(count, words, command, &problem);
}

static void send(const char *line)
{
	struct beam_command command;

	assert_int_equal(parse(line, &command), 0);
	beam_take(&beam, &command);
}

static bool say(const char *line)
{
	send(line);
	return beam_advance(&beam, &subject, FRAME_NS);
}

/* Returns how many of the frames had something new. */
static int wait_frames(int frames)
{
	int drawn = 0;

	while (frames-- > 0)
		drawn += beam_advance(&beam, &subject, FRAME_NS);
	return drawn;
}

static json_int_t reported(const char *key)
{
	json_t *report = beam_report(&beam);
	json_t *value = json_object_get(report, key);

	assert_true(json_is_integer(value));
	json_int_t number = json_integer_value(value);
	json_decref(report);
	return number;
}

static int start(void **state)
{
	memset(&beam, 0, sizeof(beam));
	subject = raybox_subject(&raybox, RAYBOX_DESIGN);
	beam_restart(&beam, subject.chip);
	return 0;
}

static void bad_words_are_refused(void **state)
{
	static const char *const lines[] = {"",
					    "up",
					    "on off",
					    "step 0",
					    "step -1 -1",
					    "step 1 2",
					    "step 1.5",
					    "step line frame",
					    "step 1000001",
					    "step pixel",
					    "speed",
					    "speed 0",
					    "speed 31500001",
					    "speed 1 2",
					    "speed nan",
					    "step -1000001",
					    "goto",
					    "goto 1",
					    "goto 1,",
					    "goto 1,2,3",
					    "goto -1,0",
					    "goto 1 2 3",
					    "goto 1,2 3",
					    "goto 1.5,2"};
	struct beam_command command;

	for (size_t i = 0; i < COUNT_OF(lines); i++)
		assert_int_equal(parse(lines[i], &command), -EINVAL);
}

static void steps_add_up_and_then_cost_nothing(void **state)
{
	assert_true(say("step"));
	say("step clock 4");
	say("STEP 10 Lines");
	say("step frame 1000000");
	assert_int_equal(reported("x"), 5);
	assert_int_equal(reported("y"), 10);
	assert_int_equal(reported("clocks"), 1000000LL * RAYBOX_FRAME_CLOCKS + 8005);
	assert_false(beam_is_moving(&beam));
	assert_int_equal(wait_frames(100), 0);
}

static void assert_at(int frame, int x, int y)
{
	assert_int_equal(reported("x"), x);
	assert_int_equal(reported("y"), y);
	assert_int_equal(reported("clocks"),
			 frame * RAYBOX_FRAME_CLOCKS + y * RAYBOX_LINE_CLOCKS + x);
}

static void goto_stays_in_the_frame_and_steps_leave_it(void **state)
{
	say("step -1");
	assert_at(-1, 799, 524);
	say("goto 320,240");
	assert_at(-1, 320, 240);
	say("step 3 frames");
	say("GOTO 7, 2");
	assert_at(2, 7, 2);
	say("step line -3");
	assert_at(1, 7, 524);
	say("run");
	say("goto 0 0");
	assert_at(1, 0, 0);
	assert_int_equal(wait_frames(10), 0);
}

static void commands_within_one_frame_keep_their_order(void **state)
{
	send("goto 799,524");
	send("step 2");
	send("goto 320,240");
	say("step line -1");
	assert_at(1, 320, 239);
	/* From the guided pace of the new place, which is 10. */
	send("goto 320,240");
	say("faster");
	assert_int_equal(reported("speed"), 30);
	assert_at(1, 320, 240);
}

static void a_speed_is_kept_exactly(void **state)
{
	say("speed 3");
	assert_int_equal(wait_frames(500), 30);
	assert_int_equal(reported("clocks"), 30);
	say("speed full");
	assert_int_equal(reported("speed"), raybox_timing.clock_hz);
	assert_int_equal(reported("clocks"), 30 + raybox_timing.clock_hz / 50);
}

static void a_pause_is_not_made_up_for(void **state)
{
	say("speed 800");
	say("toggle-pause");
	beam_take(&beam, &(struct beam_command){.action = BEAM_RUN});
	beam_advance(&beam, &subject, 3600 * NS_PER_S);
	assert_int_equal(reported("clocks"), 0);
	wait_frames(50);
	assert_int_equal(reported("clocks"), 800);
}

static void faster_and_slower_stop_at_the_ends(void **state)
{
	say("speed 500");
	say("faster");
	assert_int_equal(reported("speed"), 800);
	say("speed 500");
	say("slower");
	assert_int_equal(reported("speed"), 300);
	for (int i = 0; i < 20; i++)
		say("slower");
	assert_int_equal(reported("speed"), 1);
	for (int i = 0; i < 20; i++)
		say("faster");
	assert_int_equal(reported("speed"), raybox_timing.clock_hz);
	say("slower");
	assert_int_equal(reported("speed"), 4000000);
}

static void left_alone_it_crawls_over_the_middle_of_each_frame(void **state)
{
	int crawling = 0, frames = 0;

	say("speed 5");
	say("pause");
	say("toggle");
	assert_false(beam.on);
	for (say("toggle"); reported("clocks") < RAYBOX_FRAME_CLOCKS; frames++) {
		assert_true(frames < 25 * 50);
		wait_frames(1);
		if (reported("speed") == 10) {
			assert_int_equal(reported("y"), 240);
			assert_in_range(reported("x"), 300, 340);
			crawling++;
		}
	}
	assert_in_range(crawling, 3 * 50, 4 * 50);
	assert_in_range(frames, 21 * 50, 23 * 50);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(bad_words_are_refused),
		cmocka_unit_test_setup(steps_add_up_and_then_cost_nothing, start),
		cmocka_unit_test_setup(goto_stays_in_the_frame_and_steps_leave_it, start),
		cmocka_unit_test_setup(commands_within_one_frame_keep_their_order, start),
		cmocka_unit_test_setup(a_speed_is_kept_exactly, start),
		cmocka_unit_test_setup(a_pause_is_not_made_up_for, start),
		cmocka_unit_test_setup(faster_and_slower_stop_at_the_ends, start),
		cmocka_unit_test_setup(left_alone_it_crawls_over_the_middle_of_each_frame, start),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
