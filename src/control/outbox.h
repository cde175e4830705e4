/*
 * The replies that one client has yet to take. Plain `ok`s are only counted, so a script that
 * writes for a month and never reads costs nothing and is never held up.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "control/screenshot.h"

enum {
	OUTBOX_LINE_MAX = SCREENSHOT_TEXT_SIZE, /* after "ok " */
	OUTBOX_SMALL = 4096,                    /* what it keeps in memory while empty */
};

struct outbox {
	char *text;
	size_t sent, length;
	uint64_t oks; /* which follow the text */
	bool is_lost; /* nobody will read any more, so all is dropped */
};

/* Returns 0 or a negative errno. */
int outbox_open(struct outbox *outbox);
void outbox_close(struct outbox *outbox);

void outbox_add_ok(struct outbox *outbox);

/* Only into an empty outbox: a line of `word`, a space, and what the caller puts in the room. */
char *outbox_begin_line(struct outbox *outbox, const char *word);
void outbox_end_line(struct outbox *outbox, size_t length);

/* Sends what the socket takes now. Returns whether that was all. */
bool outbox_send(struct outbox *outbox, int fd);

bool outbox_is_empty(const struct outbox *outbox);
