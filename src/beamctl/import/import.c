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

static const char usage[] =
	"Usage: beamctl import FILE... -o FOLDER [OPTION]...\n"
	"Makes an animation in FOLDER from pictures (GIF, PNG, JPEG, WebP or BMP), a sprite\n"
	"sheet, an animation.c, or the two hex files of another animation or their folder.\n"
	"\n"
	"  -o, --output FOLDER       " BEAMD_ANIMATION_DIR "/NAME makes the scene NAME\n"
	"      --preview FILE        the result as a .png or .gif; works without -o too\n"
	"      --frame-ms N          show each frame once, for N ms\n"
	"      --frames N            repeat or drop frames to make N; the Verilog plays 12\n"
	"For pictures:\n"
	"      --sheet COLUMNSxROWS  cut each into that many frames; strips need no telling\n"
	"      --gap N, --margin N   the sheet's pixels between its frames, and around them\n"
	"      --fit MODE            pad (the default), crop or stretch\n"
	"      --background #RRGGBB  for margins and transparent parts; black, if that shows it\n"
	"      --dither              mix colours in a fine pattern, for photographs\n";

struct request {
	char **paths;
	int count;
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
	return request->preview ? preview_check_name(request->preview, problem) : 0;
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

static int write_pair(const char *folder, const struct nyancat_rom *rom, struct problem *problem)
{
	int result = file_pair_write(animation_files, folder, rom, problem);

	if (result == -EACCES)
		return problem_set(problem, result, "%s; try it with sudo", problem->text);
	if (result < 0)
		return result;
	printf("Wrote %d frame%s of %d ms to %s.\n", rom->image_count,
	       rom->image_count == 1 ? "" : "s", rom->image_ms, folder);
	say_how_to_play(folder);
	return 0;
}

/* The preview goes first, so that any failure leaves the old animation in place. */
static int run_import(const struct request *request, struct rom_buffer *buffer,
		      struct problem *problem)
{
	int result = import_files(request->paths, request->count, &request->settings, buffer,
				  stdout, problem);

	if (result == 0 && request->preview) {
		result = preview_write(request->preview, &buffer->rom, problem);
		if (result == 0)
			printf("Wrote a preview to %s.\n", request->preview);
	}
	if (result == 0 && request->folder)
		result = write_pair(request->folder, &buffer->rom, problem);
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
	if (check_request(&request, &problem) < 0)
		return cli_fail(EXIT_USAGE, &problem);
	/* Past a limit on file size, fail the write and tidy up instead of dying. */
	signal(SIGXFSZ, SIG_IGN);

	struct rom_buffer *buffer = rom_buffer_new();
	int result = buffer ? run_import(&request, buffer, &problem)
			    : problem_set(&problem, -ENOMEM, "out of memory");
	animation_free(buffer ? &buffer->rom : NULL);
	return result < 0 ? cli_fail(EXIT_FAILURE, &problem) : EXIT_SUCCESS;
}
