/*
 * The protocol with one client: its lines in, and their replies out in order. A line is taken only
 * while no reply but plain `ok`s is owed. Whatever else the client has sent waits in the kernel.
 */
#pragma once

#include "base/line_reader.h"
#include "control/outbox.h"
#include "control/server.h"

/* What all of a server's dialogues share. */
struct dialogue_commons {
	struct server_host host;
	uint64_t ticket_shown;
	struct word_tally tally;
	const struct dialogue *slow_reader; /* the one that may keep a screenshot in our memory */
};

/* The reply that holds back the client's later lines. */
enum debt {
	DEBT_NONE,
	DEBT_ERROR,
	DEBT_STATUS,
	DEBT_STATUS_JSON,
	DEBT_SYNC,
	DEBT_SCREENSHOT,
	DEBT_VBLANKS,
};

struct dialogue {
	struct dialogue_commons *commons;
	int fd; /* borrowed */
	char name[40];
	struct line_reader input;
	struct outbox outbox;
	enum debt debt;
	uint64_t ticket;        /* of a sync or screenshot */
	uint32_t vblanks_owed;  /* for DEBT_VBLANKS */
	struct problem problem; /* for DEBT_ERROR */
	bool watches_for_good, wants_input;
};

/* Returns 0 or a negative errno; end it either way. */
int dialogue_begin(struct dialogue *dialogue, struct dialogue_commons *commons, int fd);
void dialogue_end(struct dialogue *dialogue);

/* Takes one line or pays one debt. Returns false if it has to wait. */
bool dialogue_step(struct dialogue *dialogue);

/* Sends what the socket takes now. Returns whether that was all. */
bool dialogue_send(struct dialogue *dialogue);

/* Whether it owes a reply that waits for nothing but room in the socket. */
bool dialogue_can_pay(const struct dialogue *dialogue);
bool dialogue_is_watching(const struct dialogue *dialogue);

/* Gives a watcher this line, unless it is behind. Returns whether it now has more to do. */
bool dialogue_vblank(struct dialogue *dialogue, const char *text);
