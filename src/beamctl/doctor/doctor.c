#include <stdio.h>

#include "beamctl/doctor/report.h"
#include "beamctl/tools.h"

static const char usage[] =
	"Usage: beamctl [--socket PATH] doctor [--config FILE]\n"
	"Checks the daemon, its configuration, the display, permissions, GPIO lines, SPI and the\n"
	"demo board, and gives the next step for each thing wrong. It changes nothing, and exits\n"
	"with 1 if anything is wrong. With sudo it also sees which devices other users hold.\n";

int doctor_main(int argc, char **argv)
{
	static const struct field options[] = {{.name = "--config", field_string}, {0}};
	struct cli cli = {.name = "beamctl doctor", usage, options};
	struct report report = {0};
	const char *config = NULL;
	int status = cli_parse(&cli, argc, argv, &config);

	if (status != CLI_RUN)
		return status;
	check_daemon(&report);
	check_configuration(&report, config);
	check_exhibit(&report);
	check_devices(&report);
	check_display(&report);
	check_permissions(&report);
	check_gpio(&report);
	check_spi(&report);
	check_boards(&report);
	json_decref(report.status);
	puts(report.anything_wrong ? "\nTake the step under each WRONG, and run this again."
				   : "\nNothing is wrong.");
	return report.anything_wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
