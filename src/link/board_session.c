#include "link/board_session.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define RAW_REPL "\001"
#define FRIENDLY_REPL "\002"
#define INTERRUPT "\003"
#define END "\004"
#define RAW_PASTE "\005A\001"

/* Ticks come at whole seconds, so each wait can be a second shorter. */
enum {
	BOOT_SECONDS = 16, /* the SDK takes six or more, and Ctrl-C leaves it half loaded */
	SLOW_BOOT_SECONDS = 30,
	ANSWER_SECONDS = 3,
	START_SECONDS = 15,
	BACKOFF_SECONDS_MAX = 64,
	HEALTHY_SECONDS = 60,
	LINE_SIZE_MAX = 2 * (1 + RAYBOX_POV_BYTES + RAYBOX_REGISTERS * RAYBOX_REGISTER_BYTES) + 1,
};

/* The control bytes that the board sends. */
enum {
	CREDIT = 0x01, /* one more window may be pasted; after an 'R', the window's size follows */
	END_MARK = 0x04, /* ends the paste, then the program's output, then its traceback */
	ACK = 0x06,      /* our program has carried out a line */
};

enum {
	FLAG_DEBUG = 1,
	FLAG_RESET = 2,
	FLAG_POV = 4,
};

PRINTF_LIKE(3)
static void report(struct board_session *session, enum presence presence, const char *format, ...)
{
	va_list arguments;

	session->presence = presence;
	va_start(arguments, format);
	vsnprintf(session->detail, sizeof(session->detail), format, arguments);
	va_end(arguments);
}

static size_t room(const struct board_session *session)
{
	return sizeof(session->out) - session->out_length;
}

/* There is no room only if the board has stopped reading, and then the phase will time out. */
static void queue(struct board_session *session, const char *bytes, size_t count)
{
	if (count > room(session))
		return;
	memcpy(session->out + session->out_length, bytes, count);
	session->out_length += count;
}

static void enter(struct board_session *session, enum board_phase phase, int seconds,
		  const char *text)
{
	session->phase = phase;
	session->seconds_left = seconds;
	queue(session, text, strlen(text));
}

/* The empty line ends a program that a killed daemon left behind. */
static void enter_repl(struct board_session *session, int seconds)
{
	enter(session, BOARD_ENTERING_REPL, seconds, "\n\r" RAW_REPL);
}

/* A program that is reading may swallow the byte after Ctrl-C. */
static void interrupt(struct board_session *session)
{
	session->out_length = 0;
	session->window_bytes_due = 0;
	enter(session, BOARD_INTERRUPTING, ANSWER_SECONDS, INTERRUPT "\r" INTERRUPT "\r" RAW_REPL);
}

/* Only a reset from the ordinary prompt runs main.py, which loads the SDK. */
static void reboot(struct board_session *session)
{
	session->rebooted = true;
	enter(session, BOARD_REBOOTING, 1, FRIENDLY_REPL END);
}

/*
 * A reset from the raw REPL empties the heap and skips main.py. Our program then finds no SDK,
 * readies the chip for the next boot, and gives the answer that leads to reboot(). Returns false
 * if the board has had its one reboot: some firmware logs each to its flash.
 */
static bool unload_sdk(struct board_session *session)
{
	if (session->sdk_unloaded || session->rebooted)
		return false;
	session->sdk_unloaded = true;
	enter(session, BOARD_REBOOTING, 1, RAW_REPL END);
	return true;
}

static void paste(struct board_session *session)
{
	size_t count = board_program_size - session->pasted;

	count = count < session->credit ? count : session->credit;
	count = count < room(session) ? count : room(session);
	queue(session, board_program + session->pasted, count);
	session->pasted += count;
	session->credit -= count;
	if (session->pasted == board_program_size && room(session) > 0)
		enter(session, BOARD_STARTING, START_SECONDS, END);
}

static void queue_hex(struct board_session *session, const uint8_t *bytes, size_t count)
{
	static const char digits[] = "0123456789abcdef";

	for (size_t i = 0; i < count; i++)
		queue(session, (char[]){digits[bytes[i] >> 4], digits[bytes[i] & 15]}, 2);
}

static void stream(struct board_session *session)
{
	struct link_update update;

	if (session->backlog == BOARD_BACKLOG_MAX || room(session) < LINE_SIZE_MAX ||
	    !link_tracker_take(&session->tracker, &update))
		return;

	bool has_pov = update.word_count > 0 && update.words[0].port == RAYBOX_PORT_POV;
	uint8_t flags = (update.debug ? FLAG_DEBUG : 0) | (update.in_reset ? FLAG_RESET : 0) |
			(has_pov ? FLAG_POV : 0);

	queue_hex(session, &flags, 1);
	for (size_t i = 0; i < update.word_count; i++)
		queue_hex(session, update.words[i].bytes, update.words[i].size);
	queue(session, "\n", 1);
	session->backlog++;
	session->updates++;
}

static void fill(struct board_session *session)
{
	if (session->phase == BOARD_PASTING)
		paste(session);
	else if (session->phase == BOARD_STREAMING)
		stream(session);
}

static bool program_is_running(const struct board_session *session)
{
	return session->phase >= BOARD_PASTING && session->phase <= BOARD_STREAMING;
}

static void start_streaming(struct board_session *session)
{
	enter(session, BOARD_STREAMING, ANSWER_SECONDS, "");
	session->backlog = 0;
	session->healthy_seconds = 0;
	link_tracker_invalidate(&session->tracker);
}

/* How each answer of the program starts, the next phase, and the words around its rest. */
static const struct {
	const char *start;
	enum board_phase phase;
	const char *before, *after;
} answers[] = {
	{"beamd ready ", BOARD_STREAMING, "TT04 demo board, SDK ", ""},
	{"beamd switch ", BOARD_INPUTS_HELD, "something holds ui_in ",
	 " high: turn all of the board's DIP switches off, and unplug its input PMOD"},
	{"beamd no-sdk", BOARD_REFUSED, "no Tiny Tapeout SDK starts on this Pico",
	 ": check that chip.board names the demo board, or install firmware 2.0.4, and replug it"},
	{"beamd sdk ", BOARD_REFUSED, "SDK ",
	 " is neither 1.x nor 2.x: install firmware 2.0.4, and replug the board"},
	{"beamd shuttle ", BOARD_REFUSED, "the chip's shuttle is ",
	 ", not tt04: fit a TT04 chip; if it is one, turn all DIP switches off, or put "
	 "force_shuttle = tt04 in its config.ini, and replug the board"},
};

static void on_answer(struct board_session *session, const char *line)
{
	if (strcmp(line, "beamd no-sdk") == 0 && !session->rebooted) {
		reboot(session);
		return;
	}
	if (strcmp(line, "beamd shuttle unknown") == 0 && unload_sdk(session))
		return;
	for (size_t i = 0; i < COUNT_OF(answers); i++) {
		size_t length = strlen(answers[i].start);
		enum board_phase next = answers[i].phase;

		if (strncmp(line, answers[i].start, length) != 0)
			continue;
		report(session, next == BOARD_STREAMING ? PRESENCE_PRESENT : PRESENCE_BLOCKED,
		       "%s%s%s", answers[i].before, line + length, answers[i].after);
		if (next == BOARD_STREAMING)
			start_streaming(session);
		else
			enter(session, next, START_SECONDS,
			      next == BOARD_REFUSED ? FRIENDLY_REPL : "");
	}
}

static void on_line_end(struct board_session *session)
{
	if (session->line_length == 0)
		return;
	session->line[session->line_length] = '\0';
	session->line_length = 0;
	memcpy(session->last_line, session->line, sizeof(session->line));
	if (session->phase <= BOARD_INTERRUPTING &&
	    strstr(session->line, "raw REPL; CTRL-B to exit"))
		enter(session, BOARD_OPENING_PASTE, ANSWER_SECONDS, RAW_PASTE);
	else if (session->phase == BOARD_STARTING || session->phase == BOARD_INPUTS_HELD)
		on_answer(session, session->line);
}

/* A second failure in a row may come of a full heap. */
static void on_traceback(struct board_session *session)
{
	report(session, PRESENCE_BLOCKED,
	       "the program on the board stopped (%s); restarting it, but if this lasts, replug "
	       "the board",
	       session->last_line[0] ? session->last_line : "no traceback");
	if (session->failures == 0 || !unload_sdk(session))
		enter(session, BOARD_BACKING_OFF, 1 << session->failures, FRIENDLY_REPL);
	if (1 << session->failures < BACKOFF_SECONDS_MAX)
		session->failures++;
}

static void on_end_mark(struct board_session *session)
{
	session->line_length = 0;
	if (!program_is_running(session))
		return;
	/* A board that can't compile the paste, for lack of memory say, ends it early. */
	if (session->phase == BOARD_PASTING)
		enter(session, BOARD_STARTING, START_SECONDS, END);
	if (++session->end_marks == 3)
		on_traceback(session);
	session->last_line[0] = '\0';
}

static void on_window_byte(struct board_session *session, uint8_t byte)
{
	session->window = (uint16_t)(session->window >> 8 | byte << 8);
	if (--session->window_bytes_due > 0)
		return;
	session->credit = session->window;
	session->pasted = 0;
	session->end_marks = 0;
	session->backlog = 0;
	enter(session, BOARD_PASTING, START_SECONDS, "");
}

static void on_byte(struct board_session *session, uint8_t byte)
{
	if (session->window_bytes_due > 0) {
		on_window_byte(session, byte);
	} else if (byte == CREDIT) {
		if (session->phase == BOARD_OPENING_PASTE && session->previous_byte == 'R')
			session->window_bytes_due = 2;
		else if (session->credit < board_program_size)
			session->credit += session->window;
	} else if (byte == ACK) {
		if (session->phase == BOARD_STREAMING && session->backlog > 0) {
			session->backlog--;
			session->seconds_left = ANSWER_SECONDS;
		}
	} else if (byte == END_MARK) {
		on_end_mark(session);
	} else if (byte == '\r' || byte == '\n') {
		on_line_end(session);
	} else if (session->line_length < sizeof(session->line) - 1) {
		session->line[session->line_length++] =
			(char)(byte >= ' ' && byte <= '~' ? byte : '?');
	}
	session->previous_byte = byte;
}

static void on_timeout(struct board_session *session)
{
	if (session->phase == BOARD_REBOOTING) {
		enter_repl(session, SLOW_BOOT_SECONDS);
		return;
	}
	if (session->phase == BOARD_OPENING_PASTE)
		report(session, PRESENCE_BLOCKED,
		       "its MicroPython takes no raw paste: install firmware 2.0.4");
	else if (session->phase != BOARD_ENTERING_REPL && session->phase != BOARD_BACKING_OFF)
		report(session, PRESENCE_BLOCKED,
		       "the board does not answer; interrupting it, but if this lasts, replug it");
	interrupt(session);
}

void board_session_start(struct board_session *session)
{
	*session = (struct board_session){.tracker = session->tracker, .updates = session->updates};
	report(session, PRESENCE_UNKNOWN, "starting the board");
	enter_repl(session, BOOT_SECONDS);
}

void board_session_receive(struct board_session *session, const uint8_t *bytes, size_t count)
{
	for (size_t i = 0; i < count; i++)
		on_byte(session, bytes[i]);
	fill(session);
}

void board_session_show(struct board_session *session, const struct link_view *view)
{
	link_tracker_want(&session->tracker, view);
	fill(session);
}

static void tick_streaming(struct board_session *session)
{
	link_tracker_invalidate(&session->tracker);
	if (session->backlog == 0)
		session->seconds_left = ANSWER_SECONDS;
	if (session->healthy_seconds < HEALTHY_SECONDS) {
		session->healthy_seconds++;
	} else {
		session->failures = 0;
		session->sdk_unloaded = session->rebooted = false;
	}
}

void board_session_tick(struct board_session *session)
{
	if (session->phase == BOARD_REFUSED)
		return;
	if (session->phase == BOARD_STREAMING)
		tick_streaming(session);
	/* Only one question at a time: a second would reach a started program as an update. */
	else if (session->phase == BOARD_INPUTS_HELD && session->seconds_left == START_SECONDS)
		queue(session, "00\n", 3);
	if (--session->seconds_left == 0)
		on_timeout(session);
	fill(session);
}

void board_session_sent(struct board_session *session, size_t count)
{
	session->out_length -= count;
	memmove(session->out, session->out + count, session->out_length);
	fill(session);
}

bool board_session_is_waiting(const struct board_session *session)
{
	if (session->phase == BOARD_STREAMING)
		return link_tracker_is_behind(&session->tracker);
	return session->phase <= BOARD_STARTING;
}

void board_session_leave(struct board_session *session)
{
	const char *keys = "";

	if (session->phase == BOARD_OPENING_PASTE || session->phase == BOARD_PASTING)
		keys = INTERRUPT FRIENDLY_REPL;
	else if (session->phase <= BOARD_STREAMING)
		keys = "\n" FRIENDLY_REPL;
	enter(session, BOARD_REFUSED, 0, keys);
}
