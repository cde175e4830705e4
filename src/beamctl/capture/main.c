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

/* What is asked for, and all that it takes. Only the parts that a file needs are ever touched. */
struct job {
	const char *output, *diff;
	int gif_frames;
	bool json;
	struct scene_name against;
	struct view_options view;

	struct expectation expected;
	struct capture capture;
	struct comparison comparison;
	struct canvas first_frame;
	struct gif_file *gif;
	struct problem gif_problem; /* empty while there is none */
};

enum {
	FIRST_OPTION_OF_AGAINST = 5
};

static const struct field options[] = {
	{"--output", field_string, MEMBER(struct job, output), .letter = 'o'},
	{"--frames", field_integer, MEMBER(struct job, gif_frames), .low = 1, .high = 100000},
	{"--pins", field_string, MEMBER(struct job, capture.pins)},
	{"--json", field_flag, MEMBER(struct job, json)},
	{"--against", field_scene_name, MEMBER(struct job, against)},
	[FIRST_OPTION_OF_AGAINST] = {"--diff", field_string, MEMBER(struct job, diff)},
	{"--frame", field_integer, MEMBER(struct job, expected.first_frame), .high = 1e12},
	VIEW_OPTION_ROWS(struct job),
	{0},
};

static int check_options(const struct cli *cli, const struct job *job)
{
	enum file_type type = job->output ? file_type_of(job->output) : FILE_PNG;

	if (cli->operand_count != 1)
		return cli_refuse(cli, "capture needs the name of one file");
	if (type != FILE_PNG && type != FILE_RAW && type != FILE_GIF)
		return cli_refuse(cli, "the name %.200s must end in .png, .raw or .gif",
				  job->output);
	if (type != FILE_GIF && cli_has(cli, "--frames"))
		return cli_refuse(cli, "--frames goes with -o FILE.gif");
	if (job->diff && file_type_of(job->diff) != FILE_PNG)
		return cli_refuse(cli, "the name %.200s must end in .png", job->diff);
	if (job->diff && job->output && strcmp(job->diff, job->output) == 0)
		return cli_refuse(cli, "-o and --diff need a file each");
	for (int i = FIRST_OPTION_OF_AGAINST; options[i].name && !*job->against.text; i++)
		if (cli->given[i])
			return cli_refuse(cli, "%s goes with --against SCENE", options[i].name);
	return CLI_RUN;
}

static int load_expectation(const struct cli *cli, struct job *job)
{
	struct expectation *expected = &job->expected;
	struct problem problem;

	expected->view = job->view;
	if (view_options_finish(&expected->view, &problem) < 0)
		return cli_fail(EXIT_USAGE, &problem);

	int error = scene_load(job->view.folder, &job->against, &expected->scene, &problem);
	if (error < 0)
		return cli_fail(error == -ENOENT ? EXIT_USAGE : EXIT_FAILURE, &problem);

	const struct scene_type *type = expected->scene.type;
	if (type->twin)
		return cli_refuse(cli, "a capture is of one chip: use --against raybox or silicon");
	if (!type->chip->images && cli_has(cli, "--frame"))
		return cli_refuse(cli, "--frame does not apply to the scene %s", job->against.text);
	if (view_options_check(cli, &expected->scene, &problem) < 0)
		return cli_fail(EXIT_USAGE, &problem);
	comparison_init(&job->comparison, expected, &job->capture.wiring);
	job->capture.chip = type->chip;
	job->capture.tracker = type->steerable ? &job->comparison.tracker : NULL;
	return CLI_RUN;
}

static void take_frame(void *user, struct frame *frame)
{
	struct job *job = user;
	struct surface surface = canvas_surface(&frame->canvas);
	long number = job->capture.monitor.frames;

	if (number == 1)
		job->first_frame = frame->canvas;
	if (job->expected.scene.type)
		comparison_add(&job->comparison, frame);
	/* A GIF can't go as fast as a chip, so it shows every frame a little longer. */
	if (job->gif && number <= job->gif_frames && !*job->gif_problem.text)
		gif_file_add(job->gif, &surface, GIF_FRAME_NS_MIN, &job->gif_problem);
}

static int write_pictures(struct job *job, struct problem *problem)
{
	const struct chip *chip = job->capture.chip;
	struct surface surface = canvas_surface(&job->first_frame);
	int error = 0;

	if (*job->gif_problem.text)
		error = problem_set(problem, -EIO, "%s", job->gif_problem.text);
	else if (job->gif)
		error = gif_file_commit(job->gif, problem);
	else if (job->output)
		error = still_file_write(job->output, &surface,
					 chip ? chip->colour_order : ORDER_BBGGRR, problem);
	if (error == 0 && job->diff)
		error = comparison_write_picture(&job->comparison, job->diff, problem);
	return error;
}

static int run(struct job *job, const char *path)
{
	const struct comparison *comparison = job->expected.scene.type ? &job->comparison : NULL;
	struct monitor *monitor = &job->capture.monitor;
	struct problem problem;

	if (job->output && file_type_of(job->output) == FILE_GIF &&
	    gif_file_open(job->output, VGA_WIDTH, VGA_HEIGHT, &job->gif, &problem) < 0)
		return cli_fail(EXIT_FAILURE, &problem);
	monitor->take_frame = take_frame;
	monitor->user = job;
	monitor->frames_to_read = comparison ? LONG_MAX : job->gif ? job->gif_frames : 1;

	int error = capture_read(&job->capture, path, &problem);
	if (error < 0) {
		problem_set(&problem, error, "%.150s: %s",
			    strcmp(path, "-") ? path : "standard input", problem.text);
		cli_fail(EXIT_FAILURE, &problem);
		if (error == -ENOENT)
			report_ask_for_pins(&job->capture.reader, stderr);
		return error == -ENOENT ? EXIT_USAGE : EXIT_FAILURE;
	}

	json_t *report = report_make(&job->capture, comparison);
	bool differs = comparison && comparison->differing_frames > 0;

	if (job->json) {
		json_dumpf(report, stdout, JSON_REAL_PRECISION(9));
		putchar('\n');
	} else {
		report_print(report);
		if (differs && !job->diff)
			puts("Add --diff FILE.png to see where.");
	}
	json_decref(report);
	if (write_pictures(job, &problem) < 0)
		return cli_fail(EXIT_FAILURE, &problem);
	return differs ? EXIT_FAILURE : EXIT_SUCCESS;
}

int capture_main(int argc, char **argv)
{
	static struct job job; /* too large for the stack */
	struct cli cli = {"beamctl capture", help, options, .operands_max = 1};

	job.gif_frames = 250;
	job.view = VIEW_OPTIONS_DEFAULT;
	job.expected.first_frame = ANY_FRAME;

	int status = cli_parse(&cli, argc, argv, &job);
	if (status == CLI_RUN)
		status = check_options(&cli, &job);
	if (status == CLI_RUN && *job.against.text)
		status = load_expectation(&cli, &job);
	if (status == CLI_RUN)
		status = run(&job, cli.operands[0]);
	gif_file_destroy(job.gif);
	capture_finish(&job.capture);
	scene_unload(&job.expected.scene);
	return status;
}
