/*
 * The conversation with a board, for what takes too long or is
 * too rare to show with MicroPython.
 */
#include "unit.h"

#include <string.h>

#include "base/random.h"
#include "link/board_finder.h"
#include "link/board_session.h"

#define BANNER "raw REPL; CTRL-B to exit\r\n>"
#define TRACEBACK "\004Traceback (most recent call last):\r\nMemoryError: no room\r\n\004>"

static struct board_session session;
static struct link_view view;

static void hear(const char *text)
{
	for (; *text; text++)
		board_session_receive(&session, (const uint8_t *)text, 1);
}

/* All that it has to send. */
static const char *said(void)
{
	static char text[16384];
	size_t length = 0;

	while (session.out_length > 0) {
		memcpy(text + length, session.out, session.out_length);
		length += session.out_length;
		board_session_sent(&session, session.out_length);
	}
	text[length] = '\0';
	return text;
}

static int seconds_until_it_speaks(void)
{
	int seconds = 0;

	said();
	for (; session.out_length == 0 && seconds < 1000; seconds++)
		board_session_tick(&session);
	return seconds;
}

static void open_paste(void)
{
	said();
	hear(BANNER);
	assert_string_equal(said(), "\005A\001");
	board_session_receive(&session, (const uint8_t *)"R\001\200\000", 4);
}

static void upload(void)
{
	open_paste();
	for (size_t at = 0; at < board_program_size; at += 128) {
		const char *text = said();

		if (at + 128 < board_program_size)
			assert_int_equal(strlen(text), 128);
		else
			assert_string_equal(text + board_program_size - at, "\004");
		assert_memory_equal(text, board_program + at, strcspn(text, "\004"));
		hear("\001");
	}
	hear("\004");
}

static int start(void **state)
{
	view = (struct link_view){.registers = raybox_reset_registers};
	session = (struct board_session){0};
	board_session_start(&session);
	board_session_show(&session, &view);
	return 0;
}

static void become_ready(void)
{
	upload();
	hear("some log line\r\nbeamd ready 2.0.4\r\n");
	assert_int_equal(session.presence, PRESENCE_PRESENT);
	assert_string_equal(said(), "042e005400b869d1622e0005401a802000\n");
	hear("\006");
}

static void show_sky(uint8_t colour)
{
	view.registers.value[RAYBOX_SKY] = colour;
	board_session_show(&session, &view);
}

static void a_booting_board_gets_fifteen_seconds_before_ctrl_c(void **state)
{
	assert_string_equal(said(), "\n\r\001");
	assert_int_equal(seconds_until_it_speaks(), 16);
	assert_non_null(strchr(said(), '\003'));
	assert_int_equal(session.presence, PRESENCE_UNKNOWN);
	hear("KeyboardInterrupt:\r\n>>> ");
	become_ready();
}

static void the_backlog_is_bounded_and_the_newest_view_wins(void **state)
{
	become_ready();
	for (uint8_t colour = 0; colour < 64; colour++)
		show_sky(colour);
	assert_string_equal(said(), "000000\n000040\n000080\n0000c0\n");
	assert_true(board_session_is_waiting(&session));
	hear("\006");
	assert_string_equal(said(), "000fc0\n");
	assert_false(board_session_is_waiting(&session));
}

static void a_still_picture_is_repeated_each_second_and_awaits_no_reply(void **state)
{
	become_ready();
	for (int i = 0; i < 100; i++) {
		board_session_tick(&session);
		assert_int_equal(strlen(said()), 35);
		assert_false(board_session_is_waiting(&session));
		hear("\006");
	}
	assert_int_equal(session.presence, PRESENCE_PRESENT);
}

static void a_hung_board_is_interrupted_until_it_answers(void **state)
{
	become_ready();
	for (int i = 0; i < 1000; i++)
		board_session_tick(&session);
	assert_non_null(strstr(session.detail, "does not answer"));
	assert_string_equal(said(), "\003\r\003\r\001");
	hear("\006\006" TRACEBACK);
	become_ready();
}

static void failures_earn_one_reset_and_then_longer_rests(void **state)
{
	static const int rests[] = {1, 0, 4, 8, 16, 32, 64, 64};

	for (size_t i = 0; i < COUNT_OF(rests); i++) {
		upload();
		hear(TRACEBACK);
		assert_non_null(strstr(session.detail, "(MemoryError: no room)"));
		assert_string_equal(said(), rests[i] ? "\002" : "\001\004");
		assert_int_equal(seconds_until_it_speaks(), rests[i] ? rests[i] : 1);
	}
}

static void a_paste_that_the_board_ends_is_acknowledged(void **state)
{
	open_paste();
	said();
	hear("\004");
	assert_string_equal(said(), "\004");
	hear(TRACEBACK);
	assert_non_null(strstr(session.detail, "MemoryError"));
}

static void firmware_without_raw_paste_is_named(void **state)
{
	hear(BANNER);
	hear(BANNER);
	seconds_until_it_speaks();
	assert_non_null(strstr(session.detail, "install firmware 2.0.4"));
}

static void a_refused_board_is_left_alone(void **state)
{
	upload();
	hear("beamd shuttle tt05\033[2J\r\n\004\004>");
	assert_non_null(strstr(session.detail, "tt05?[2J, not tt04"));
	assert_string_equal(said(), "\002");
	assert_int_equal(seconds_until_it_speaks(), 1000);
	board_session_leave(&session);
	assert_string_equal(said(), "");
}

static void an_unknown_shuttle_gets_one_reset_and_one_reboot(void **state)
{
	static const char *const steps[][2] = {
		{"beamd shuttle unknown\r\n\004\004>", "\001\004"},
		{"beamd no-sdk\r\n\004\004>", "\002\004"},
		{"beamd shuttle unknown\r\n\004\004>", "\002"},
	};

	for (size_t i = 0; i < COUNT_OF(steps); i++) {
		upload();
		hear(steps[i][0]);
		assert_string_equal(said(), steps[i][1]);
		assert_int_equal(seconds_until_it_speaks(), i < 2 ? 1 : 1000);
	}
	assert_non_null(strstr(session.detail, "unknown, not tt04"));
}

static void leaving_in_mid_paste_cancels_it(void **state)
{
	open_paste();
	said();
	board_session_leave(&session);
	assert_string_equal(said(), "\003\002");
}

static void any_talk_from_the_board_is_safe(void **state)
{
	static const char *const pieces[] = {
		BANNER,
		"R\001\377\377",
		"R\001\001\001",
		"\001",
		"\004",
		"\006",
		"\r\n",
		"beamd ready 1\n",
		"beamd switch 2\n",
		"beamd no-sdk\n",
		"%s%n\377 and so on and on",
	};
	uint64_t seed = 2;

	for (int i = 0; i < 100000; i++) {
		hear(pieces[random_below(&seed, COUNT_OF(pieces))]);
		show_sky((uint8_t)random_below(&seed, 64));
		if (random_below(&seed, 4) == 0)
			board_session_tick(&session);
		if (random_below(&seed, 4) == 0)
			said();
		assert_in_range(session.out_length, 0, sizeof(session.out));
		assert_in_range(session.backlog, 0, BOARD_BACKLOG_MAX);
		for (const char *at = session.detail; *at; at++)
			assert_in_range(*at, ' ', '~');
		if (session.phase == BOARD_REFUSED)
			start(state);
	}
}

static void only_plain_serial_numbers_may_be_configured(void **state)
{
	char longest[65] = "";

	assert_true(board_serial_is_plain("e6614C311b-7_a"));
	assert_false(board_serial_is_plain(""));
	assert_false(board_serial_is_plain("e66 ; x"));
	assert_false(board_serial_is_plain("e66\n[spi]"));
	assert_true(board_serial_is_plain(memset(longest, 'a', 63)));
	assert_false(board_serial_is_plain(memset(longest, 'a', 64)));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup(a_booting_board_gets_fifteen_seconds_before_ctrl_c, start),
		cmocka_unit_test_setup(the_backlog_is_bounded_and_the_newest_view_wins, start),
		cmocka_unit_test_setup(a_still_picture_is_repeated_each_second_and_awaits_no_reply,
				       start),
		cmocka_unit_test_setup(a_hung_board_is_interrupted_until_it_answers, start),
		cmocka_unit_test_setup(failures_earn_one_reset_and_then_longer_rests, start),
		cmocka_unit_test_setup(a_paste_that_the_board_ends_is_acknowledged, start),
		cmocka_unit_test_setup(firmware_without_raw_paste_is_named, start),
		cmocka_unit_test_setup(a_refused_board_is_left_alone, start),
		cmocka_unit_test_setup(an_unknown_shuttle_gets_one_reset_and_one_reboot, start),
		cmocka_unit_test_setup(leaving_in_mid_paste_cancels_it, start),
		cmocka_unit_test_setup(any_talk_from_the_board_is_safe, start),
		cmocka_unit_test(only_plain_serial_numbers_may_be_configured),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
