#include "spidev/forwarder.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <time.h>

#include "base/clock.h"
#include "base/log.h"
#include "control/command.h"

/* How long a write waits for a daemon that is being restarted without systemd's socket. */
#define RESTART_NS (3 * NS_PER_S)

enum {
	/* Long enough for the watchdog to replace a daemon that hangs. */
	PATIENCE_S = 15
};

void forwarder_disconnect(struct forwarder *forwarder)
{
	client_close(forwarder->client);
	forwarder->client = NULL;
}

static char *put_words(char *at, enum raybox_port port, const uint8_t *bytes, size_t length)
{
	static const char digits[] = "0123456789abcdef";

	at += sprintf(at, "spi %s ", port == RAYBOX_PORT_POV ? "pov" : "reg");
	for (size_t i = 0; i < length; i++) {
		*at++ = digits[bytes[i] >> 4];
		*at++ = digits[bytes[i] & 15];
	}
	*at++ = '\n';
	return at;
}

/* Connects only when there is a write, or socket activation would restart a stopped daemon. */
static int send_once(struct forwarder *forwarder, const char *lines, bool two_lines,
		     struct problem *problem)
{
	int error = 0;

	if (!forwarder->client) {
		error = client_open(forwarder->path, &forwarder->client, problem);
		if (error < 0)
			return error;
		client_set_patience(forwarder->client, PATIENCE_S);
	}
	error = client_ask(forwarder->client, lines, NULL, problem);
	if (error == 0 && two_lines)
		error = client_receive(forwarder->client, NULL, problem);
	if (error < 0)
		forwarder_disconnect(forwarder);
	return error;
}

/* A word that arrives twice does no harm, so a lost connection is simply made again. */
static int send_patiently(struct forwarder *forwarder, const char *lines, bool two_lines,
			  struct problem *problem)
{
	struct timespec pause = {.tv_nsec = 50 * NS_PER_MS};
	int error = send_once(forwarder, lines, two_lines, problem);
	uint64_t deadline_ns = clock_now_ns() + (forwarder->failing ? 0 : RESTART_NS);

	while ((error == -ECONNRESET || error == -ENOENT) && clock_now_ns() < deadline_ns) {
		if (error == -ENOENT)
			nanosleep(&pause, NULL);
		error = send_once(forwarder, lines, two_lines, problem);
	}
	return error;
}

int forwarder_deliver(void *user, enum raybox_port port, const uint8_t *bytes, size_t length,
		      struct word_tally tally)
{
	struct forwarder *forwarder = user;
	char lines[COMMAND_LINE_MAX];
	struct problem problem;
	uint64_t dropped = forwarder->lost + tally.dropped;
	uint32_t told = dropped < UINT32_MAX ? (uint32_t)dropped : UINT32_MAX;
	/* Both in one write, so that the daemon wakes once. */
	char *at = length > 0 ? put_words(lines, port, bytes, length) : lines;

	sprintf(at, "tally %" PRIu64 " %" PRIu32, tally.taken, told);

	int error = send_patiently(forwarder, lines, length > 0, &problem);
	if (error < 0)
		log_warning("dropping words: %s", problem.text);
	else if (forwarder->failing)
		log_info("the daemon takes words again");
	forwarder->failing = error < 0;
	forwarder->lost = error < 0 ? dropped + tally.taken : dropped - told;
	return error == 0 || error == -ETIMEDOUT ? error : -ESHUTDOWN;
}
