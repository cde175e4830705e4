#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "beamctl/board/adopt.h"
#include "beamctl/tools.h"
#include "link/board_finder.h"

#define NO_BOARD "no MicroPython Pico is plugged in; check that the cable carries data"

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

static int list(const struct picos *picos)
{
	if (picos->count == 0)
		fputs("beamctl: " NO_BOARD "\n", stderr);
	for (int i = 0; i < picos->count; i++)
		printf("%s\t%s\n", picos->all[i].serial, picos->all[i].tty);
	return 0;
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

	int error = adopt_write_drop_in(config_file, board->serial, problem);
	return error < 0 ? error : adopt_tell_daemon(NULL, board->serial, problem);
}

static int run(char **words, const char *config_file)
{
	struct problem problem;
	struct picos picos;
	int error;

	picos.count = board_find_all(picos.all);
	if (picos.count < 0)
		error = problem_set(&problem, picos.count, "cannot list USB serial ports: %s",
				    strerror(-picos.count));
	else if (words[0])
		error = adopt(&picos, words[1], config_file, &problem);
	else
		error = list(&picos);
	return error < 0 ? cli_fail(EXIT_FAILURE, &problem) : EXIT_SUCCESS;
}

int board_main(int argc, char **argv)
{
	static const struct field options[] = {{.name = "--config", field_string}, {0}};
	struct cli cli = {"beamctl board", help, options, .operands_max = 2};
	const char *config_file = NULL;
	int status = cli_parse(&cli, argc, argv, &config_file);

	if (status != CLI_RUN)
		return status;
	if (cli.operand_count > 0 && strcasecmp(cli.operands[0], "adopt") != 0)
		return cli_refuse(&cli, "'%s' is not 'adopt'", cli.operands[0]);
	return run(cli.operands, config_file);
}
