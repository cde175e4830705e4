/* GIF, through giflib. */
#include <gif_lib.h>
#include <string.h>

#include "art/import/decoders/canvas.h"

struct gif {
	GifFileType *file;
	const uint8_t *next, *end;
	bool pad_with_zeros;          /* past the end */
	GraphicsControlBlock control; /* of the patch that file->Image describes */
	struct problem *problem;
};

static int damaged(const struct gif *gif, int code)
{
	const char *why = code == D_GIF_ERR_READ_FAILED ? "it is cut short" : GifErrorString(code);

	return problem_set(gif->problem, -EINVAL, "damaged GIF: %s", why ? why : "no cause given");
}

static int read_bytes(GifFileType *file, GifByteType *bytes, int wanted)
{
	struct gif *gif = file->UserData;
	int count = int_min(wanted, (int)(gif->end - gif->next));

	memcpy(bytes, gif->next, (size_t)count);
	memset(bytes + count, 0, (size_t)(wanted - count));
	gif->next += count;
	return gif->pad_with_zeros ? wanted : count;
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

static bool read_record_type(struct gif *gif, GifRecordType *type)
{
	/* Some encoders end a block twice. */
	while (gif->next < gif->end && *gif->next == 0)
		gif->next++;
	*type = TERMINATE_RECORD_TYPE;
	return gif->next == gif->end || DGifGetRecordType(gif->file, type);
}

static int next_patch(void *user, struct patch *patch)
{
	struct gif *gif = user;
	const GifImageDesc *image = &gif->file->Image;
	GifRecordType type;
	bool ok;

	gif->control = (GraphicsControlBlock){.TransparentColor = NO_TRANSPARENT_COLOR};
	do
		ok = read_record_type(gif, &type);
	while (ok && type == EXTENSION_RECORD_TYPE && (ok = read_extension(gif)));
	if (ok && type == TERMINATE_RECORD_TYPE)
		return 0;
	if (!ok || !DGifGetImageDesc(gif->file))
		return damaged(gif, gif->file->Error);

	int disposal = gif->control.DisposalMode;
	*patch = (struct patch){
		.area = {image->Left, image->Top, image->Width, image->Height},
		.disposal = disposal == DISPOSE_BACKGROUND ? DISPOSAL_CLEAR
			    : disposal == DISPOSE_PREVIOUS ? DISPOSAL_RESTORE
							   : DISPOSAL_KEEP,
		.delay_ms = gif->control.DelayTime * 10,
	};
	return 1;
}

/* Passes over the compressed pixels. */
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
	struct patch patch = {0};
	struct gif gif;
	int result = open_gif(&gif, picture, problem);

	if (result < 0)
		return result;
	picture->coded_width = gif.file->SWidth;
	picture->coded_height = gif.file->SHeight;
	while (result == 0 && picture->frames <= PICTURE_FRAMES_MAX &&
	       (result = next_patch(&gif, &patch)) > 0) {
		picture->frames++;
		result = skip_patch(&gif);
		/* Some encoders declare too small a screen. Growing it loses nothing. */
		if (result == 0) {
			picture->coded_width =
				int_max(picture->coded_width, patch.area.x + patch.area.width);
			picture->coded_height =
				int_max(picture->coded_height, patch.area.y + patch.area.height);
		}
	}
	DGifCloseFile(gif.file, NULL);
	return picture->frames > 0 ? 0 : result;
}

/* With a patch's last pixel giflib reads on to the end of its data, which a file may lack. */
static bool read_row(struct gif *gif, GifPixelType *indices, int width, bool is_last)
{
	if (!is_last)
		return DGifGetLine(gif->file, indices, width);
	if (width > 1 && !DGifGetLine(gif->file, indices, width - 1))
		return false;
	gif->pad_with_zeros = true;

	bool ok = DGifGetLine(gif->file, indices + width - 1, 1);
	gif->pad_with_zeros = false;
	return ok;
}

/* An interlaced picture has every eighth row first, and then fills in between them three times. */
static int interlaced_row(int number, int height)
{
	static const int firsts[] = {0, 4, 2, 1}, steps[] = {8, 8, 4, 2};
	int pass = 0;

	for (; pass < 3 && firsts[pass] + number * steps[pass] >= height; pass++)
		number -= (height - firsts[pass] + steps[pass] - 1) / steps[pass];
	return firsts[pass] + number * steps[pass];
}

static int draw_patch(void *user, struct rgba *corner, size_t pitch)
{
	struct gif *gif = user;
	const GifImageDesc *image = &gif->file->Image;
	const ColorMapObject *map = image->ColorMap ? image->ColorMap : gif->file->SColorMap;
	int width = image->Width, height = image->Height,
	    transparent = gif->control.TransparentColor;
	GifPixelType indices[PICTURE_SIDE_MAX];
	struct rgba colours[256];

	if (width == 0 || height == 0)
		return skip_patch(gif);
	if (!map)
		return damaged(gif, D_GIF_ERR_NO_COLOR_MAP);
	for (int i = 0; i < 256; i++) {
		GifColorType colour = i < map->ColorCount ? map->Colors[i] : (GifColorType){0};

		colours[i] = (struct rgba){colour.Red, colour.Green, colour.Blue, 255};
	}
	for (int y = 0; y < height; y++) {
		struct rgba *row =
			corner + pitch * (size_t)(image->Interlace ? interlaced_row(y, height) : y);

		if (!read_row(gif, indices, width, y == height - 1))
			return damaged(gif, gif->file->Error);
		for (int x = 0; x < width; x++)
			if (indices[x] != transparent)
				row[x] = colours[indices[x]];
	}
	return 0;
}

static int decode_gif(const struct picture_file *picture, const struct frame_sink *sink,
		      struct problem *problem)
{
	struct gif gif;
	int result = open_gif(&gif, picture, problem);

	if (result < 0)
		return result;
	result = canvas_play(picture, &(struct patch_reader){next_patch, draw_patch, &gif}, sink,
			     problem);
	DGifCloseFile(gif.file, NULL);
	return result;
}

const struct decoder gif_decoder = {"GIF8", 4096, probe_gif, decode_gif};
