/* The server on a real socket, with a host whose frames come only when the test says. */
#include "unit.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/event.h"
#include "base/timer.h"
#include "control/client.h"
#include "control/screenshot.h"
#include "control/server.h"

static struct {
	char folder[32], path[48];
	sd_event *loop;
	struct server *server;
	struct client *one, *other;
	uint64_t taken, generation;
	unsigned command_us;
	int listeners[STREAMS];
} rig;

static int on_command(void *user, const struct command *command, enum command_origin origin,
		      const char *source, struct problem *problem)
{
	assert_int_equal(origin, ORIGIN_SCRIPT);
	if (command->kind == COMMAND_SCENE)
		return problem_set(problem, -ENOENT, "no such scene");
	if (command->kind == COMMAND_TOUR)
		server_publish(rig.server, STREAM_EVENTS, "toured");
	if (rig.command_us)
		usleep(rig.command_us);
	rig.taken++;
	return 0;
}

static json_t *on_status(void *user)
{
	return json_pack("{sI}", "taken", (json_int_t)rig.taken);
}

static struct screenshot on_screenshot(void *user, enum screenshot_kind kind)
{
	static uint8_t colours[VGA_PIXELS];

	return (struct screenshot){colours, VGA_WIDTH, VGA_HEIGHT, ORDER_BBGGRR};
}

static uint64_t on_sync(void *user)
{
	return rig.generation;
}

static void on_subscribed(void *user, enum stream stream, int listeners)
{
	assert_int_equal(abs(listeners - rig.listeners[stream]), 1);
	rig.listeners[stream] = listeners;
}

/* Fails if the server never comes to rest. */
static void settle(void)
{
	for (int turns = 0; sd_event_run(rig.loop, 0) > 0; turns++)
		assert_in_range(turns, 0, 100000);
}

static int set_up(void **state)
{
	struct server_host host = {{on_command, NULL}, on_status, on_screenshot, on_sync,
				   on_subscribed,      NULL,      NULL};
	struct problem problem;

	memset(&rig, 0, sizeof(rig));
	rig.generation = 1;
	snprintf(rig.folder, sizeof(rig.folder), "/tmp/beamd-test-XXXXXX");
	assert_non_null(mkdtemp(rig.folder));
	snprintf(rig.path, sizeof(rig.path), "%s/control", rig.folder);
	assert_true(sd_event_new(&rig.loop) >= 0);
	assert_int_equal(server_new(rig.loop, rig.path, &host, &rig.server, &problem), 0);
	assert_int_equal(client_open(rig.path, &rig.one, &problem), 0);
	assert_int_equal(client_open(rig.path, &rig.other, &problem), 0);
	settle();
	return 0;
}

static int tear_down(void **state)
{
	client_close(rig.one);
	client_close(rig.other);
	server_free(rig.server);
	sd_event_unref(rig.loop);
	return rmdir(rig.folder);
}

static void send_text(struct client *client, const char *text)
{
	assert_int_equal(send(client->fd, text, strlen(text), MSG_DONTWAIT), strlen(text));
}

/* All that the server has to say by now, followed by "END" if it hung up. */
static const char *hear(struct client *client)
{
	static char text[4 * SCREENSHOT_TEXT_SIZE];
	size_t length = 0;
	ssize_t count;

	do {
		settle();
		count = recv(client->fd, text + length, sizeof(text) - length - 4, MSG_DONTWAIT);
		length += count > 0 ? (size_t)count : 0;
	} while (count > 0);
	snprintf(text + length, 4, "%s", count == 0 ? "END" : "");
	return text;
}

static void each_line_gets_one_reply_in_order(void **state)
{
	send_text(rig.one, "sky 1\n\n# no\nscene x\nreset\nstatus\nleak\nstatus --json\nnext\nsk");
	assert_string_equal(hear(rig.one), "ok\nok\nok\nerror no such scene\nok\nok taken=2\n"
					   "error usage: leak 0..63\nok {\"taken\": 2}\nok\n");
}

static void sync_holds_back_only_its_own_client(void **state)
{
	rig.generation = 5;
	send_text(rig.one, "sky 1\nsync\nsky 2\n");
	assert_string_equal(hear(rig.one), "ok\n");
	server_frame_shown(rig.server, 4);
	send_text(rig.other, "status\n");
	assert_string_equal(hear(rig.other), "ok taken=1\n");
	server_frame_shown(rig.server, 5);
	assert_string_equal(hear(rig.one), "ok\nok\n");
}

static void a_half_closed_client_gets_every_reply(void **state)
{
	send_text(rig.one, "sync\nwatch 2\nstatus");
	shutdown(rig.one->fd, SHUT_WR);
	assert_string_equal(hear(rig.one), "");
	server_frame_shown(rig.server, 1);
	assert_string_equal(hear(rig.one), "ok\n");
	assert_true(rig.listeners[STREAM_VBLANKS]);
	for (uint64_t frame = 7; frame < 10; frame++)
		server_vblank(rig.server, frame, frame * NS_PER_MS);
	assert_string_equal(hear(rig.one), "ok 7 7000\nok 8 8000\nok taken=0\nEND");
	assert_false(rig.listeners[STREAM_VBLANKS]);
}

static void a_client_that_has_gone_has_its_commands_run_at_once(void **state)
{
	send_text(rig.one, "sky 1\nstatus\nwatch\nsync\nscreenshot\nbad\nsky 2\n");
	settle();
	assert_int_equal(rig.taken, 1);
	client_close(rig.one);
	rig.one = NULL;
	settle();
	assert_false(rig.listeners[STREAM_VBLANKS]);
	assert_int_equal(rig.taken, 2);
}

static void a_watcher_may_go_on_writing(void **state)
{
	send_text(rig.one, "watch\nsky 1\n");
	assert_string_equal(hear(rig.one), "");
	server_vblank(rig.server, 1, 0);
	assert_string_equal(hear(rig.one), "ok 1 0\nok\n");
	server_vblank(rig.server, UINT64_C(1) << 40, UINT64_C(1) << 60);
	assert_string_equal(hear(rig.one), "ok 1099511627776 1152921504606846\n");
}

static void a_slow_watcher_loses_lines(void **state)
{
	send_text(rig.one, "watch\n");
	settle();
	for (uint64_t frame = 0; frame < 5000; frame++)
		server_vblank(rig.server, frame, 0);

	const char *heard = hear(rig.one);
	assert_memory_equal(heard, "ok 0 0\nok 1 0\n", 14);
	assert_null(strstr(heard, "ok 4999"));
	server_vblank(rig.server, 5000, 0);
	assert_string_equal(hear(rig.one), "ok 5000 0\n");
}

static void a_listener_hears_its_own_commands_and_only_its_streams(void **state)
{
	send_text(rig.one, "sky 1\nevents\ntour\nstatus\n");
	send_text(rig.other, "watch\n");
	assert_string_equal(hear(rig.one), "ok\nok toured\nok\nok taken=2\n");
	server_vblank(rig.server, 1, 0);
	event_post("test", "{ss}", "text", "a \"b\"\n");

	const char *start = "ok {\"event\": \"test\", \"text\": \"a \\\"b\\\"\\n\", \"time\": ";
	assert_memory_equal(hear(rig.one), start, strlen(start));
	assert_string_equal(hear(rig.other), "ok 1 0\n");
}

static void a_count_of_events_holds_back_later_lines(void **state)
{
	send_text(rig.one, "events 2\nstatus\n");
	send_text(rig.other, "events\n");
	settle();
	assert_int_equal(rig.listeners[STREAM_EVENTS], 2);
	for (char line[] = "a"; line[0] <= 'c'; line[0]++)
		server_publish(rig.server, STREAM_EVENTS, line);
	assert_string_equal(hear(rig.one), "ok a\nok b\nok taken=0\n");
	assert_string_equal(hear(rig.other), "ok a\nok b\nok c\n");
	assert_int_equal(rig.listeners[STREAM_EVENTS], 1);
}

static void a_slow_listener_is_told_how_many_it_lost_and_delays_nothing(void **state)
{
	const long lines = 20000;
	char expected[100];

	send_text(rig.one, "events\n");
	settle();
	for (long i = 0; i < lines; i++)
		server_publish(rig.server, STREAM_EVENTS, "x");
	send_text(rig.one, "sky 1\n");
	settle();
	assert_int_equal(rig.taken, 1);

	/* With no further event to bring it, the notice comes as soon as there is room. */
	const char *heard = hear(rig.one);
	long kept = 0;
	for (; strncmp(heard, "ok x\n", 5) == 0; heard += 5)
		kept++;
	assert_in_range(kept, 1, lines - 1);
	snprintf(expected, sizeof(expected), "ok\nok {\"event\": \"lost\", \"count\": %ld}\n",
		 lines - kept);
	assert_string_equal(heard, expected);
	server_publish(rig.server, STREAM_EVENTS, "y");
	assert_string_equal(hear(rig.one), "ok y\n");
}

static void a_listener_that_shuts_its_reading_side_is_dropped(void **state)
{
	send_text(rig.one, "events\n");
	send_text(rig.other, "watch\n");
	settle();
	shutdown(rig.one->fd, SHUT_RD);
	shutdown(rig.other->fd, SHUT_RD);
	server_publish(rig.server, STREAM_EVENTS, "x");
	server_vblank(rig.server, 1, 0);
	settle();
	assert_int_equal(rig.listeners[STREAM_EVENTS] + rig.listeners[STREAM_VBLANKS], 0);
}

static void a_writer_that_never_reads_is_never_held_up(void **state)
{
	for (int i = 0; i < 3000; i++) {
		send_text(rig.one, "sky 1\n");
		settle();
	}
	assert_int_equal(rig.taken, 3000);
	send_text(rig.one, "status\n");
	assert_string_equal(hear(rig.one) + 3000 * strlen("ok\n"), "ok taken=3000\n");
}

static void unread_screenshots_hold_up_no_other(void **state)
{
	const size_t reply_size = strlen("ok \n") + SCREENSHOT_TEXT_SIZE;

	server_frame_shown(rig.server, 1);
	send_text(rig.one, "screenshot\nscreenshot\nscreenshot\n");
	settle();
	send_text(rig.other, "screenshot\n");
	assert_int_equal(strlen(hear(rig.other)), reply_size);
	assert_int_equal(strlen(hear(rig.one)), 3 * reply_size);
}

static int note_taken(sd_event_source *source, uint64_t when_us, void *user)
{
	*(uint64_t *)user = rig.taken;
	return 0;
}

static void frames_and_other_clients_come_between_slow_commands(void **state)
{
	uint64_t taken_at_frame = 0;
	sd_event_source *frame;

	rig.command_us = 300; /* longer than a turn */
	for (int i = 0; i < 20; i++)
		send_text(rig.one, "next\n");
	assert_int_equal(sd_event_run(rig.loop, 0), 1);
	assert_true(timer_new(rig.loop, note_taken, &taken_at_frame, &frame) >= 0);
	timer_start_at(frame, 0);
	send_text(rig.other, "status\n");

	assert_in_range(strtol(hear(rig.other) + strlen("ok taken="), NULL, 10), 1, 3);
	assert_int_equal(taken_at_frame, 1);
	assert_int_equal(rig.taken, 20);
	sd_event_source_disable_unref(frame);
}

static void a_client_gives_up_on_a_daemon_that_hangs(void **state)
{
	struct problem problem;

	client_set_timeout(rig.one, 1);
	assert_int_equal(client_ask(rig.one, "status", NULL, &problem), -ETIMEDOUT);
	assert_non_null(strstr(problem.text, "does not answer"));
}

#define WITH_SERVER(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		WITH_SERVER(each_line_gets_one_reply_in_order),
		WITH_SERVER(sync_holds_back_only_its_own_client),
		WITH_SERVER(a_half_closed_client_gets_every_reply),
		WITH_SERVER(a_client_that_has_gone_has_its_commands_run_at_once),
		WITH_SERVER(a_watcher_may_go_on_writing),
		WITH_SERVER(a_slow_watcher_loses_lines),
		WITH_SERVER(a_listener_hears_its_own_commands_and_only_its_streams),
		WITH_SERVER(a_count_of_events_holds_back_later_lines),
		WITH_SERVER(a_slow_listener_is_told_how_many_it_lost_and_delays_nothing),
		WITH_SERVER(a_listener_that_shuts_its_reading_side_is_dropped),
		WITH_SERVER(a_writer_that_never_reads_is_never_held_up),
		WITH_SERVER(unread_screenshots_hold_up_no_other),
		WITH_SERVER(frames_and_other_clients_come_between_slow_commands),
		WITH_SERVER(a_client_gives_up_on_a_daemon_that_hangs),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
