#include "options.h"

#include <errno.h>
#include <stdio.h>

#include "scene/scene.h"
#include "video/files/still_file.h"

static const char usage[] =
	"Usage: beamd [OPTION]...\n"
	"Shows the raybox-zero and vga-nyancat chips, and takes commands from beamctl.\n"
	"\n"
	"  --config FILE            read FILE in place of " BEAMD_CONFIG_DIR "/beamd.conf\n"
	"  --boot-folder FOLDER     read FOLDER in place of " BEAMD_BOOT_DIR "\n"
	"  --set SECTION.KEY=VALUE  override one setting; may be repeated\n"
	"  --check-config           check the configuration and exit\n"
	"  --lenient                start in spite of mistakes in it, as the service does\n"
	"  --socket PATH            listen there for commands\n"
	"  --output NAME            auto, drm, fbdev, window, terminal or none\n"
	"  --scene NAME             show one scene from reset, with no tour or playlist:\n"
	"                           %s\n"
	"  --frames N               exit after N frames\n"
	"  --save-png FILE          on exit, save the last frame\n"
	"  --help, --version\n";

static int parse_override(const struct field *field, const char *text, void *member,
			  struct problem *problem)
{
	struct options *options = member;

	if (options->config.override_count == OVERRIDES_MAX)
		return problem_set(problem, -E2BIG, "more than %d settings; put them in a file",
				   OVERRIDES_MAX);
	options->overrides[options->config.override_count++] = text;
	return 0;
}

static int parse_output(const struct field *field, const char *text, void *member,
			struct problem *problem)
{
	struct options *options = member;
	enum display_output output;
	int error = display_output_parse(text, &output, problem);

	snprintf(options->output_override, sizeof(options->output_override), "display.output=%s",
		 text);
	return error < 0 ? error : parse_override(field, options->output_override, member, problem);
}

static int parse_still_file(const struct field *field, const char *text, void *member,
			    struct problem *problem)
{
	field_string(field, text, member, problem);
	return still_file_check_name(text, problem);
}

static const struct field rows[] = {
	{"--config", field_string, MEMBER(struct options, config.file)},
	{"--boot-folder", field_string, MEMBER(struct options, config.boot_folder)},
	{"--set", .parse = parse_override},
	{"--check-config", field_flag, MEMBER(struct options, check_config)},
	{"--lenient", field_flag, MEMBER(struct options, config.lenient)},
	{"--socket", field_string, MEMBER(struct options, socket)},
	{"--output", .parse = parse_output},
	{"--scene", field_scene_name, MEMBER(struct options, scene)},
	{"--frames", field_integer, MEMBER(struct options, frames), .low = 1, .high = 1e12},
	{"--save-png", parse_still_file, MEMBER(struct options, save_png)},
	{0},
};

int options_parse(struct options *options, int argc, char **argv)
{
	char help[sizeof(usage) + 200];
	struct cli cli = {"beamd", help, rows, .operands_max = argc};

	snprintf(help, sizeof(help), usage, scene_choices());

	int status = cli_parse(&cli, argc, argv, options);

	options->config.overrides = options->overrides;
	if (!options->config.file && !options->config.boot_folder)
		options->config.boot_folder = BEAMD_BOOT_DIR;
	options->config.lenient &= !options->check_config;
	if (status == CLI_RUN && cli.operand_count > 0)
		return cli_refuse(&cli, "'%s' is not an option; commands go to beamctl",
				  cli.operands[0]);
	return status;
}
