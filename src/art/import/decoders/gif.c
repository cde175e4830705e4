/* GIF, through giflib. */
#include <gif_lib.h>

#include "art/import/decoders/decoder.h"

struct gif {
	GifFileType *file;
	const uint8_t *next, *end;
	bool pad_with_zeros;          /* past the end */
	GraphicsControlBlock control; /* of the frame that file->Image describes */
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

/* Reads up to the next frame's pixels. Returns 1 there, 0 at the end, or -EINVAL. */
static int next_frame(struct gif *gif)
{
	GifRecordType type;
	bool ok;

	gif->control = (GraphicsControlBlock){.TransparentColor = NO_TRANSPARENT_COLOR};
	do
		ok = read_record_type(gif, &type);
	while (ok && type == EXTENSION_RECORD_TYPE && (ok = read_extension(gif)));
	if (ok && type == TERMINATE_RECORD_TYPE)
		return 0;
	return ok && DGifGetImageDesc(gif->file) ? 1 : damaged(gif, gif->file->Error);
}

static int skip_pixels(struct gif *gif)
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

	const GifImageDesc *image = &gif.file->Image;
	picture->width = gif.file->SWidth;
	picture->height = gif.file->SHeight;
	picture->is_animation = true;
	picture->frames = 0;
	while (picture->frames <= PICTURE_FRAMES_MAX && (result = next_frame(&gif)) > 0) {
		picture->frames++;
		if (skip_pixels(&gif) < 0)
			break;
		/* Some encoders declare too small a screen. Growing it loses nothing. */
		picture->width = int_max(picture->width, image->Left + image->Width);
		picture->height = int_max(picture->height, image->Top + image->Height);
	}
	DGifCloseFile(gif.file, NULL);
	picture->cut_short = result < 0;
	return picture->frames > 0 ? 0 : result;
}

/* With a frame's last pixel giflib reads on to the end of its data, which a file may lack. */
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

static int draw_frame(struct gif *gif, struct decoding *decoding)
{
	const GifImageDesc *image = &gif->file->Image;
	const ColorMapObject *map = image->ColorMap ? image->ColorMap : gif->file->SColorMap;
	int width = image->Width, height = image->Height;
	int disposal = gif->control.DisposalMode, transparent = gif->control.TransparentColor;
	struct rgba *corner =
		decoder_begin_frame(decoding, (struct rect){image->Left, image->Top, width, height},
				    disposal == DISPOSE_BACKGROUND ? DISPOSAL_CLEAR
				    : disposal == DISPOSE_PREVIOUS ? DISPOSAL_RESTORE
								   : DISPOSAL_KEEP,
				    gif->problem);
	GifPixelType indices[PICTURE_SIDE_MAX];
	struct rgba colours[256];

	if (!corner)
		return -EINVAL;
	if (width == 0 || height == 0)
		return skip_pixels(gif);
	if (!map)
		return damaged(gif, D_GIF_ERR_NO_COLOR_MAP);
	for (int i = 0; i < 256; i++) {
		GifColorType colour = i < map->ColorCount ? map->Colors[i] : (GifColorType){0};

		colours[i] = (struct rgba){colour.Red, colour.Green, colour.Blue, 255};
	}
	/* An interlaced frame has every eighth row first, and then fills in between them. */
	static const int firsts[] = {0, 4, 2, 1, 0}, steps[] = {8, 8, 4, 2, 1};
	for (int pass = image->Interlace ? 0 : 4, rows_left = height; rows_left > 0; pass++)
		for (int y = firsts[pass]; y < height; y += steps[pass]) {
			if (!read_row(gif, indices, width, --rows_left == 0))
				return damaged(gif, gif->file->Error);
			for (int x = 0; x < width; x++)
				if (indices[x] != transparent)
					corner[y * decoding->width + x] = colours[indices[x]];
		}
	return 0;
}

static int decode_gif(const struct picture_file *picture, struct decoding *decoding,
		      struct problem *problem)
{
	struct gif gif;
	int result = open_gif(&gif, picture, problem);

	while (result == 0 && decoding->frames_left > 0 && (result = next_frame(&gif)) > 0 &&
	       (result = draw_frame(&gif, decoding)) == 0)
		decoder_show(decoding, decoding->pixels, gif.control.DelayTime * 10);
	DGifCloseFile(gif.file, NULL);
	return result;
}

const struct decoder gif_decoder = {"GIF8", 4096, probe_gif, decode_gif};
