/* beamd-spidev: two spidev devices whose far end is the daemon's emulated chip. */
#include <errno.h>
#include <grp.h>
#include <poll.h>
#include <pwd.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "base/cli.h"
#include "base/log.h"
#include "input/spi/virtual_spi.h"
#include "spidev/forwarder.h"
#include "spidev/node.h"

static const char usage[] =
	"Usage: beamd-spidev [--socket PATH] [--user NAME]\n"
	"Makes /dev/spidev9.0 (POV) and /dev/spidev9.1 (registers), and passes what is written\n"
	"to them on to beamd. It needs root to start.\n"
	"\n"
	"  --socket PATH   the daemon's control socket; by default, the one beamctl would use\n"
	"  --user NAME     become this user once /dev/cuse is open\n"
	"  --help, --version\n";

struct service {
	const char *user;
	struct forwarder forwarder;
	struct node nodes[RAYBOX_PORTS];
	struct pollfd channels[RAYBOX_PORTS];
};

static const struct field options[] = {
	{"--socket", field_string, MEMBER(struct service, forwarder.path)},
	{"--user", field_string, MEMBER(struct service, user)},
	{0},
};

static int open_nodes(struct service *service, struct problem *problem)
{
	static const char *const paths[RAYBOX_PORTS] = {VIRTUAL_SPI_BUS "0", VIRTUAL_SPI_BUS "1"};

	for (int port = 0; port < RAYBOX_PORTS; port++) {
		struct node *node = &service->nodes[port];

		node->path = paths[port];
		spidev_bus_init(&node->bus, port, forwarder_deliver, &service->forwarder);
		service->channels[port] = (struct pollfd){node_open(node, problem), POLLIN, 0};
		if (service->channels[port].fd < 0)
			return service->channels[port].fd;
	}
	return forwarder_open_counts(&service->forwarder, problem);
}

static int become(const struct passwd *user, struct problem *problem)
{
	if (setgroups(0, NULL) < 0 || setgid(user->pw_gid) < 0 || setuid(user->pw_uid) < 0)
		return problem_set(problem, -errno, "cannot become %s: %s", user->pw_name,
				   strerror(errno));
	return 0;
}

static int start(struct service *service, struct problem *problem)
{
	const struct passwd *user = service->user ? getpwnam(service->user) : NULL;

	if (service->user && !user)
		return problem_set(problem, -ENOENT, "there is no user %s", service->user);

	int error = open_nodes(service, problem);
	if (error == 0 && user)
		error = become(user, problem);
	for (int port = 0; port < RAYBOX_PORTS && error == 0; port++)
		error = node_serve(&service->nodes[port], problem);
	return error;
}

/* Returns only if it fails. */
static void serve(struct service *service, struct problem *problem)
{
	struct pollfd *channels = service->channels;

	sd_notify(0, "READY=1");
	while (poll(channels, RAYBOX_PORTS, -1) >= 0 || errno == EINTR)
		for (int port = 0; port < RAYBOX_PORTS; port++)
			if (channels[port].revents &&
			    node_serve(&service->nodes[port], problem) < 0)
				return;
	problem_set(problem, -errno, "cannot wait for requests: %s", strerror(errno));
}

/* Even in the middle of a wait for the daemon. The kernel removes the devices. */
static void leave(int number)
{
	_exit(EXIT_SUCCESS);
}

int main(int argc, char **argv)
{
	static struct service service;
	struct problem problem;
	struct cli cli = {.name = "beamd-spidev", usage, options};
	int status = cli_parse(&cli, argc, argv, &service);

	if (status != CLI_RUN)
		return status;
	signal(SIGINT, leave);
	signal(SIGTERM, leave);
	if (start(&service, &problem) == 0)
		serve(&service, &problem);
	log_error("%s", problem.text);
	return EXIT_FAILURE;
}
