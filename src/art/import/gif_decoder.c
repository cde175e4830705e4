/* giflib gives a GIF's patches. This lays them on a canvas as a web browser does. */
#include <errno.h>
#include <gif_lib.h>
#include <stdlib.h>
#include <string.h>

#include "art/import/decoder.h"
#include "chips/nyancat/nyancat.h"

struct gif {
	GifFileType *file;
	GraphicsControlBlock control; /* of the patch that file->Image describes */
	struct problem *problem;
};

struct canvas {
	uint8_t (*pixels)[4];
	uint8_t (*before)[4]; /* for DISPOSE_PREVIOUS */
	int width, height;
};

static int damaged(const struct gif *gif, int code)
{
	const char *why = code == D_GIF_ERR_READ_FAILED ? "it is cut short" : GifErrorString(code);

	return problem_set(gif->problem, -EINVAL, "damaged GIF: %s", why ? why : "no cause given");
}

static int read_bytes(GifFileType *file, GifByteType *bytes, int count)
{
	return (int)fread(bytes, 1, (size_t)count, file->UserData);
}

static int open_gif(struct gif *gif, FILE *stream, struct problem *problem)
{
	int code = 0;

	rewind(stream);
	*gif = (struct gif){.file = DGifOpen(stream, read_bytes, &code), .problem = problem};
	return gif->file ? 0 : damaged(gif, code ? code : D_GIF_ERR_READ_FAILED);
}

static bool read_extension(struct gif *gif)
{
	GifByteType *block;
	int code;

	if (!DGifGetExtension(gif->file, &code, &block))
		return false;
	if (block && code == GRAPHICS_EXT_FUNC_CODE)
		DGifExtensionToGCB(block[0], block + 1, &gif->control);
	while (block)
		if (!DGifGetExtensionNext(gif->file, &block))
			return false;
	return true;
}

/* Returns 1 before a patch's pixels, 0 at the end, or a negative errno. */
static int next_patch(struct gif *gif)
{
	GifRecordType type;

	gif->control = (GraphicsControlBlock){.TransparentColor = NO_TRANSPARENT_COLOR};
	while (DGifGetRecordType(gif->file, &type)) {
		if (type == TERMINATE_RECORD_TYPE)
			return 0;
		if (type == IMAGE_DESC_RECORD_TYPE && DGifGetImageDesc(gif->file))
			return 1;
		if (type == IMAGE_DESC_RECORD_TYPE || !read_extension(gif))
			break;
	}
	return damaged(gif, gif->file->Error);
}

/* Passes over the compressed pixels that are left. */
static int skip_patch(struct gif *gif)
{
	GifByteType *block;

	do {
		if (!DGifGetCodeNext(gif->file, &block))
			return damaged(gif, gif->file->Error);
	} while (block);
	return 0;
}

static int survey_patches(struct gif *gif, struct survey *survey)
{
	const GifImageDesc *patch = &gif->file->Image;
	int result = 0;

	*survey = (struct survey){.width = gif->file->SWidth, .height = gif->file->SHeight};
	while (survey->frames <= NYANCAT_IMAGES_MAX && (result = next_patch(gif)) > 0) {
		/* Some encoders declare too small a screen. Growing it loses nothing. */
		survey->width = int_max(survey->width, patch->Left + patch->Width);
		survey->height = int_max(survey->height, patch->Top + patch->Height);
		survey->frames++;
		result = skip_patch(gif);
		if (result < 0)
			break;
	}
	survey->pixels =
		(uint64_t)survey->width * (uint64_t)survey->height * (uint64_t)survey->frames;
	return result;
}

static int survey_gif(FILE *stream, struct survey *survey, struct problem *problem)
{
	struct gif gif;
	int result = open_gif(&gif, stream, problem);

	if (result < 0)
		return result;
	result = survey_patches(&gif, survey);
	DGifCloseFile(gif.file, NULL);
	return result;
}

static size_t row_start(const struct canvas *canvas, const GifImageDesc *patch, int row)
{
	return (size_t)(patch->Top + row) * (size_t)canvas->width + (size_t)patch->Left;
}

static int draw_row(struct gif *gif, const ColorMapObject *colours, uint8_t (*pixels)[4])
{
	GifPixelType indices[DECODER_SIDE_MAX];
	int width = gif->file->Image.Width, transparent = gif->control.TransparentColor;

	if (!DGifGetLine(gif->file, indices, width))
		return damaged(gif, gif->file->Error);
	for (int x = 0; x < width; x++) {
		if (indices[x] == transparent)
			continue;

		GifColorType colour = indices[x] < colours->ColorCount ? colours->Colors[indices[x]]
								       : (GifColorType){0};
		memcpy(pixels[x], (uint8_t[]){colour.Red, colour.Green, colour.Blue, 255}, 4);
	}
	return 0;
}

static int draw_patch(struct gif *gif, struct canvas *canvas)
{
	/* One plain pass, then the four of an interlaced picture. */
	static const struct {
		int first, step;
	} passes[] = {{0, 1}, {0, 8}, {4, 8}, {2, 4}, {1, 2}};
	const GifImageDesc *patch = &gif->file->Image;
	const ColorMapObject *colours = patch->ColorMap ? patch->ColorMap : gif->file->SColorMap;

	if (patch->Width == 0 || patch->Height == 0)
		return skip_patch(gif);
	if (!colours)
		return damaged(gif, D_GIF_ERR_NO_COLOR_MAP);
	for (int pass = patch->Interlace; pass <= (patch->Interlace ? 4 : 0); pass++)
		for (int row = passes[pass].first; row < patch->Height; row += passes[pass].step)
			if (draw_row(gif, colours, canvas->pixels + row_start(canvas, patch, row)) <
			    0)
				return -EINVAL;
	return 0;
}

/* Copies the patch's rectangle between two canvases. With no `from`, makes it transparent. */
static void copy_area(const struct canvas *canvas, const GifImageDesc *patch, uint8_t (*to)[4],
		      uint8_t (*from)[4])
{
	for (int row = 0; row < patch->Height; row++) {
		size_t start = row_start(canvas, patch, row), size = (size_t)patch->Width * 4;

		if (from)
			memcpy(to + start, from + start, size);
		else
			memset(to + start, 0, size);
	}
}

static int play_patches(struct gif *gif, struct canvas *canvas, const struct frame_sink *sink)
{
	const struct bitmap frame = {(const uint8_t(*)[4])canvas->pixels, (size_t)canvas->width,
				     canvas->width, canvas->height};
	const GifImageDesc *patch = &gif->file->Image;
	int result;

	while ((result = next_patch(gif)) > 0) {
		int disposal = gif->control.DisposalMode;

		if (patch->Left + patch->Width > frame.width ||
		    patch->Top + patch->Height > frame.height)
			return problem_set(gif->problem, -EINVAL, "it changed while being read");
		if (disposal == DISPOSE_PREVIOUS)
			copy_area(canvas, patch, canvas->before, canvas->pixels);
		result = draw_patch(gif, canvas);
		if (result < 0 || !sink->take(sink->user, &frame, gif->control.DelayTime * 10))
			break;
		if (disposal == DISPOSE_PREVIOUS)
			copy_area(canvas, patch, canvas->pixels, canvas->before);
		else if (disposal == DISPOSE_BACKGROUND)
			copy_area(canvas, patch, canvas->pixels, NULL);
	}
	return result;
}

static int decode_gif(FILE *stream, const struct survey *survey, const struct frame_sink *sink,
		      struct problem *problem)
{
	size_t count = (size_t)survey->width * (size_t)survey->height;
	struct canvas canvas = {calloc(count, 4), calloc(count, 4), survey->width, survey->height};
	struct gif gif;
	int result = open_gif(&gif, stream, problem);

	if (result == 0) {
		result = canvas.pixels && canvas.before
				 ? play_patches(&gif, &canvas, sink)
				 : problem_set(problem, -ENOMEM, "out of memory");
		DGifCloseFile(gif.file, NULL);
	}
	free(canvas.before);
	free(canvas.pixels);
	return result;
}

const struct decoder gif_decoder = {survey_gif, decode_gif};
