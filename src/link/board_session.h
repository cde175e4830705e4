/*
 * The protocol with a demo board, from opening its port to closing it. It makes no system calls:
 * bytes and seconds go in, and bytes to send collect in `out`.
 *
 * It enters MicroPython's raw REPL and pastes board_program.py, which answers with one of
 *
 *   beamd ready VERSION     the chip runs, and lines may follow
 *   beamd switch N, N...    these inputs read high; any line makes it look again
 *   beamd no-sdk | beamd sdk VERSION | beamd shuttle NAME     and the program ends
 *
 * A line is hex, because a byte 03 would interrupt the program: a byte of flags (1 debug, 2 reset,
 * 4 a POV word follows), that word, and any register words. An empty line ends the program. It
 * acknowledges each line with a byte 06, which nothing waits for until BOARD_BACKLOG_MAX are due.
 * Views that come meanwhile replace one another.
 */
#pragma once

#include "link/link.h"

enum {
	BOARD_BACKLOG_MAX = 4,
};

/* The text of board_program.py, with no NUL at its end. */
extern const char board_program[];
extern const size_t board_program_size;

/* In the order of a start that goes well, which board_session.c relies on. */
enum board_phase {
	BOARD_ENTERING_REPL, /* asked for the raw REPL, which a booting board enters when done */
	BOARD_INTERRUPTING,  /* the same, after Ctrl-C */
	BOARD_OPENING_PASTE,
	BOARD_PASTING,
	BOARD_STARTING,
	BOARD_INPUTS_HELD, /* the program waits for the DIP switches to be turned off */
	BOARD_STREAMING,
	BOARD_REBOOTING,
	BOARD_BACKING_OFF, /* at its prompt, until the next try */
	BOARD_REFUSED,     /* at its prompt, until it is replugged */
};

struct board_session {
	enum presence presence;
	char detail[240];
	char out[512];
	size_t out_length;
	uint64_t updates; /* lines streamed */

	enum board_phase phase;
	int seconds_left; /* in this phase */
	struct link_tracker tracker;
	size_t pasted, credit;
	int end_marks;
	int backlog;
	int failures, healthy_seconds;
	bool sdk_unloaded, rebooted; /* each happens once, until the board has run well */

	/* What the board prints, cut to fit. The last line before an end mark names an error. */
	char line[100], last_line[100];
	size_t line_length;
	uint8_t previous_byte;
	int window_bytes_due;
	uint16_t window; /* how many bytes of a raw paste each credit allows */
};

/* Call for each connection. The first finds it all zero; later ones keep the view and `updates`. */
void board_session_start(struct board_session *session);
void board_session_receive(struct board_session *session, const uint8_t *bytes, size_t count);
void board_session_show(struct board_session *session, const struct link_view *view);

/* Call once a second, after passing on all that the board has said. */
void board_session_tick(struct board_session *session);

/* Drops the first `count` bytes of `out`. */
void board_session_sent(struct board_session *session, size_t count);

/* Whether something waits for the board's next bytes. If not, they can wait for the next tick. */
bool board_session_is_waiting(const struct board_session *session);

/* Queues what takes the board back to its ordinary prompt. */
void board_session_leave(struct board_session *session);
