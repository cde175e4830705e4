#include "video/files/gif_file.h"

#include <assert.h>
#include <errno.h>
#include <gif_lib.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/new_file.h"
#include "chips/vga.h"

#define TICK_NS (10 * NS_PER_MS)

enum {
	DELAY_TICKS_MAX = 65535,
	COLOUR_BITS = 2,
};

/* A picture is written only when the next one differs, as its delay goes before its pixels. */
struct gif_file {
	struct new_file file; /* with no stream once it is committed */
	GifFileType *encoder;
	int width, height;
	struct rect unwritten; /* the part of `latest` that the file lacks; empty at first */
	uint64_t added_ns, written_ticks;
	uint8_t latest[];
};

static int write_bytes(GifFileType *encoder, const GifByteType *bytes, int count)
{
	return (int)fwrite(bytes, 1, (size_t)count, encoder->UserData);
}

static int failure(const struct gif_file *gif, struct problem *problem)
{
	bool on_disk = ferror(gif->file.stream);

	return problem_set(problem, on_disk ? -EIO : -ENOMEM, "cannot write %s: %s", gif->file.path,
			   strerror(on_disk ? errno : ENOMEM));
}

static bool write_header(struct gif_file *gif)
{
	static const uint8_t loop_for_ever[] = {1, 0, 0};
	static const char application[] = "NETSCAPE2.0";
	GifColorType colours[VGA_COLOURS];
	ColorMapObject map = {
		.ColorCount = VGA_COLOURS, .BitsPerPixel = 3 * COLOUR_BITS, .Colors = colours};
	GifFileType *encoder = gif->encoder;

	for (int i = 0; i < VGA_COLOURS; i++) {
		uint32_t rgb = colour_to_rgb((uint8_t)i);

		colours[i] =
			(GifColorType){(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb};
	}
	EGifSetGifVersion(encoder, true);
	return EGifPutScreenDesc(encoder, gif->width, gif->height, COLOUR_BITS, 0, &map) &&
	       EGifPutExtensionLeader(encoder, APPLICATION_EXT_FUNC_CODE) &&
	       EGifPutExtensionBlock(encoder, sizeof(application) - 1, application) &&
	       EGifPutExtensionBlock(encoder, sizeof(loop_for_ever), loop_for_ever) &&
	       EGifPutExtensionTrailer(encoder);
}

int gif_file_open(const char *path, int width, int height, struct gif_file **result,
		  struct problem *problem)
{
	struct gif_file *gif = calloc(1, sizeof(*gif) + (size_t)width * (size_t)height);

	if (!gif)
		return problem_set(problem, -ENOMEM, "cannot write %s: out of memory", path);
	gif->width = width;
	gif->height = height;

	int error = new_file_open(&gif->file, path, problem);
	if (error == 0) {
		gif->encoder = EGifOpen(gif->file.stream, write_bytes, NULL);
		if (!gif->encoder || !write_header(gif))
			error = failure(gif, problem);
	}
	if (error < 0)
		gif_file_destroy(gif);
	else
		*result = gif;
	return error;
}

static uint8_t *latest_row(struct gif_file *gif, int y)
{
	return gif->latest + (size_t)y * (size_t)gif->width;
}

static bool write_picture(struct gif_file *gif, struct rect part, int ticks)
{
	GraphicsControlBlock control = {.DisposalMode = DISPOSE_DO_NOT,
					.DelayTime = ticks,
					.TransparentColor = NO_TRANSPARENT_COLOR};
	GifByteType block[4];
	int length = (int)EGifGCBToExtension(&control, block);
	bool good = EGifPutExtension(gif->encoder, GRAPHICS_EXT_FUNC_CODE, length, block) &&
		    EGifPutImageDesc(gif->encoder, part.x, part.y, part.width, part.height, false,
				     NULL);

	for (int y = part.y; good && y < part.y + part.height; y++)
		good = EGifPutLine(gif->encoder, latest_row(gif, y) + part.x, part.width);
	return good;
}

static bool write_latest(struct gif_file *gif)
{
	uint64_t end = (gif->added_ns + TICK_NS / 2) / TICK_NS;
	struct rect part = gif->unwritten;

	/* A delay too long for its field goes on in pictures of one pixel. */
	do {
		uint64_t ticks = u64_min(end - gif->written_ticks, DELAY_TICKS_MAX);

		if (!write_picture(gif, part, (int)ticks))
			return false;
		gif->written_ticks += ticks;
		part = (struct rect){0, 0, 1, 1};
	} while (gif->written_ticks < end);
	return true;
}

static struct rect difference(struct gif_file *gif, const struct surface *surface)
{
	int left = gif->width, right = 0, top = gif->height, bottom = 0;

	for (int y = 0; y < gif->height; y++) {
		const uint8_t *old = latest_row(gif, y), *new = surface_row(surface, y);
		int from = 0, to = gif->width;

		if (memcmp(old, new, (size_t)gif->width) == 0)
			continue;
		while (from < left && old[from] == new[from])
			from++;
		while (to > right && old[to - 1] == new[to - 1])
			to--;
		left = from;
		right = to;
		top = int_min(top, y);
		bottom = y + 1;
	}
	return (struct rect){left, top, right - left, bottom - top};
}

int gif_file_add(struct gif_file *gif, const struct surface *surface, uint64_t ns,
		 struct problem *problem)
{
	assert(surface->format == PIXEL_COLOUR);
	assert(surface->width == gif->width && surface->height == gif->height);
	bool is_first = rect_is_empty(gif->unwritten);
	struct rect changed =
		is_first ? (struct rect){0, 0, gif->width, gif->height} : difference(gif, surface);

	if (!rect_is_empty(changed)) {
		if (!is_first && !write_latest(gif))
			return failure(gif, problem);
		for (int y = changed.y; y < changed.y + changed.height; y++)
			memcpy(latest_row(gif, y), surface_row(surface, y), (size_t)gif->width);
		gif->unwritten = changed;
	}
	gif->added_ns += ns;
	return 0;
}

int gif_file_commit(struct gif_file *gif, struct problem *problem)
{
	assert(gif->file.stream && !rect_is_empty(gif->unwritten));
	if (!write_latest(gif))
		return failure(gif, problem);
	/* It only adds the trailer, and a failure to write that stays on the stream. */
	EGifCloseFile(gif->encoder, NULL);
	gif->encoder = NULL;
	return new_file_commit(&gif->file, problem);
}

void gif_file_destroy(struct gif_file *gif)
{
	if (!gif)
		return;
	if (gif->encoder)
		EGifCloseFile(gif->encoder, NULL);
	if (gif->file.stream)
		new_file_discard(&gif->file);
	free(gif);
}
