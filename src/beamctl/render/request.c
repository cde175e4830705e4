#include "beamctl/render/request.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/cli.h"
#include "base/text.h"

enum {
	TOUR_FRAME_MAX = 1000000 /* the tour has to be walked to get there */
};

static const char help[] =
	"Usage: beamctl render --scene NAME [OPTION]... -o FILE\n"
	"\n"
	"NAME is %s. FILE ends in:\n"
	"  .png   a picture                .raw   the chip's 6-bit colours, a byte each\n"
	"  .gif   the tour or animation    .vcd   every pin as a waveform\n"
	"\n"
	"The maze, by default as after a reset:\n"
	"  --pov X Y FX FY VX VY, --pov X Y --angle DEG [--zoom Z], --pov-hex HEX\n"
	"  --sky COLOUR, --floor COLOUR, --leak N, --debug\n"
	"  --tour [--seed N]   take the view from the tour, as a GIF does unless given one\n"
	"  --upright           stand the picture up\n"
	"  --map               draw the map over it\n"
	"\n"
	"nyancat and animations:\n"
	"  --no-tear           change images only between video frames\n"
	"  --all-rows          scale by 7, so that all 64 rows show\n"
	"\n"
	"Any scene:\n"
	"  --animations DIR    where worlds and animations are (" BEAMD_ANIMATION_DIR ")\n"
	"  --script FILE       film these commands, as beamctl - would play them (- is stdin)\n"
	"  --frame N           start at video frame N of the tour or animation (0)\n"
	"  --frames N          pictures in a GIF (250, or one loop), or frames in a VCD (1)\n"
	"  --fps N             a GIF's pictures a second, 0.01..50 (25, or the animation's)\n"
	"  --scale N           0.1..8 times the size, with sharp pixels\n"
	"  --size WxH          or as a screen of this size shows it\n"
	"  --layout exhibit    upright and with the placard, at 640x480 unless --size says\n"
	"  --controls KIND     give the placard hints for: stick, gamepad, keyboard or touch\n"
	"  --beam CLOCK,LINE   the beam view, with the beam there; a GIF goes on for a frame\n"
	"  --speed N           its clocks a second in a GIF (the guided pace)\n"
	"  --no-clock          leave clk out of a VCD, for a file a tenth of the size\n"
	"  --internals         add the counters to it, and the ray's column or the ROM stages\n";

static int parse_size(const struct field *field, const char *text, void *member,
		      struct problem *problem)
{
	struct point size;

	if (!text_to_size(text, SURFACE_SIDE_MAX, &size.x, &size.y))
		return field_refuse(field, text, "WIDTHxHEIGHT, each at most 8192", problem);
	*(struct point *)member = size;
	return 0;
}

static int parse_place(const struct field *field, const char *text, void *member,
		       struct problem *problem)
{
	if (!beam_place_parse(text, member))
		return field_refuse(field, text, "CLOCK,LINE, such as 320,240", problem);
	return 0;
}

static const struct field options[] = {
	{"--scene", field_scene_name, MEMBER(struct render_request, scene.name)},
	{"--output", field_string, MEMBER(struct render_request, path), .letter = 'o'},
	VIEW_OPTION_ROWS(struct render_request),
	{"--script", field_string, MEMBER(struct render_request, script)},
	{"--map", field_flag, MEMBER(struct render_request, map)},
	{"--tour", field_flag, MEMBER(struct render_request, tour)},
	{"--seed", field_integer, MEMBER(struct render_request, seed), .high = UINT32_MAX},
	{"--frame", field_integer, MEMBER(struct render_request, first_frame), .high = 1e12},
	{"--frames", field_integer, MEMBER(struct render_request, count), .low = 1, .high = 100000},
	{"--fps", field_real, MEMBER(struct render_request, fps), .low = 0.01, .high = 50},
	{"--upright", field_flag, MEMBER(struct render_request, upright)},
	{"--scale", field_real, MEMBER(struct render_request, scale), .low = 0.1, .high = 8},
	{"--size", parse_size, MEMBER(struct render_request, size)},
	{"--layout", field_choice, MEMBER(struct render_request, is_exhibit),
	 CHOICES("chip", "exhibit")},
	{"--controls", field_choice, MEMBER(struct render_request, controls),
	 CHOICES("none", "stick", "gamepad", "keyboard", "touch")},
	{"--beam", parse_place, MEMBER(struct render_request, beam_place)},
	{"--speed", field_integer, MEMBER(struct render_request, speed), .low = 1,
	 .high = BEAM_SPEED_MAX},
	{"--no-clock", field_flag, MEMBER(struct render_request, vcd.no_clock)},
	{"--internals", field_flag, MEMBER(struct render_request, vcd.internals)},
	{0},
};

/* What an option needs of the scene, in order to do anything. */
enum {
	MAZE = 1 << 0,
	ONE_CHIP = 1 << 1,
	MOVING = 1 << 2,
};

enum {
	STILL = 1 << FILE_PNG | 1 << FILE_RAW,
	PICTURES = STILL | 1 << FILE_GIF,
	ANY_FILE = PICTURES | 1 << FILE_VCD,
};

static const struct {
	const char *option;
	unsigned needs, files;
} limits[] = {
	{"--map", MAZE, PICTURES},
	{"--tour", MAZE, ANY_FILE},
	{"--seed", MAZE | MOVING, ANY_FILE},
	{"--frames", MOVING, ANY_FILE & ~STILL},
	{"--fps", MOVING, 1 << FILE_GIF},
	{"--upright", 0, PICTURES},
	{"--scale", 0, PICTURES},
	{"--size", 0, PICTURES},
	{"--layout", 0, PICTURES},
	{"--beam", ONE_CHIP, PICTURES},
	{"--speed", ONE_CHIP, 1 << FILE_GIF},
	{"--no-clock", 0, 1 << FILE_VCD},
	{"--internals", 0, 1 << FILE_VCD},
};

/* Refuses an option that would do nothing for this scene or file. */
static int check_limits(const struct cli *cli, const struct render_request *request,
			struct problem *problem)
{
	const struct scene_type *type = request->scene.type;
	unsigned has = (type->steerable ? MAZE : 0) | (type->twin ? 0 : ONE_CHIP) |
		       (request->tour || request->script || !type->steerable ? MOVING : 0);

	for (size_t i = 0; i < COUNT_OF(limits); i++) {
		const char *option = limits[i].option;
		unsigned lacks = limits[i].needs & ~has;

		if (!cli_has(cli, option))
			continue;
		if (lacks & ~MOVING)
			return problem_set(problem, -EINVAL, "%s does not apply to the scene %s",
					   option, request->scene.name.text);
		if (!(limits[i].files & 1U << request->type))
			return problem_set(problem, -EINVAL, "%s does not apply to a %s file",
					   option, file_type_ending(request->type));
		/* The pins and the beam move, even though the view does not. */
		if (lacks &&
		    !((request->type == FILE_VCD || request->beam) && limits[i].needs == MOVING))
			return problem_set(problem, -EINVAL,
					   "%s does not apply to one view of the maze, which "
					   "stands still; it goes with --tour",
					   option);
	}
	return 0;
}

static int check_together(const struct render_request *request, struct problem *problem)
{
	if (request->type == FILE_VCD && request->scene.type->twin)
		return problem_set(
			problem, -EINVAL,
			"a waveform is of one chip: use --scene raybox or --scene silicon");
	if (request->type == FILE_VCD && request->count > VCD_FRAMES_MAX)
		return problem_set(problem, -EINVAL, "--frames must be in 1..%d for a waveform",
				   VCD_FRAMES_MAX);
	if (request->tour && request->first_frame > TOUR_FRAME_MAX)
		return problem_set(problem, -EINVAL, "--frame must be in 0..%d for the tour",
				   TOUR_FRAME_MAX);
	if (request->tour && view_options_have_pov(&request->view))
		return problem_set(problem, -EINVAL, "give --pov%s or --tour, not both",
				   request->view.pov_hex ? "-hex" : "");
	if (request->script && (request->tour || request->beam || request->first_frame))
		return problem_set(problem, -EINVAL,
				   "--tour, --beam and --frame do not go with --script, which has "
				   "tour, beam and watch");
	if (request->size.x && request->scale != 1)
		return problem_set(problem, -EINVAL, "give --scale or --size, not both");
	if (request->controls && !request->is_exhibit)
		return problem_set(problem, -EINVAL, "--controls goes with --layout exhibit");
	if (request->speed && !request->beam)
		return problem_set(problem, -EINVAL, "--speed goes with --beam");
	if (request->beam && request->map)
		return problem_set(problem, -EINVAL, "give --beam or --map, not both");
	return 0;
}

static struct point scaled_size(const struct render_request *request)
{
	/* In whole fours by threes, so that the picture fills it and leaves no black edge. */
	int unit = (int)lround(request->scale * VGA_WIDTH / 4);

	return request->upright ? (struct point){3 * unit, 4 * unit}
				: (struct point){4 * unit, 3 * unit};
}

static int complete(const struct cli *cli, struct render_request *request, struct problem *problem)
{
	const struct scene_type *type = request->scene.type;

	request->beam = cli_has(cli, "--beam");
	request->tour |= request->type == FILE_GIF && type->steerable && !request->script &&
			 !request->beam && !view_options_have_pov(&request->view);
	/* Everything but a sideways chip's own picture stands up already. */
	request->upright &= type->chip->frame->sideways && !type->twin && !request->beam &&
			    !request->is_exhibit;
	if (view_options_check(cli, &request->scene, problem) < 0 ||
	    check_limits(cli, request, problem) < 0 || check_together(request, problem) < 0 ||
	    view_options_finish(&request->view, problem) < 0)
		return -EINVAL;
	if (!request->size.x)
		request->size = scaled_size(request);
	return beam_check(type->chip,
			  &(struct beam_command){BEAM_GOTO, .place = request->beam_place}, problem);
}

int render_request_parse(int argc, char **argv, struct render_request *request)
{
	char full_help[sizeof(help) + 200];
	struct cli cli = {"beamctl render", full_help, options, .operands_max = argc};
	struct problem problem;

	snprintf(full_help, sizeof(full_help), help, scene_choices());
	*request = (struct render_request){.view = VIEW_OPTIONS_DEFAULT, .scale = 1};

	int status = cli_parse(&cli, argc, argv, request);
	if (status != CLI_RUN)
		return status;
	if (cli.operand_count > 0)
		return cli_refuse(&cli,
				  "render has no use for '%.100s'; the file's name goes after -o",
				  cli.operands[0]);
	if (request->script && !request->scene.name.text[0])
		request->scene.name = scene_default().name;
	if (!request->scene.name.text[0] || !request->path)
		return cli_refuse(&cli, "render needs --scene NAME and -o FILE");
	request->type = file_type_of(request->path);
	if (request->type == FILE_UNKNOWN)
		return cli_refuse(&cli, "the name %.200s must end in .png, .raw, .gif or .vcd",
				  request->path);

	int error =
		scene_load(request->view.folder, &request->scene.name, &request->scene, &problem);
	if (error < 0)
		return cli_fail(error == -ENOENT ? EXIT_USAGE : EXIT_FAILURE, &problem);
	if (complete(&cli, request, &problem) == 0)
		return CLI_RUN;
	scene_unload(&request->scene);
	return cli_fail(EXIT_USAGE, &problem);
}
