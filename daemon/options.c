#include "options.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>

#include "base/log.h"
#include "base/text.h"
#include "video/files/still_file.h"

#define FRAMES_MAX 1000000000000LL

static const char usage[] =
	"Usage: beamd [OPTION]...\n"
	"Shows the raybox-zero and vga-nyancat chips, and takes commands from beamctl.\n"
	"\n"
	"  --config FILE            read FILE in place of " BEAMD_CONFIG_DIR "/beamd.conf\n"
	"  --set SECTION.KEY=VALUE  override one setting; may be repeated\n"
	"  --check-config           check the configuration and exit\n"
	"  --socket PATH            listen there for commands\n"
	"  --output NAME            auto, drm, fbdev, window, terminal or none\n"
	"  --scene NAME             show one scene from reset, with no tour or playlist:\n"
	"                           raybox, silicon, compare, nyancat or an imported animation\n"
	"  --frames N               exit after N frames\n"
	"  --save-png FILE          on exit, save the last frame\n"
	"  --help, --version\n";

static const struct option known[] = {
	{"config", required_argument, NULL, 'c'},
	{"set", required_argument, NULL, 's'},
	{"check-config", no_argument, NULL, 'k'},
	{"socket", required_argument, NULL, 'S'},
	{"output", required_argument, NULL, 'o'},
	{"scene", required_argument, NULL, 'n'},
	{"frames", required_argument, NULL, 'f'},
	{"save-png", required_argument, NULL, 'p'},
	{"help", no_argument, NULL, 'h'},
	{"version", no_argument, NULL, 'V'},
	{0},
};

static int add_override(struct options *options, const char *setting, struct problem *problem)
{
	if (options->config.override_count == OVERRIDES_MAX)
		return problem_set(problem, -E2BIG, "more than %d settings; put them in a file",
				   OVERRIDES_MAX);
	options->overrides[options->config.override_count++] = setting;
	return 0;
}

static int take_output(struct options *options, const char *name, struct problem *problem)
{
	enum display_output output;
	int error = display_output_parse(name, &output, problem);

	snprintf(options->output_override, sizeof(options->output_override), "display.output=%s",
		 name);
	return error < 0 ? error : add_override(options, options->output_override, problem);
}

static int take_frames(struct options *options, const char *text, struct problem *problem)
{
	long long frames;

	if (!text_to_integer(text, 1, FRAMES_MAX, &frames))
		return problem_set(problem, -EINVAL, "--frames takes a number in 1..%lld, not '%s'",
				   FRAMES_MAX, text);
	options->frames = (uint64_t)frames;
	return 0;
}

static int take_option(struct options *options, int option, const char *value,
		       struct problem *problem)
{
	switch (option) {
	case 'c':
		options->config.file = value;
		return 0;
	case 's':
		return add_override(options, value, problem);
	case 'k':
		options->check_config = true;
		return 0;
	case 'S':
		options->socket = value;
		return 0;
	case 'o':
		return take_output(options, value, problem);
	case 'n':
		options->has_scene = true;
		return scene_parse(value, &options->scene, problem);
	case 'f':
		return take_frames(options, value, problem);
	case 'p':
		options->save_png = value;
		return still_file_check_name(value, problem);
	default:
		return problem_set(problem, -EINVAL, "see beamd --help");
	}
}

enum options_result options_parse(struct options *options, int argc, char **argv)
{
	struct problem problem;

	options->config.overrides = options->overrides;
	for (int option; (option = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
		if (option == 'h' || option == 'V') {
			fputs(option == 'h' ? usage : "beamd " BEAMD_VERSION "\n", stdout);
			return OPTIONS_ANSWERED;
		}
		if (take_option(options, option, optarg, &problem) < 0) {
			log_error("%s", problem.text);
			return OPTIONS_WRONG;
		}
	}
	if (optind == argc)
		return OPTIONS_RUN;
	log_error("'%s' is not an option; commands go to beamctl. See beamd --help", argv[optind]);
	return OPTIONS_WRONG;
}
