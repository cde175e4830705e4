/* `beamctl board`: lists the Picos on USB, and makes one of them the daemon's demo board. */
#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/new_file.h"
#include "beamctl/tools.h"
#include "control/client.h"
#include "link/board_finder.h"

#define NO_BOARD "no MicroPython Pico is plugged in; check that the cable carries data"

enum {
	START_SECONDS = 60, /* a board may need interrupting, and then a reboot */
	POLL_MS = 50,
};

static const char help[] =
	"Usage: beamctl board\n"
	"       beamctl board adopt [SERIAL] [--config FILE]\n"
	"\n"
	"A TT04 demo board looks like any Pico that runs MicroPython, so beamd opens only\n"
	"the one whose serial number is chip.board.\n"
	"\n"
	"Alone, this lists each such Pico's serial number and tty, and opens none.\n"
	"\n"
	"'adopt' sets chip.board in conf.d/50-board.conf, has the daemon reload, and says\n"
	"what the daemon makes of the board. It interrupts whatever that Pico is running.\n"
	"\n"
	"  SERIAL          which one, where there are several\n"
	"  --config FILE   the daemon's file, if not " BEAMD_CONFIG_DIR "/beamd.conf\n";

struct picos {
	struct board_candidate all[BOARD_CANDIDATES_MAX];
	int count;
};

static void list(const struct picos *picos)
{
	if (picos->count == 0)
		fputs("beamctl: " NO_BOARD "\n", stderr);
	for (int i = 0; i < picos->count; i++)
		printf("%s\t%s\n", picos->all[i].serial, picos->all[i].tty);
}

/* Returns the index of the one Pico that has the `wanted` serial number, or of the only one. */
static int choose(const struct picos *picos, const char *wanted, struct problem *problem)
{
	int matches = 0, index = 0;

	for (int i = 0; i < picos->count; i++) {
		if (!wanted || strcasecmp(picos->all[i].serial, wanted) == 0) {
			matches++;
			index = i;
		}
	}
	if (matches == 1)
		return index;
	if (picos->count == 0)
		return problem_set(problem, -ENODEV, NO_BOARD);
	list(picos);
	if (matches == 0)
		return problem_set(problem, -ENODEV, "none of these has serial number %s", wanted);
	return problem_set(problem, -ENOTUNIQ, "%d Picos could be the board: %s", matches,
			   wanted ? "unplug the others"
				  : "name it, as in 'beamctl board adopt SERIAL'");
}

static int make_folder(const char *folder, struct problem *problem)
{
	if ((mkdir(folder, 0777) < 0 && errno != EEXIST) || access(folder, W_OK) < 0)
		return problem_set(problem, -errno, "cannot write in %s: %s%s", folder,
				   strerror(errno), errno == EACCES ? "; try again with sudo" : "");
	return 0;
}

/* Sets chip.board in a drop-in beside `config_file`, or for NULL beside the system's. */
static int write_drop_in(const char *config_file, const char *serial, struct problem *problem)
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
static int check_status(json_t *status, const char *serial, uint64_t waited_s,
			struct problem *problem)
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

static int wait_for_board(struct client *client, const char *serial, struct problem *problem)
{
	uint64_t start_ns = clock_now_ns();
	int result = 0;

	while (result == 0) {
		json_t *status;

		usleep(POLL_MS * US_PER_MS);
		result = client_ask_status(client, &status, problem);
		if (result < 0)
			break;
		result = check_status(status, serial, (clock_now_ns() - start_ns) / NS_PER_S,
				      problem);
		json_decref(status);
	}
	return result < 0 ? result : 0;
}

/* Has the daemon reload, and waits until it has tried the board. No daemon is no error. */
static int reload_daemon(const char *serial, struct problem *problem)
{
	struct client *client;
	int error = client_open(NULL, &client, problem);

	if (error == -ENOENT) {
		puts("No daemon is running. The board will start when one does.");
		return 0;
	}
	if (error < 0)
		return error;
	fflush(stdout);
	error = client_ask(client, "reload", NULL, problem);
	if (error == 0)
		error = wait_for_board(client, serial, problem);
	client_close(client);
	return error;
}

static int adopt(const struct picos *picos, const char *wanted, const char *config_file,
		 struct problem *problem)
{
	int index = choose(picos, wanted, problem);

	if (index < 0)
		return index;

	const struct board_candidate *board = &picos->all[index];
	if (!board_serial_is_plain(board->serial))
		return problem_set(
			problem, -EINVAL,
			"%s has the odd serial number '%s', where a demo board has 16 hex "
			"digits: reinstall its firmware",
			board->tty, board->serial);

	int error = write_drop_in(config_file, board->serial, problem);
	return error < 0 ? error : reload_daemon(board->serial, problem);
}

int board_main(int argc, char **argv)
{
	static const struct field options[] = {{.name = "--config", field_string}, {0}};
	struct cli cli = {"beamctl board", help, options, .operands_max = 2};
	const char *config_file = NULL;
	struct problem problem;
	struct picos picos;
	int status = cli_parse(&cli, argc, argv, &config_file);

	if (status != CLI_RUN)
		return status;
	if (cli.operand_count > 0 && strcasecmp(cli.operands[0], "adopt") != 0)
		return cli_refuse(&cli, "'%s' is not 'adopt'", cli.operands[0]);
	picos.count = board_find_all(picos.all);
	if (cli.operand_count == 0)
		list(&picos);
	else if (adopt(&picos, cli.operands[1], config_file, &problem) < 0)
		return cli_fail(EXIT_FAILURE, &problem);
	return EXIT_SUCCESS;
}
