#include "beamctl/board/adopt.h"

#include <errno.h>
#include <libgen.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/new_file.h"
#include "control/client.h"

enum {
	START_SECONDS = 60, /* a board may need interrupting, and then a reboot */
	POLL_MS = 50,
};

static int make_folder(const char *folder, struct problem *problem)
{
	if ((mkdir(folder, 0777) < 0 && errno != EEXIST) || access(folder, W_OK) < 0)
		return problem_set(problem, -errno, "cannot write in %s: %s%s", folder,
				   strerror(errno), errno == EACCES ? "; try again with sudo" : "");
	return 0;
}

int adopt_write_drop_in(const char *config_file, const char *serial, struct problem *problem)
{
	char main_file[PATH_MAX], folder[PATH_MAX], path[PATH_MAX];
	struct new_file file;

	if (config_file && access(config_file, F_OK) < 0)
		return problem_set(problem, -errno, "cannot find %s: %s", config_file,
				   strerror(errno));
	snprintf(main_file, sizeof(main_file), "%s",
		 config_file ? config_file : BEAMD_CONFIG_DIR "/beamd.conf");
	snprintf(folder, sizeof(folder), "%s/conf.d", dirname(main_file));
	snprintf(path, sizeof(path), "%s/50-board.conf", folder);
	/* The service reads it as another user. */
	umask(022);

	int error = make_folder(folder, problem);
	if (error < 0 || (error = new_file_open(&file, path, problem)) < 0)
		return error;
	fprintf(file.stream, "# `beamctl board adopt` writes this file.\n[chip]\nboard = %s\n",
		serial);
	error = new_file_commit(&file, problem);
	if (error == 0)
		printf("Wrote %s.\n", path);
	return error;
}

/* Returns 1 if the board runs, 0 if it yet may, or a negative errno. */
static int judge(json_t *status, const char *serial, uint64_t waited_s, struct problem *problem)
{
	const char *state = "", *detail = "", *its_serial = "";

	json_unpack(status, "{s{s{ss ss s?s}}}", "devices", "board", "state", &state, "detail",
		    &detail, "serial", &its_serial);
	if (strcmp(its_serial, serial) != 0)
		return problem_set(
			problem, -ENOENT,
			"the daemon did not take up the drop-in: give --config the file that "
			"it reads, and look for a later drop-in or a --set");
	if (strcmp(state, "present") == 0) {
		printf("The board is running: %s.\n", detail);
		return 1;
	}
	if (strcmp(state, "blocked") != 0 && waited_s < START_SECONDS)
		return 0;
	return problem_set(problem, -EIO, "the board is %s: %s", state, detail);
}

static int await_verdict(struct client *client, const char *serial, struct problem *problem)
{
	uint64_t start_ns = clock_now_ns();
	int verdict = 0;

	while (verdict == 0) {
		json_t *status;

		usleep(POLL_MS * US_PER_MS);
		verdict = client_ask_status(client, &status, problem);
		if (verdict < 0)
			break;
		verdict = judge(status, serial, (clock_now_ns() - start_ns) / NS_PER_S, problem);
		json_decref(status);
	}
	return verdict < 0 ? verdict : 0;
}

int adopt_tell_daemon(const char *socket, const char *serial, struct problem *problem)
{
	struct client *client;
	int error = client_open(socket, &client, problem);

	if (error == -ENOENT) {
		puts("No daemon is running. The board will start when one does.");
		return 0;
	}
	if (error < 0)
		return error;
	fflush(stdout);
	error = client_ask(client, "reload", NULL, problem);
	if (error == 0)
		error = await_verdict(client, serial, problem);
	client_close(client);
	return error;
}
