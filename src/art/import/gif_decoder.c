/* giflib gives a GIF's patches. This lays them on a canvas as a web browser does. */
#include <errno.h>
#include <gif_lib.h>
#include <stdlib.h>
#include <string.h>

#include "art/import/picture_file.h"

struct gif {
	GifFileType *file;
	const uint8_t *next, *end;
	GraphicsControlBlock control; /* of the patch that file->Image describes */
	struct problem *problem;
};

struct canvas {
	struct rgba *pixels;
	struct rgba *before; /* for DISPOSE_PREVIOUS */
	int width, height;
};

static int damaged(const struct gif *gif, int code)
{
	const char *why = code == D_GIF_ERR_READ_FAILED ? "it is cut short" : GifErrorString(code);

	return problem_set(gif->problem, -EINVAL, "damaged GIF: %s", why ? why : "no cause given");
}

static int read_bytes(GifFileType *file, GifByteType *bytes, int count)
{
	struct gif *gif = file->UserData;

	count = int_min(count, (int)(gif->end - gif->next));
	memcpy(bytes, gif->next, (size_t)count);
	gif->next += count;
	return count;
}

static int open_gif(struct gif *gif, const struct picture_file *picture, struct problem *problem)
{
	int code = 0;

	*gif = (struct gif){
		.next = picture->bytes, .end = picture->bytes + picture->size, .problem = problem};
	gif->file = DGifOpen(gif, read_bytes, &code);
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

static int probe_gif(struct picture_file *picture, struct problem *problem)
{
	struct gif gif;
	int result = open_gif(&gif, picture, problem);

	if (result < 0)
		return result;

	const GifImageDesc *patch = &gif.file->Image;
	picture->width = gif.file->SWidth;
	picture->height = gif.file->SHeight;
	while (picture->frames <= 256 && (result = next_patch(&gif)) > 0 &&
	       (result = skip_patch(&gif)) == 0) {
		/* Some encoders declare too small a screen. Growing it loses nothing. */
		picture->width = int_max(picture->width, patch->Left + patch->Width);
		picture->height = int_max(picture->height, patch->Top + patch->Height);
		picture->frames++;
	}
	DGifCloseFile(gif.file, NULL);
	return result;
}

static size_t row_start(const struct canvas *canvas, const GifImageDesc *patch, int row)
{
	return (size_t)(patch->Top + row) * (size_t)canvas->width + (size_t)patch->Left;
}

static int draw_row(struct gif *gif, const ColorMapObject *colours, struct rgba *pixels)
{
	GifPixelType indices[PICTURE_SIDE_MAX];
	int width = gif->file->Image.Width, transparent = gif->control.TransparentColor;

	if (!DGifGetLine(gif->file, indices, width))
		return damaged(gif, gif->file->Error);
	for (int x = 0; x < width; x++) {
		if (indices[x] == transparent)
			continue;

		GifColorType colour = indices[x] < colours->ColorCount ? colours->Colors[indices[x]]
								       : (GifColorType){0};
		pixels[x] = (struct rgba){colour.Red, colour.Green, colour.Blue, 255};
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
static void copy_area(const struct canvas *canvas, const GifImageDesc *patch, struct rgba *to,
		      const struct rgba *from)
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
	const struct bitmap frame = {canvas->pixels, (size_t)canvas->width, canvas->width,
				     canvas->height};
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

static int decode_gif(struct picture_file *picture, const struct frame_sink *sink,
		      struct problem *problem)
{
	size_t count = (size_t)picture->width * (size_t)picture->height;
	struct canvas canvas = {calloc(count, 4), calloc(count, 4), picture->width,
				picture->height};
	struct gif gif;
	int result = open_gif(&gif, picture, problem);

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

const struct decoder gif_decoder = {"GIF8", probe_gif, decode_gif};
