/* Whether a daemon runs and answers, and whether its configuration would let one start. */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "beamctl/doctor/checkup.h"
#include "beamctl/doctor/programs.h"
#include "control/client.h"
#include "control/socket_path.h"

enum {
	PATIENCE_S = 5
};

struct service {
	char state[40]; /* as systemctl words it; empty without systemd */
	bool expected;  /* enabled or started */
	bool down;
};

static struct service ask_systemd(void)
{
	static const char *const is_enabled[] = {"systemctl", "is-enabled", "beamd.service", NULL};
	static const char *const is_active[] = {"systemctl", "is-active", "beamd.service", NULL};
	struct service service = {0};

	if (sd_booted() <= 0)
		return service;
	service.expected = program_ask(is_enabled, service.state, sizeof(service.state)) == 0;
	/* 3 and 4 are its answers for a unit that is not running; 1 means that it could not ask. */
	service.down = program_ask(is_active, service.state, sizeof(service.state)) >= 3;
	service.expected |= service.down && strcmp(service.state, "inactive") != 0;
	return service;
}

/* Never to the socket of a service that is down, because systemd would then start it. */
static int connect_gently(const char *chosen, const struct service *service, struct client **client,
			  struct problem *problem)
{
	struct sockaddr_un address;

	if (!service->down || (chosen && strcmp(chosen, SOCKET_PATH_SYSTEM) != 0))
		return client_open(chosen, client, problem);
	for (int place = 0; place < SOCKET_PLACES && !chosen; place++)
		if (socket_path_of_user(place, false, &address, problem) == 0 &&
		    client_open(address.sun_path, client, problem) == 0)
			return 0;
	return problem_set(problem, -ENOENT, "no daemon is running");
}

static void ask_daemon(struct checkup *checkup, struct client *client)
{
	struct problem problem;
	json_t *status;

	checkup->about_service = strcmp(client_path(client), SOCKET_PATH_SYSTEM) == 0;
	client_set_timeout(client, PATIENCE_S);
	if (client_ask_status(client, &status, &problem) < 0) {
		checkup_say(checkup, VERDICT_WRONG, "daemon", "%s", problem.text);
		checkup_advise("%s",
			       checkup->about_service
				       ? "read 'journalctl -u beamd'; sudo systemctl restart beamd"
				       : "check that the socket is beamd's, and restart beamd");
		return;
	}
	checkup->devices = json_incref(json_object_get(status, "devices"));
	checkup_say(checkup, VERDICT_OK, "daemon", "answers at %s", client_path(client));
	json_decref(status);
}

static void report_no_daemon(struct checkup *checkup, const char *chosen,
			     const struct service *service, const struct problem *problem)
{
	if (service->expected && (!chosen || strcmp(chosen, SOCKET_PATH_SYSTEM) == 0)) {
		checkup->about_service = true;
		checkup_say(checkup, VERDICT_WRONG, "daemon",
			    "the service is %s, and not answering", service->state);
		checkup_advise("read 'journalctl -u beamd'; sudo systemctl restart beamd");
	} else if (chosen) {
		checkup_say(checkup, VERDICT_WRONG, "daemon", "%s", problem->text);
		checkup_advise("beamd --socket %s", chosen);
	} else {
		checkup_say(checkup, VERDICT_NOTE, "daemon",
			    "not running, so the checks below assume the default settings");
		checkup_advise(
			"run beamd; or, with the package, sudo systemctl enable --now beamd");
	}
}

void check_daemon(struct checkup *checkup)
{
	const char *chosen = socket_path_chosen(NULL);
	struct service service = ask_systemd();
	struct client *client = NULL;
	struct problem problem;
	int result = connect_gently(chosen, &service, &client, &problem);

	if (result == 0) {
		ask_daemon(checkup, client);
	} else if (result == -ENOENT) {
		report_no_daemon(checkup, chosen, &service, &problem);
	} else {
		checkup->about_service = !chosen;
		checkup_say(checkup, VERDICT_WRONG, "daemon", "%s", problem.text);
		checkup_advise("%s", result == -EACCES
					     ? "until then, run this with sudo"
					     : "check the socket's path, and restart beamd");
	}
	client_close(client);
}

/* The beamd beside this program is of the same build, whatever PATH holds. */
void check_configuration(struct checkup *checkup, const char *file)
{
	char self[PATH_MAX] = "", beamd[PATH_MAX + 8], verdict[500];
	const char *argv[] = {beamd, "--check-config", file ? "--config" : NULL, file, NULL};

	if (readlink("/proc/self/exe", self, sizeof(self) - 1) < 0)
		self[0] = '\0';
	snprintf(beamd, sizeof(beamd), "%.*sbeamd", (int)(basename(self) - self), self);

	int status = program_ask(argv, verdict, sizeof(verdict));
	if (status == 0) {
		checkup_say(checkup, VERDICT_OK, "configuration", "no mistakes in %s",
			    file ? file : BEAMD_CONFIG_DIR);
	} else if (status > 0) {
		checkup_say(checkup, VERDICT_WRONG, "configuration", "%s", verdict);
		checkup_advise("correct it; 'man beamd.conf' has every key");
	} else {
		checkup_say(checkup, VERDICT_WRONG, "configuration", "cannot run %s: %s", beamd,
			    strerror(-status));
		checkup_advise("build or install beamd again");
	}
}
