#include "spidev/forwarder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"
#include "control/command.h"
#include "input/spi/virtual_spi.h"

/* How long a write waits for a daemon that is being restarted without systemd's socket. */
#define RESTART_NS (3 * NS_PER_S)

enum {
	TIMEOUT_S = 15 /* long enough for the watchdog to replace a daemon that hangs */
};

int forwarder_open_counts(struct forwarder *forwarder, struct problem *problem)
{
	umask(022);
	(void)mkdir(VIRTUAL_SPI_FOLDER, 0755); /* systemd has made it, unless we are run by hand */
	forwarder->counts_fd =
		open(VIRTUAL_SPI_COUNTS, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
	if (forwarder->counts_fd < 0)
		return problem_set(problem, -errno, "cannot make " VIRTUAL_SPI_COUNTS ": %s",
				   strerror(errno));
	return 0;
}

/* Connects only when there is a write, or socket activation would restart a stopped daemon. */
static int send_once(struct forwarder *forwarder, const char *line, struct problem *problem)
{
	if (!forwarder->client) {
		int error = client_open(forwarder->path, &forwarder->client, problem);

		if (error < 0)
			return error;
		client_set_timeout(forwarder->client, TIMEOUT_S);
	}

	int error = client_ask(forwarder->client, line, NULL, problem);
	if (error < 0) {
		client_close(forwarder->client);
		forwarder->client = NULL;
	}
	return error;
}

/* A word that arrives twice does no harm, so a lost connection is simply made again. */
static int send_with_retries(struct forwarder *forwarder, const char *line)
{
	struct problem problem;
	int error = send_once(forwarder, line, &problem);
	uint64_t deadline_ns = clock_now_ns() + (forwarder->failing ? 0 : RESTART_NS);

	while ((error == -ECONNRESET || error == -ENOENT) && clock_now_ns() < deadline_ns) {
		if (error == -ENOENT)
			usleep(50 * US_PER_MS);
		error = send_once(forwarder, line, &problem);
	}
	if (error < 0)
		log_warning("dropping words: %s", problem.text);
	else if (forwarder->failing)
		log_info("the daemon takes words again");
	forwarder->failing = error < 0;
	return error == 0 || error == -ETIMEDOUT ? error : -ESHUTDOWN;
}

static int send_words(struct forwarder *forwarder, enum raybox_port port, const uint8_t *bytes,
		      size_t length)
{
	static const char digits[] = "0123456789abcdef";
	char line[COMMAND_LINE_MAX];
	char *at = stpcpy(line, port == RAYBOX_PORT_POV ? "spi pov " : "spi reg ");

	for (size_t i = 0; i < length; i++) {
		*at++ = digits[bytes[i] >> 4];
		*at++ = digits[bytes[i] & 15];
	}
	*at = '\0';
	return send_with_retries(forwarder, line);
}

int forwarder_deliver(void *user, enum raybox_port port, const uint8_t *bytes, size_t length,
		      struct word_counts counts)
{
	struct forwarder *forwarder = user;
	int error = length > 0 ? send_words(forwarder, port, bytes, length) : 0;

	forwarder->counts.taken += error < 0 ? 0 : counts.taken;
	forwarder->counts.dropped += counts.dropped + (error < 0 ? counts.taken : 0);
	if (pwrite(forwarder->counts_fd, &forwarder->counts, sizeof(forwarder->counts), 0) < 0)
		log_warning("cannot write " VIRTUAL_SPI_COUNTS ": %s", strerror(errno));
	return error;
}
