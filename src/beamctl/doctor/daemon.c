/* Whether a daemon runs and answers, and whether its configuration would let one start. */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "beamctl/doctor/programs.h"
#include "beamctl/doctor/report.h"
#include "control/client.h"
#include "control/socket_path.h"

enum {
	TIMEOUT_S = 5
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
	service.expected = program_run(is_enabled, service.state, sizeof(service.state)) == 0;
	/* 3 and 4 are its answers for a unit that is not running; 1 means that it could not ask. */
	service.down = program_run(is_active, service.state, sizeof(service.state)) >= 3;
	service.expected |= service.down && strcmp(service.state, "inactive") != 0;
	return service;
}

/* Avoids the socket of a service that is down, because systemd would then start it. */
static int connect_without_starting(const char *chosen, const struct service *service,
				    struct client **client, struct problem *problem)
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

static void ask_daemon(struct report *report, struct client *client)
{
	struct problem problem;

	report->about_service = strcmp(client->address.sun_path, SOCKET_PATH_SYSTEM) == 0;
	client_set_timeout(client, TIMEOUT_S);
	if (client_ask_status(client, &report->status, &problem) < 0) {
		report_add(report, SEVERITY_WRONG, "daemon", "%s", problem.text);
		report_advise("%s",
			      report->about_service
				      ? "read 'journalctl -u beamd'; sudo systemctl restart beamd"
				      : "check that the socket is beamd's, and restart beamd");
		return;
	}
	report->devices = json_object_get(report->status, "devices");
	report_add(report, SEVERITY_OK, "daemon", "answers at %s", client->address.sun_path);
}

static void explain_no_daemon(struct report *report, const char *chosen,
			      const struct service *service, const struct problem *problem)
{
	if (service->expected && (!chosen || strcmp(chosen, SOCKET_PATH_SYSTEM) == 0)) {
		report->about_service = true;
		report_add(report, SEVERITY_WRONG, "daemon", "the service is %s, and not answering",
			   service->state);
		report_advise("read 'journalctl -u beamd'; sudo systemctl restart beamd");
	} else if (chosen) {
		report_add(report, SEVERITY_WRONG, "daemon", "%s", problem->text);
		report_advise("beamd --socket %s", chosen);
	} else {
		report_add(report, SEVERITY_NOTE, "daemon",
			   "not running, so the checks below assume the default settings");
		report_advise("run beamd; or, with the package, sudo systemctl enable --now beamd");
	}
}

void check_daemon(struct report *report)
{
	const char *chosen = socket_path_chosen(NULL);
	struct service service = ask_systemd();
	struct client *client = NULL;
	struct problem problem;
	int result = connect_without_starting(chosen, &service, &client, &problem);

	if (client) {
		ask_daemon(report, client);
	} else if (result == -ENOENT) {
		explain_no_daemon(report, chosen, &service, &problem);
	} else {
		report->about_service = !chosen;
		report_add(report, SEVERITY_WRONG, "daemon", "%s", problem.text);
		report_advise("%s", result == -EACCES
					    ? "until then, run this with sudo"
					    : "check the socket's path, and restart beamd");
	}
	client_close(client);
}

static void list_mistakes(struct report *report, const json_t *mistakes, bool are_corrected)
{
	const json_t *line;
	size_t at;

	json_array_foreach (mistakes, at, line)
		if (json_is_string(line))
			report_add(report, SEVERITY_WRONG, "configuration", "%s",
				   json_string_value(line));
	report_advise("%s, then run 'beamctl reload'",
		      are_corrected
			      ? "the daemon started with these mistakes; see that they are gone"
			      : "correct them with the help of 'man beamd.conf'");
}

/* The beamd beside this program is of the same build, whatever PATH holds. */
void check_configuration(struct report *report, const char *file)
{
	char self[PATH_MAX] = "", beamd[PATH_MAX + 8], output[1000];
	const char *argv[] = {beamd, "--check-config", file ? "--config" : NULL, file, NULL};

	if (readlink("/proc/self/exe", self, sizeof(self) - 1) < 0)
		self[0] = '\0';
	snprintf(beamd, sizeof(beamd), "%.*sbeamd", (int)(basename(self) - self), self);

	int status = program_run(argv, output, sizeof(output));
	const json_t *mistakes = json_object_get(report->status, "mistakes");
	if (json_array_size(mistakes) > 0) {
		list_mistakes(report, mistakes, status == 0);
	} else if (status == 0) {
		report_add(report, SEVERITY_OK, "configuration", "no mistakes in %s",
			   file ? file : BEAMD_CONFIG_DIR);
	} else if (status > 0) {
		report_add(report, SEVERITY_WRONG, "configuration", "%s", output);
		report_advise("correct it; 'man beamd.conf' has every key");
	} else {
		report_add(report, SEVERITY_WRONG, "configuration", "cannot run %s: %s", beamd,
			   strerror(-status));
		report_advise("build or install beamd again");
	}
}
