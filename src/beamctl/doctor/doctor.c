#include <errno.h>
#include <getopt.h>
#include <stdio.h>

#include "beamctl/doctor/checkup.h"
#include "beamctl/tools.h"

static const char usage[] =
	"Usage: beamctl [--socket PATH] doctor [--config FILE]\n"
	"Checks the daemon, its configuration, the display, permissions, GPIO lines, SPI and the\n"
	"demo board, and gives the next step for each thing wrong. It changes nothing, and exits\n"
	"with 1 if anything is wrong. With sudo it also sees which devices other users hold.\n";

static bool find_anything_wrong(const char *socket, const char *config)
{
	struct checkup checkup = {0};

	check_daemon(&checkup, socket);
	check_configuration(&checkup, config);
	check_devices(&checkup);
	check_display(&checkup);
	check_permissions(&checkup);
	check_gpio(&checkup);
	check_spi(&checkup);
	check_boards(&checkup);
	json_decref(checkup.devices);
	puts(checkup.anything_wrong ? "\nTake the step under each WRONG, and run this again."
				    : "\nNothing is wrong.");
	return checkup.anything_wrong;
}

int doctor_main(int argc, char **argv, const char *socket)
{
	static const struct option options[] = {
		{"config", required_argument, NULL, 'c'},
		{"help", no_argument, NULL, 'h'},
		{0},
	};
	const char *config = NULL;
	struct problem problem;
	int option;

	while ((option = getopt_long(argc, argv, ":h", options, NULL)) == 'c')
		config = optarg;
	if (option == 'h') {
		fputs(usage, stdout);
		return EXIT_DONE;
	}
	if (option != -1 || optind < argc) {
		problem_set(&problem, -EINVAL, "doctor takes only --config FILE");
		return tool_fail(EXIT_USAGE, &problem);
	}
	return find_anything_wrong(socket, config) ? EXIT_FAILED : EXIT_DONE;
}
