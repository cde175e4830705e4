#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "beamctl/tools.h"
#include "scene/scene.h"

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
	"  scene NAME                  %s\n"
	"  next                        the playlist's next scene\n"
	"  tour                        hand back to the playlist and its tour\n"
	"  hold                        keep the screen until tour, and not just for ten minutes\n"
	"  screen off|on|auto          switch the signal; auto follows kiosk.hours\n"
	"  beam on|off|pause|run       watch the beam draw\n"
	"  beam step|goto|speed ...    as in step line -1, goto 320,240 or speed 100\n"
	"\n"
	"Ask the daemon:\n"
	"  status [--json]             the scene, the registers and every device\n"
	"  screenshot FILE             the chip's frame, as .png or .raw\n"
	"  screenshot --upright FILE   the same, stood up if it lies on its side\n"
	"  screenshot --screen FILE    what the display shows, placard and all\n"
	"  sync                        wait until all earlier writes are on screen\n"
	"  watch [COUNT]               print FRAME MICROSECONDS at each vblank\n"
	"  events [COUNT]              print presses, visits, scenes and devices as JSON\n"
	"  record                      print what moves the view, as lines for beamctl -\n"
	"  reload                      read the configuration again\n"
	"  -                           run the commands on standard input, one a line\n"
	"\n"
	"Options, before the command:\n"
	"  --socket PATH               else BEAMD_SOCKET, your own daemon, or the system's\n"
	"  --help, --version\n"
	"\n"
	"Exit status: 0 done, 1 failed, 2 wrong usage. More in 'man beamctl'.\n"
	"\n"
	"Tools that need no daemon (each has its own --help):\n";

static const struct tool {
	const char *name;
	int (*main)(int argc, char **argv);
	const char *summary;
} tools[] = {
	{"render", render_main, "draw frames into a file"},
	{"replay", replay_main, "run a pin script through the ray caster"},
	{"import", import_main, "make an animation from pictures, or a world from a map"},
	{"capture", capture_main, "check a logic analyser's or simulator's file"},
	{"board", board_main, "find a USB demo board, and have the daemon use it"},
	{"doctor", doctor_main, "check this machine, and say what to fix"},
	{"bench", bench_main, "time the painters"},
};

static const char *help_with_tools(void)
{
	static char text[sizeof(help) + 200 + 100 * COUNT_OF(tools)];
	char *end = text + sprintf(text, help, scene_choices());

	for (size_t i = 0; i < COUNT_OF(tools); i++)
		end += sprintf(end, "  %-27s %.68s\n", tools[i].name, tools[i].summary);
	return text;
}

static int run_subcommand(int argc, char **argv, const char *full_help)
{
	struct problem names = {""};

	for (size_t i = 0; i < COUNT_OF(tools); i++) {
		if (strcasecmp(argv[0], tools[i].name) == 0)
			return tools[i].main(argc, argv);
		problem_set(&names, 0, "%s, %s", names.text, tools[i].name);
	}
	if (strcasecmp(argv[0], "help") == 0 || strcmp(argv[argc - 1], "--help") == 0) {
		fputs(full_help, stdout);
		return EXIT_SUCCESS;
	}
	return strcmp(argv[0], "-") == 0 ? script_main(argc, argv)
					 : remote_main(argc, argv, names.text);
}

static int run(int argc, char **argv)
{
	static const struct field options[] = {{.name = "--socket", field_string}, {0}};
	struct cli cli = {"beamctl", help_with_tools(), options, .has_subcommand = true};
	const char *socket = "";
	int status = cli_parse(&cli, argc, argv, &socket);

	if (status != CLI_RUN)
		return status;
	if (cli.operand_count == 0) {
		fputs(cli.help, stderr);
		return EXIT_USAGE;
	}
	if (socket[0])
		setenv("BEAMD_SOCKET", socket, true);
	return run_subcommand(cli.operand_count, cli.operands, cli.help);
}

int main(int argc, char **argv)
{
	int status = run(argc, argv);

	if (fflush(stdout) == 0 && !ferror(stdout))
		return status;
	return cli_fail(EXIT_FAILURE, &(struct problem){"cannot write to standard output"});
}
