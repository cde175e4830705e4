/* `beamctl capture`: a VGA monitor for the files of logic analysers and simulators. */
#include <errno.h>
#include <limits.h>
#include <string.h>

#include "beamctl/capture/report.h"
#include "beamctl/tools.h"
#include "video/files/file_type.h"
#include "video/files/gif_file.h"
#include "video/files/still_file.h"

static const char help[] =
	"Usage: beamctl capture FILE [-o PICTURE] [--against SCENE [OPTION]...] [--json]\n"
	"\n"
	"Finds the VGA signal in a logic analyser's or a simulator's file, and reports its\n"
	"timing. FILE is a VCD, a sigrok .sr or CSV, or a Saleae CSV; - is standard input.\n"
	"\n"
	"  -o, --output PICTURE  the first whole frame as .png or .raw, or the frames as .gif\n"
	"  --frames N            at most so many in a GIF (250)\n"
	"  --pins PIN=SIGNAL,... hsync, vsync, red1, red0, green1, green0, blue1, blue0;\n"
	"                        or a bus: red, green, blue, rrggbb, bbggrr\n"
	"  --json                the report as JSON\n"
	"\n"
	"  --against SCENE       compare each frame with raybox, silicon, nyancat or an\n"
	"                        imported scene, and exit with 1 if a pixel differs\n"
	"  --diff FILE.png       show the pixels that differ\n"
	"\n"
	"The view comes from the capture's SPI words or debug overlay, or as for render:\n"
	"  --pov X Y FX FY VX VY, --pov X Y --angle DEG [--zoom Z], --pov-hex HEX\n"
	"  --sky COLOUR, --floor COLOUR, --leak N, --debug\n"
	"  --frame N, --no-tear, --all-rows, --animations DIR\n";

struct request {
	const char *path, *output, *diff, *pins;
	int gif_frames;
	bool json;
	struct scene_name against;
	struct view_options view;
	int64_t first_frame;
};

enum {
	FIRST_OPTION_OF_AGAINST = 5
};

static const struct field options[] = {
	{"--output", field_string, MEMBER(struct request, output), .letter = 'o'},
	{"--frames", field_integer, MEMBER(struct request, gif_frames), .low = 1, .high = 100000},
	{"--pins", field_string, MEMBER(struct request, pins)},
	{"--json", field_flag, MEMBER(struct request, json)},
	{"--against", field_scene_name, MEMBER(struct request, against)},
	[FIRST_OPTION_OF_AGAINST] = {"--diff", field_string, MEMBER(struct request, diff)},
	{"--frame", field_integer, MEMBER(struct request, first_frame), .high = 1e12},
	VIEW_OPTION_ROWS(struct request),
	{0},
};

/* Static, since it is large. Only the parts that a file needs are ever touched. */
static struct job {
	struct request request;
	struct expectation expected;
	struct capture capture;
	struct comparison comparison;
	struct canvas first_frame;
	struct gif_file *gif;
} the_job;

static int check_request(const struct cli *cli, const struct request *request)
{
	enum file_type type = request->output ? file_type_of(request->output) : FILE_PNG;

	if (cli->operand_count != 1)
		return cli_refuse(cli, "capture needs the name of one file");
	if (type != FILE_PNG && type != FILE_RAW && type != FILE_GIF)
		return cli_refuse(cli, "the name %.200s must end in .png, .raw or .gif",
				  request->output);
	if (type != FILE_GIF && cli_has(cli, "--frames"))
		return cli_refuse(cli, "--frames goes with -o FILE.gif");
	if (request->diff && file_type_of(request->diff) != FILE_PNG)
		return cli_refuse(cli, "the name %.200s must end in .png", request->diff);
	if (request->diff && request->output && strcmp(request->diff, request->output) == 0)
		return cli_refuse(cli, "-o and --diff need a file each");
	for (int i = FIRST_OPTION_OF_AGAINST; options[i].name && !*request->against.text; i++)
		if (cli->given[i])
			return cli_refuse(cli, "%s goes with --against SCENE", options[i].name);
	return CLI_RUN;
}

static int load_expectation(const struct cli *cli, const struct request *request,
			    struct expectation *expected)
{
	static const char *const registers[] = {
		[RAYBOX_SKY] = "--sky", [RAYBOX_FLOOR] = "--floor", [RAYBOX_LEAK] = "--leak"};
	struct problem problem;

	expected->view = request->view;
	expected->first_frame = request->first_frame;
	for (int i = 0; i < RAYBOX_REGISTERS; i++)
		expected->has_register[i] = cli_has(cli, registers[i]);
	if (view_options_finish(&expected->view, &problem) < 0)
		return cli_fail(EXIT_USAGE, &problem);

	int error = scene_load(request->view.folder, &request->against, &expected->scene, &problem);
	if (error < 0)
		return cli_fail(error == -ENOENT ? EXIT_USAGE : EXIT_FAILURE, &problem);

	const struct scene_type *type = expected->scene.type;
	if (type->twin)
		return cli_refuse(cli, "a capture is of one chip: use --against raybox or silicon");
	if (!type->chip->images && cli_has(cli, "--frame"))
		return cli_refuse(cli, "--frame does not apply to the scene %s",
				  request->against.text);
	if (view_options_check(cli, &expected->scene, &problem) < 0)
		return cli_fail(EXIT_USAGE, &problem);
	return CLI_RUN;
}

static int take_frame(struct job *job, struct problem *problem)
{
	struct monitor *monitor = &job->capture.monitor;
	struct surface surface = canvas_surface(&monitor->frame.canvas);

	if (monitor->frames == 1)
		job->first_frame = monitor->frame.canvas;
	if (job->expected.scene.type)
		comparison_add(&job->comparison, &monitor->frame);
	/* A GIF can't go as fast as a chip, so it shows every frame a little longer. */
	if (job->gif && monitor->frames <= job->request.gif_frames)
		return gif_file_add(job->gif, &surface, GIF_FRAME_NS_MIN, problem);
	return 0;
}

static int read_frames(struct job *job, struct problem *problem)
{
	const struct request *request = &job->request;
	const struct scene_type *type = job->expected.scene.type;
	struct capture *capture = &job->capture;
	int result = capture_open(capture, request->path, request->pins, type ? type->chip : NULL,
				  problem);

	if (result == 0 && job->gif)
		capture->monitor.frames_to_read = request->gif_frames;
	if (result == 0 && type) {
		comparison_init(&job->comparison, &job->expected, &capture->wiring);
		capture->tracker = &job->comparison.tracker;
		capture->monitor.frames_to_read = LONG_MAX;
	}
	while (result >= 0 && (result = capture_next_frame(capture, problem)) > 0)
		if (take_frame(job, problem) < 0)
			return -EIO;
	if (result < 0)
		problem_set(problem, result, "%.150s: %s",
			    strcmp(request->path, "-") ? request->path : "standard input",
			    problem->text);
	return result;
}

static int write_pictures(struct job *job, struct problem *problem)
{
	const struct request *request = &job->request;
	const struct chip *chip = job->capture.chip;
	struct surface surface = canvas_surface(&job->first_frame);
	int error = 0;

	if (job->gif)
		error = gif_file_commit(job->gif, problem);
	else if (request->output)
		error = still_file_write(request->output, &surface,
					 chip ? chip->colour_order : ORDER_BBGGRR, problem);
	if (error == 0 && request->diff)
		error = comparison_write_picture(&job->comparison, request->diff, problem);
	return error;
}

static int run(struct job *job)
{
	const struct request *request = &job->request;
	const struct comparison *comparison = job->expected.scene.type ? &job->comparison : NULL;
	struct problem problem;

	if (request->output && file_type_of(request->output) == FILE_GIF &&
	    gif_file_open(request->output, VGA_WIDTH, VGA_HEIGHT, &job->gif, &problem) < 0)
		return cli_fail(EXIT_FAILURE, &problem);

	int error = read_frames(job, &problem);
	if (error == -ENOENT) {
		cli_fail(EXIT_USAGE, &problem);
		report_ask_for_pins(&job->capture.reader, stderr);
		return EXIT_USAGE;
	}
	if (error < 0)
		return cli_fail(EXIT_FAILURE, &problem);

	json_t *report = report_make(&job->capture, comparison);
	bool differs = comparison && comparison->differing_frames > 0;

	if (request->json) {
		json_dumpf(report, stdout, JSON_REAL_PRECISION(9));
		putchar('\n');
	} else {
		report_print(report);
		if (differs && !request->diff)
			puts("Add --diff FILE.png to see where.");
	}
	json_decref(report);
	if (write_pictures(job, &problem) < 0)
		return cli_fail(EXIT_FAILURE, &problem);
	return differs ? EXIT_FAILURE : EXIT_SUCCESS;
}

int capture_main(int argc, char **argv)
{
	struct cli cli = {"beamctl capture", help, options, .operands_max = 1};
	struct job *job = &the_job;

	job->request = (struct request){
		.gif_frames = 250, .view = VIEW_OPTIONS_DEFAULT, .first_frame = ANY_FRAME};

	int status = cli_parse(&cli, argc, argv, &job->request);
	if (status == CLI_RUN)
		status = check_request(&cli, &job->request);
	if (status == CLI_RUN && *job->request.against.text)
		status = load_expectation(&cli, &job->request, &job->expected);
	if (status == CLI_RUN) {
		job->request.path = cli.operands[0];
		status = run(job);
	}
	gif_file_destroy(job->gif);
	capture_close(&job->capture);
	scene_unload(&job->expected.scene);
	return status;
}
