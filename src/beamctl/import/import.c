#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "art/import/import.h"
#include "art/import/preview.h"
#include "base/text.h"
#include "beamctl/tools.h"
#include "scene/scene.h"
#include "video/files/file_type.h"

static const char usage[] =
	"Usage: beamctl import FILE... -o FOLDER [OPTION]...\n"
	"       beamctl import MAP.txt [WALL1 [WALL2 [WALL3]]] -o FOLDER [OPTION]...\n"
	"Makes an animation in FOLDER from pictures (GIF, PNG, JPEG, WebP or BMP), a sprite\n"
	"sheet, an animation.c, or the two hex files of another animation or their folder.\n"
	"\n"
	"Or makes a world for the ray caster from a map of up to 16x16: # or 1 to 3 for walls,\n"
	"a dot, 0 or a space for floor, and ^ v < or > for the start. A wall with no picture,\n"
	"or with - for one, keeps the stock one.\n"
	"\n"
	"  -o, --output FOLDER       " BEAMD_ANIMATION_DIR "/NAME makes the scene NAME\n"
	"      --preview FILE        the result as a .png, or an animation as a .gif; needs no -o\n"
	"For animations:\n"
	"      --frame-ms N          show each frame once, for N ms\n"
	"      --frames N            repeat or drop frames to make N; the Verilog plays 12\n"
	"      --sheet COLUMNSxROWS  cut each into that many frames; strips need no telling\n"
	"      --gap N, --margin N   the sheet's pixels between its frames, and around them\n"
	"For all pictures:\n"
	"      --fit MODE            pad (the default), crop or stretch\n"
	"      --background #RRGGBB  for margins and transparent parts; black, if that shows it\n"
	"      --dither              mix colours in a fine pattern, for photographs\n";

struct request {
	char **paths;
	int count;
	bool is_world;
	const char *folder, *preview;
	struct import_settings settings;
};

static int parse_sheet(const struct field *field, const char *text, void *member,
		       struct problem *problem)
{
	struct sheet *sheet = member;

	if (text_to_size(text, PICTURE_FRAMES_MAX, &sheet->columns, &sheet->rows) &&
	    sheet->columns * sheet->rows <= PICTURE_FRAMES_MAX)
		return 0;
	return problem_set(
		problem, -EINVAL,
		"--sheet takes COLUMNSxROWS, such as 4x3, for at most %d frames, not '%s'",
		PICTURE_FRAMES_MAX, text);
}

/* The # is optional, as a shell takes it for a comment. */
static int parse_background(const struct field *field, const char *text, void *member,
			    struct problem *problem)
{
	struct import_settings *settings = member;

	if (!text_to_rgb(text + (text[0] == '#'), &settings->background))
		return field_refuse(field, text, "six hex digits, such as 000055", problem);
	settings->has_background = true;
	return 0;
}

static const struct field options[] = {
	{"--output", field_string, MEMBER(struct request, folder), .letter = 'o'},
	{"--preview", field_string, MEMBER(struct request, preview)},
	{"--frame-ms", field_integer, MEMBER(struct request, settings.frame_ms),
	 .low = NYANCAT_IMAGE_MS_MIN, .high = NYANCAT_IMAGE_MS_MAX},
	{"--frames", field_integer, MEMBER(struct request, settings.frames), .low = 1,
	 .high = NYANCAT_IMAGES_MAX},
	{"--sheet", parse_sheet, MEMBER(struct request, settings.sheet)},
	{"--gap", field_integer, MEMBER(struct request, settings.sheet.gap),
	 .high = PICTURE_SIDE_MAX},
	{"--margin", field_integer, MEMBER(struct request, settings.sheet.margin),
	 .high = PICTURE_SIDE_MAX},
	{"--fit", field_choice, MEMBER(struct request, settings.fit),
	 CHOICES([FIT_PAD] = "pad", [FIT_CROP] = "crop", [FIT_STRETCH] = "stretch")},
	{"--background", parse_background, MEMBER(struct request, settings)},
	{"--dither", field_flag, MEMBER(struct request, settings.dither)},
	{0},
};

static bool is_same_file(const char *path, const char *other)
{
	struct stat a, b;

	return stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
	       a.st_ino == b.st_ino;
}

static int check_request(const struct request *request, struct problem *problem)
{
	const struct sheet *sheet = &request->settings.sheet;
	struct stat old;

	if (request->count == 0 || (!request->folder && !request->preview))
		return problem_set(problem, -EINVAL,
				   "import needs a FILE and -o FOLDER; see beamctl import --help");
	if (!sheet->columns && (sheet->gap || sheet->margin))
		return problem_set(problem, -EINVAL,
				   "--gap and --margin need --sheet COLUMNSxROWS");
	for (int i = 0; request->preview && i < request->count; i++)
		if (is_same_file(request->preview, request->paths[i]))
			return problem_set(problem, -EINVAL,
					   "the preview would replace %s; give it another name",
					   request->paths[i]);
	/* It often goes beside the animation, where others can write. */
	if (request->preview && lstat(request->preview, &old) == 0 && !S_ISREG(old.st_mode))
		return problem_set(
			problem, -EINVAL,
			"%s is a link, or not a plain file; give the preview another name",
			request->preview);
	if (request->preview && file_type_of(request->preview) != FILE_PNG &&
	    (request->is_world || file_type_of(request->preview) != FILE_GIF))
		return problem_set(problem, -EINVAL, "%s: the preview's name must end in .png%s",
				   request->preview, request->is_world ? "" : " or .gif");
	return 0;
}

static int check_world_request(const struct request *request, struct problem *problem)
{
	const struct import_settings *settings = &request->settings;

	if (request->count > 1 + WORLD_WALL_TYPES)
		return problem_set(problem, -EINVAL,
				   "a world has %d kinds of wall, but %d pictures follow %s",
				   WORLD_WALL_TYPES, request->count - 1, request->paths[0]);
	if (settings->frames || settings->frame_ms || settings->sheet.columns)
		return problem_set(
			problem, -EINVAL,
			"--frames, --frame-ms and --sheet are for animations, and %s is a map",
			request->paths[0]);
	return 0;
}

static void say_how_to_play(const char *folder)
{
	char path[PATH_MAX];
	struct scene_name scene;
	struct problem problem;

	if (!realpath(folder, path))
		return;

	char *name = basename(path);
	name[-1] = '\0';
	if (scene_name_parse(name, &scene, &problem) < 0 || scene_find_built_in(name))
		puts("For beamd to play it, rename the folder: use only letters, digits, "
		     "'-' and '_', and no built-in scene's name.");
	else if (is_same_file(path, BEAMD_ANIMATION_DIR))
		printf("To play it: beamctl scene %s\n", name);
	else
		printf("To play it: beamd --scene %s --set animations.folder='%s'\n", name,
		       *path && !strchr(path, '\'') ? path : "FOLDER");
}

static int write_pair(const struct pair_file *pair, const char *folder, const void *contents,
		      struct problem *problem)
{
	bool is_world = pair == world_files;

	if (file_pair_exists(is_world ? animation_files : world_files, folder))
		return problem_set(problem, -EEXIST,
				   "%s holds %s; name another folder, or remove that one first",
				   folder, is_world ? "an animation" : "a world");

	int result = file_pair_write(pair, folder, contents, problem);
	return result == -EACCES
		       ? problem_set(problem, result, "%s; try it with sudo", problem->text)
		       : result;
}

/* In both of these the preview goes first, so that any failure leaves the old files in place. */
static int make_animation(const struct request *request, struct problem *problem)
{
	struct rom_buffer *buffer = rom_buffer_new();

	if (!buffer)
		return problem_set(problem, -ENOMEM, "out of memory");

	const struct nyancat_rom *rom = &buffer->rom;
	int result = import_files(request->paths, request->count, &request->settings, buffer,
				  stdout, problem);
	if (result == 0 && request->preview)
		result = preview_write(request->preview, rom, problem);
	if (result == 0 && request->folder &&
	    (result = write_pair(animation_files, request->folder, rom, problem)) == 0)
		printf("Wrote %d frame%s of %d ms to %s.\n", rom->image_count,
		       rom->image_count == 1 ? "" : "s", rom->image_ms, request->folder);
	animation_free(&buffer->rom);
	return result;
}

static int make_world(const struct request *request, struct problem *problem)
{
	struct world *world = world_new();

	if (!world)
		return problem_set(problem, -ENOMEM, "out of memory");

	int result = import_world(request->paths, request->count, &request->settings, world, stdout,
				  problem);
	if (result == 0 && request->preview)
		result = preview_write_world(request->preview, world, problem);
	if (result == 0 && request->folder &&
	    (result = write_pair(world_files, request->folder, world, problem)) == 0)
		printf("Wrote the world to %s.\n", request->folder);
	world_free(world);
	return result;
}

int import_main(int argc, char **argv)
{
	struct request request = {0};
	struct problem problem;
	struct cli cli = {"beamctl import", usage, options, .operands_max = argc};
	int status = cli_parse(&cli, argc, argv, &request);

	if (status != CLI_RUN)
		return status;
	request.paths = cli.operands;
	request.count = cli.operand_count;
	request.is_world = request.count > 0 && import_is_world(request.paths[0]);
	if (check_request(&request, &problem) < 0 ||
	    (request.is_world && check_world_request(&request, &problem) < 0))
		return cli_fail(EXIT_USAGE, &problem);
	/* Past a limit on file size, fail the write and tidy up instead of dying. */
	signal(SIGXFSZ, SIG_IGN);
	if ((request.is_world ? make_world : make_animation)(&request, &problem) < 0)
		return cli_fail(EXIT_FAILURE, &problem);
	if (request.preview)
		printf("Wrote a preview to %s.\n", request.preview);
	if (request.folder)
		say_how_to_play(request.folder);
	return EXIT_SUCCESS;
}
