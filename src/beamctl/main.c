#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "beamctl/tools.h"

static const char help[] =
	"Usage: beamctl [--socket PATH] COMMAND\n"
	"\n"
	"Move the view:\n"
	"  pov X Y FX FY VX VY         place (0..63.998), facing and view plane (-2..1.998)\n"
	"  pov X Y --angle DEG [--zoom Z]\n"
	"  sky COLOUR, floor COLOUR    0..63, 0x2a, or the nearest to '#rrggbb'\n"
	"  leak N                      0..63 texels of floor up the walls\n"
	"  spi pov|reg HEX             these bytes under one select\n"
	"  pin debug|inc_px|inc_py|reg|reset on|off|toggle\n"
	"  reset                       reset the chip\n"
	"  play ACTION [AMOUNT]        act as a visitor's keys do\n"
	"\n"
	"Choose what shows:\n"
	"  scene NAME                  raybox, silicon, compare, nyancat or an animation\n"
	"  next                        the playlist's next scene\n"
	"  tour                        hand back to the playlist and its tour\n"
	"  beam on|off|pause|run|step|speed ...   watch the beam draw\n"
	"\n"
	"Ask the daemon:\n"
	"  status [--json]             the scene, the registers and every device\n"
	"  screenshot FILE             the chip's frame, as .png or .raw\n"
	"  sync                        wait until all earlier writes are on screen\n"
	"  watch [COUNT]               print FRAME MICROSECONDS at each vblank\n"
	"  reload                      read the configuration again\n"
	"  -                           run the commands on standard input, one a line\n"
	"\n"
	"Tools that need no daemon (each has its own --help):\n"
	"  render                      draw frames into a file\n"
	"  replay                      run a pin script through the ray caster\n"
	"  import                      turn pictures into an animation\n"
	"  board                       find and check a USB demo board\n"
	"  doctor                      check this machine, and say what to fix\n"
	"  bench                       time the painters\n"
	"\n"
	"Options, before the command:\n"
	"  --socket PATH               else BEAMD_SOCKET, your own daemon, or the system's\n"
	"  --help, --version\n"
	"\n"
	"Exit status: 0 done, 1 failed, 2 wrong usage. More in 'man beamctl'.\n";

static const struct {
	const char *name;
	int (*main)(int argc, char **argv);
} tools[] = {
	{"render", render_main},
	{"replay", replay_main},
	{"import", import_main},
	{"bench", bench_main},
};

int tool_fail(int status, const struct problem *problem)
{
	fflush(stdout);
	fprintf(stderr, "beamctl: %s\n", problem->text);
	return status;
}

static int print_help(FILE *out, int status)
{
	fputs(help, out);
	return status;
}

static int run_command(int argc, char **argv, const char *socket)
{
	optind = 0; /* glibc's way to start getopt afresh */
	for (size_t i = 0; i < COUNT_OF(tools); i++)
		if (strcasecmp(argv[0], tools[i].name) == 0)
			return tools[i].main(argc, argv);
	if (strcasecmp(argv[0], "board") == 0)
		return board_main(argc, argv, socket);
	if (strcasecmp(argv[0], "doctor") == 0)
		return doctor_main(argc, argv, socket);
	if (strcasecmp(argv[0], "help") == 0 || strcmp(argv[argc - 1], "--help") == 0)
		return print_help(stdout, EXIT_DONE);
	return (strcmp(argv[0], "-") == 0 ? script_main : remote_main)(argc, argv, socket);
}

static int run(int argc, char **argv)
{
	static const struct option options[] = {
		{"socket", required_argument, NULL, 's'},
		{"help", no_argument, NULL, 'h'},
		{"version", no_argument, NULL, 'V'},
		{0},
	};
	const char *socket = NULL;
	int option;

	/* The '+' stops at the command, so that a negative number after it is no option. */
	while ((option = getopt_long(argc, argv, "+h", options, NULL)) == 's')
		socket = optarg;
	if (option == 'h')
		return print_help(stdout, EXIT_DONE);
	if (option == 'V') {
		puts("beamctl " BEAMD_VERSION);
		return EXIT_DONE;
	}
	if (option != -1) {
		fputs("See 'beamctl --help'.\n", stderr);
		return EXIT_USAGE;
	}
	if (optind == argc)
		return print_help(stderr, EXIT_USAGE);
	return run_command(argc - optind, argv + optind, socket);
}

int main(int argc, char **argv)
{
	int status = run(argc, argv);
	struct problem problem;

	if (fflush(stdout) == 0 && !ferror(stdout))
		return status;
	problem_set(&problem, -EIO, "cannot write to standard output");
	return tool_fail(EXIT_FAILED, &problem);
}
