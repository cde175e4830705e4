/* Cuts what the board prints into replies. Pure: any bytes are safe, in pieces of any size. */
#pragma once

#include <stdint.h>

enum board_reply {
	REPLY_NONE,
	REPLY_RAW_PROMPT, /* the raw REPL's banner */
	REPLY_WINDOW,     /* a raw paste may start; see `window` */
	REPLY_CREDIT,     /* one more window may be pasted */
	REPLY_END_MARK,   /* ends the paste, then the program's output, then its traceback */
	REPLY_ACK,        /* the resident program has carried out a line */
	REPLY_LINE,       /* see `line` */
};

/* Starts as all zero. */
struct board_reader {
	char line[100]; /* printable, never empty, cut to fit; good until the next byte */
	uint16_t window;
	uint8_t length;
	uint8_t window_bytes_due;
	uint8_t previous;
};

enum board_reply board_reply_take(struct board_reader *reader, uint8_t byte);
