#include "control/dialogue.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "control/status_text.h"

int dialogue_begin(struct dialogue *dialogue, struct dialogue_commons *commons, int fd)
{
	struct ucred peer = {0};
	socklen_t size = sizeof(peer);
	int room = SCREENSHOT_TEXT_SIZE;

	*dialogue = (struct dialogue){
		.commons = commons,
		.fd = fd,
		.input = {.data = malloc(COMMAND_LINE_MAX + 1), .size = COMMAND_LINE_MAX + 1},
		.wants_input = true,
	};
	/* Both are a nicety. Linux doubles the room, and by default caps it at 416 KiB. */
	(void)setsockopt(fd, SOL_SOCKET, SO_SNDBUF, &room, sizeof(room));
	(void)getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size);
	snprintf(dialogue->name, sizeof(dialogue->name), "the socket (user %u)",
		 (unsigned)peer.uid);
	return dialogue->input.data ? outbox_open(&dialogue->outbox) : -ENOMEM;
}

static void stop_being_slow_reader(struct dialogue *dialogue)
{
	if (dialogue->commons->slow_reader == dialogue)
		dialogue->commons->slow_reader = NULL;
}

void dialogue_end(struct dialogue *dialogue)
{
	stop_being_slow_reader(dialogue);
	outbox_close(&dialogue->outbox);
	free(dialogue->input.data);
}

bool dialogue_send(struct dialogue *dialogue)
{
	bool all_sent = outbox_send(&dialogue->outbox, dialogue->fd);

	if (dialogue->outbox.length <= OUTBOX_SMALL)
		stop_being_slow_reader(dialogue);
	return all_sent;
}

static void reply(struct dialogue *dialogue, const char *word, const char *text)
{
	char *room = outbox_begin_line(&dialogue->outbox, word);

	outbox_end_line(&dialogue->outbox, (size_t)snprintf(room, OUTBOX_LINE_MAX, "%s", text));
}

static void reply_status(struct dialogue *dialogue)
{
	const struct server_host *host = &dialogue->commons->host;
	json_t *status = host->status(host->commands.user);
	FILE *room = fmemopen(outbox_begin_line(&dialogue->outbox, "ok"), OUTBOX_LINE_MAX, "w");
	size_t length = 0;

	virtual_spi_report(&dialogue->commons->tally, json_object_get(status, "devices"));
	if (room) {
		if (dialogue->debt == DEBT_STATUS_JSON)
			json_dumpf(status, room, 0);
		else
			status_print_line(room, status);
		length = (size_t)ftell(room);
		fclose(room);
	}
	outbox_end_line(&dialogue->outbox, length);
	json_decref(status);
}

static void reply_screenshot(struct dialogue *dialogue)
{
	const struct server_host *host = &dialogue->commons->host;
	bool is_nyancat = false;

	if (dialogue->commons->slow_reader) {
		reply(dialogue, "error",
		      "another client has yet to read its screenshot; try again");
		return;
	}

	const uint8_t *colours = host->screenshot(host->commands.user, &is_nyancat);
	screenshot_encode(colours, is_nyancat, outbox_begin_line(&dialogue->outbox, "ok"));
	outbox_end_line(&dialogue->outbox, SCREENSHOT_TEXT_SIZE);
	dialogue->commons->slow_reader = dialogue;
	dialogue_send(dialogue);
}

/*
 * Linux calls a socket writable while three quarters of its buffer are free. With the default cap
 * that holds a whole screenshot, so none stays in our memory.
 */
static bool has_room_for_debt(struct dialogue *dialogue)
{
	struct pollfd socket = {.fd = dialogue->fd, .events = POLLOUT};

	return dialogue_send(dialogue) &&
	       (dialogue->debt != DEBT_SCREENSHOT || poll(&socket, 1, 0) > 0);
}

bool dialogue_can_pay(const struct dialogue *dialogue)
{
	/* Or a paced script that was interrupted would go on moving the view for minutes. */
	if (dialogue->outbox.is_lost)
		return dialogue->debt != DEBT_NONE;
	if (dialogue->debt == DEBT_SYNC || dialogue->debt == DEBT_SCREENSHOT)
		return dialogue->ticket <= dialogue->commons->ticket_shown;
	return dialogue->debt != DEBT_NONE && dialogue->debt != DEBT_VBLANKS;
}

static bool pay_debt(struct dialogue *dialogue)
{
	if (!dialogue_can_pay(dialogue))
		return false;
	if (dialogue->debt == DEBT_SYNC || dialogue->outbox.is_lost)
		outbox_add_ok(&dialogue->outbox);
	else if (!has_room_for_debt(dialogue))
		return false;
	else if (dialogue->debt == DEBT_ERROR)
		reply(dialogue, "error", dialogue->problem.text);
	else if (dialogue->debt == DEBT_SCREENSHOT)
		reply_screenshot(dialogue);
	else
		reply_status(dialogue);
	dialogue->debt = DEBT_NONE;
	return true;
}

static enum debt debt_of(int error)
{
	return error < 0 ? DEBT_ERROR : DEBT_NONE;
}

static enum debt take_command(struct dialogue *dialogue, const struct command *command)
{
	const struct server_host *host = &dialogue->commons->host;
	void *user = host->commands.user;

	switch (command->kind) {
	case COMMAND_SYNC:
	case COMMAND_SCREENSHOT:
		dialogue->ticket = host->sync(user);
		return command->kind == COMMAND_SYNC ? DEBT_SYNC : DEBT_SCREENSHOT;
	case COMMAND_WATCH:
		dialogue->watches_for_good = command->watch_count == 0;
		dialogue->vblanks_owed = command->watch_count ? command->watch_count : 1;
		return DEBT_VBLANKS;
	case COMMAND_STATUS:
		return command->status_as_json ? DEBT_STATUS_JSON : DEBT_STATUS;
	case COMMAND_RELOAD:
		return debt_of(host->reload(user, &dialogue->problem));
	case COMMAND_TALLY:
		dialogue->commons->tally.taken += command->tally.taken;
		dialogue->commons->tally.dropped += command->tally.dropped;
		return DEBT_NONE;
	default:
		return debt_of(host->commands.take(user, command, ORIGIN_SCRIPT, dialogue->name,
						   &dialogue->problem));
	}
}

static bool take_line(struct dialogue *dialogue)
{
	struct parsed_command parsed;
	char *line;
	int found = line_reader_next(&dialogue->input, &line, &dialogue->problem);

	dialogue->wants_input = found == 0;
	if (found == 0)
		return false;
	if (found > 0)
		found = command_parse(line, &parsed, &dialogue->problem);
	dialogue->debt = found > 0 ? take_command(dialogue, &parsed.command) : debt_of(found);
	if (dialogue->debt == DEBT_NONE)
		outbox_add_ok(&dialogue->outbox);
	return true;
}

bool dialogue_step(struct dialogue *dialogue)
{
	return dialogue->debt == DEBT_NONE ? take_line(dialogue) : pay_debt(dialogue);
}

bool dialogue_is_watching(const struct dialogue *dialogue)
{
	return !dialogue->outbox.is_lost &&
	       (dialogue->watches_for_good || dialogue->debt == DEBT_VBLANKS);
}

bool dialogue_vblank(struct dialogue *dialogue, const char *text)
{
	if (!dialogue_is_watching(dialogue) || !dialogue_send(dialogue))
		return false;
	reply(dialogue, "ok", text);

	bool paid = dialogue->debt == DEBT_VBLANKS && --dialogue->vblanks_owed == 0;
	if (paid)
		dialogue->debt = DEBT_NONE;
	return !dialogue_send(dialogue) || dialogue->outbox.is_lost || paid;
}
