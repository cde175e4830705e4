#include "beamctl/render/render_request.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "beamctl/render/arguments.h"
#include "control/values.h"
#include "video/files/vcd_file.h"

#define NYANCAT_FRAME_MAX 1000000000000LL
#define TOUR_FRAME_MAX 1000000LL /* the tour has to be walked to get there */
#define GIF_PICTURES_MAX 100000LL

const char render_help[] =
	"Usage: beamctl render --scene NAME [OPTION]... -o FILE\n"
	"\n"
	"NAME is raybox, silicon, compare, nyancat or an imported animation. FILE ends in:\n"
	"  .png   a picture                .raw   the chip's 6-bit colours, a byte each\n"
	"  .gif   the tour or animation    .vcd   every pin as a waveform\n"
	"\n"
	"The maze (raybox, silicon, compare), by default as after a reset:\n"
	"  --pov X Y FX FY VX VY, --pov X Y --angle DEG [--zoom Z], --pov-hex HEX\n"
	"  --sky COLOUR, --floor COLOUR, --leak N, --debug\n"
	"  --tour [--seed N]   take the view from the tour, as a GIF does unless given one\n"
	"  --upright           stand the picture up\n"
	"  --map               draw the map over it\n"
	"\n"
	"nyancat and animations:\n"
	"  --no-tear           change images only between video frames\n"
	"  --all-rows          scale by 7, so that all 64 rows show\n"
	"  --animations DIR    where animations are (" BEAMD_ANIMATION_DIR ")\n"
	"\n"
	"Any scene:\n"
	"  --frame N           start at video frame N of the tour or animation (0)\n"
	"  --frames N          pictures in a GIF (250, or one loop), or frames in a VCD (1)\n"
	"  --fps N             a GIF's pictures a second, 0.01..50 (25, or the animation's)\n"
	"  --scale N           0.1..8 times the size, with sharp pixels\n"
	"  --beam CLOCK,LINE   the beam view, with the beam there\n"
	"  --no-clock          leave clk out of a VCD, for a file a tenth of the size\n";

/* These leave `value` as it is if the option was not given. */
static int read_integer(const struct arguments *arguments, enum render_option option, long long low,
			long long high, long long *value, struct problem *problem)
{
	const char *text = arguments->value[option];

	if (!text || text_to_integer(text, low, high, value))
		return 0;
	return problem_set(problem, -EINVAL,
			   "--%s must be a whole number in %lld..%lld, not '%.40s'",
			   option_name(option), low, high, text);
}

static int read_real(const struct arguments *arguments, enum render_option option, double low,
		     double high, double *value, struct problem *problem)
{
	const char *text = arguments->value[option];

	if (!text || text_to_real(text, low, high, value))
		return 0;
	return problem_set(problem, -EINVAL, "--%s must be a number in %g..%g, not '%.40s'",
			   option_name(option), low, high, text);
}

static int read_subject(const struct arguments *arguments, struct render_request *request,
			struct problem *problem)
{
	request->path = arguments->value[OPTION_OUTPUT];
	if (!arguments->value[OPTION_SCENE] || !request->path)
		return problem_set(
			problem, -EINVAL,
			"render needs --scene NAME and -o FILE; see 'beamctl render --help'");
	request->type = file_type_of(request->path);
	if (request->type == FILE_UNKNOWN)
		return problem_set(problem, -EINVAL,
				   "the name %.200s must end in .png, .raw, .gif or .vcd",
				   request->path);
	if (scene_parse(arguments->value[OPTION_SCENE], &request->scene, problem) < 0)
		return -EINVAL;
	if (request->type == FILE_VCD && request->scene.kind == SCENE_COMPARE)
		return problem_set(
			problem, -EINVAL,
			"a waveform is of one chip: use --scene raybox or --scene silicon");
	return arguments_check(arguments, &request->scene, request->type, problem);
}

static int read_registers(struct arguments *arguments, struct raybox_registers *registers,
			  struct problem *problem)
{
	const char *hex = arguments->value[OPTION_POV_HEX], *leak = arguments->value[OPTION_LEAK];
	const char *sky = arguments->value[OPTION_SKY], *floor = arguments->value[OPTION_FLOOR];
	bool has_pov = arguments->value[OPTION_POV];

	if (!has_pov && arguments->pov_count > 0)
		return problem_set(problem, -EINVAL, "--angle and --zoom go with --pov X Y");
	if ((has_pov &&
	     pov_parse(arguments->pov_count, arguments->pov, &registers->pov, problem) < 0) ||
	    (hex && pov_parse_hex(hex, &registers->pov, problem) < 0) ||
	    (sky && colour_parse(sky, &registers->value[RAYBOX_SKY], problem) < 0) ||
	    (floor && colour_parse(floor, &registers->value[RAYBOX_FLOOR], problem) < 0) ||
	    (leak && leak_parse(leak, &registers->value[RAYBOX_LEAK], problem) < 0))
		return -EINVAL;
	return 0;
}

static void read_switches(const struct arguments *arguments, struct render_request *request)
{
	char *const *value = arguments->value;
	bool has_view = value[OPTION_POV] || value[OPTION_POV_HEX];

	request->debug = value[OPTION_DEBUG];
	request->map = value[OPTION_MAP];
	/* Everything but the ray caster's own picture stands up already. */
	request->upright = value[OPTION_UPRIGHT] && !value[OPTION_BEAM] &&
			   scene_shows_maze(&request->scene) &&
			   request->scene.kind != SCENE_COMPARE;
	request->no_clock = value[OPTION_NO_CLOCK];
	request->options = (struct nyancat_options){value[OPTION_NO_TEAR], value[OPTION_ALL_ROWS]};
	request->tour = value[OPTION_TOUR] || (request->type == FILE_GIF && !has_view &&
					       scene_shows_maze(&request->scene));
	if (value[OPTION_ANIMATIONS])
		request->animation_folder = value[OPTION_ANIMATIONS];
}

static int check_one_view(const struct arguments *arguments, const struct render_request *request,
			  struct problem *problem)
{
	static const enum render_option timely[] = {OPTION_SEED, OPTION_FPS, OPTION_FRAMES};
	/* A waveform of several frames alike is still worth having. */
	size_t count = COUNT_OF(timely) - (request->type == FILE_VCD);

	for (size_t i = 0; i < count; i++)
		if (arguments->value[timely[i]])
			return problem_set(
				problem, -EINVAL,
				"--%s does not apply to one view of the maze, which stands "
				"still; it goes with --tour",
				option_name(timely[i]));
	return 0;
}

static int read_time(const struct arguments *arguments, struct render_request *request,
		     struct problem *problem)
{
	long long frame_max = request->tour ? TOUR_FRAME_MAX : NYANCAT_FRAME_MAX;
	long long count_max = request->type == FILE_VCD ? VCD_FRAMES_MAX : GIF_PICTURES_MAX;
	long long frame = 0, count = 0, seed = 0;
	double fps = 0;

	if (!request->tour && scene_shows_maze(&request->scene) &&
	    check_one_view(arguments, request, problem) < 0)
		return -EINVAL;
	if (read_integer(arguments, OPTION_FRAME, 0, frame_max, &frame, problem) < 0 ||
	    read_integer(arguments, OPTION_FRAMES, 1, count_max, &count, problem) < 0 ||
	    read_integer(arguments, OPTION_SEED, 0, UINT32_MAX, &seed, problem) < 0 ||
	    read_real(arguments, OPTION_FPS, 0.01, 50, &fps, problem) < 0)
		return -EINVAL;
	request->first_frame = (uint64_t)frame;
	request->count = (int)count;
	request->seed = (uint64_t)seed;
	request->apart_ns = fps > 0 ? (uint64_t)llround((double)NS_PER_S / fps) : 0;
	return 0;
}

static int read_beam(char *text, struct render_request *request, struct problem *problem)
{
	const struct vga_timing *timing = scene_timing(&request->scene);
	int last_x = timing->horizontal.total - 1, last_y = timing->vertical.total - 1;
	char *clock = strsep(&text, ",");
	long long x, y;

	if (!text || !text_to_integer(text_trim(clock), 0, last_x, &x) ||
	    !text_to_integer(text_trim(text), 0, last_y, &y))
		return problem_set(problem, -EINVAL, "--beam takes CLOCK,LINE within 0..%d,0..%d",
				   last_x, last_y);
	request->shows_beam = true;
	request->beam = (struct point){(int)x, (int)y};
	return 0;
}

int render_request_parse(int argc, char **argv, struct render_request *request,
			 struct problem *problem)
{
	struct arguments arguments;

	*request = (struct render_request){.registers = raybox_reset_registers,
					   .animation_folder = BEAMD_ANIMATION_DIR,
					   .scale = 1};
	if (arguments_sort(argc, argv, &arguments, problem) < 0)
		return -EINVAL;
	request->wants_help = arguments.value[OPTION_HELP];
	if (request->wants_help)
		return 0;
	if (read_subject(&arguments, request, problem) < 0)
		return -EINVAL;
	read_switches(&arguments, request);
	if (read_registers(&arguments, &request->registers, problem) < 0 ||
	    read_time(&arguments, request, problem) < 0 ||
	    read_real(&arguments, OPTION_SCALE, 0.1, 8, &request->scale, problem) < 0)
		return -EINVAL;
	return arguments.value[OPTION_BEAM]
		       ? read_beam(arguments.value[OPTION_BEAM], request, problem)
		       : 0;
}
