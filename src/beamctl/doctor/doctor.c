#include <stdio.h>

#include "beamctl/doctor/checkup.h"
#include "beamctl/tools.h"

static const char usage[] =
	"Usage: beamctl [--socket PATH] doctor [--config FILE]\n"
	"Checks the daemon, its configuration, the display, permissions, GPIO lines, SPI and the\n"
	"demo board, and gives the next step for each thing wrong. It changes nothing, and exits\n"
	"with 1 if anything is wrong. With sudo it also sees which devices other users hold.\n";

static bool find_anything_wrong(const char *config)
{
	struct checkup checkup = {0};

	check_daemon(&checkup);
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

int doctor_main(int argc, char **argv)
{
	static const struct field options[] = {{.name = "--config", field_string}, {0}};
	struct cli cli = {.name = "beamctl doctor", usage, options};
	const char *config = NULL;
	int status = cli_parse(&cli, argc, argv, &config);

	if (status != CLI_RUN)
		return status;
	return find_anything_wrong(config) ? EXIT_FAILURE : EXIT_SUCCESS;
}
