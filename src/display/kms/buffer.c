#include "display/kms/buffer.h"

#include <drm_fourcc.h>
#include <errno.h>
#include <sys/mman.h>

static int map(struct buffer *buffer, const struct card *card)
{
	uint64_t offset;
	int error = drmModeMapDumbBuffer(card->fd, buffer->handle, &offset);

	if (error < 0)
		return error;

	void *pixels = mmap(NULL, buffer->size, PROT_READ | PROT_WRITE, MAP_SHARED, card->fd,
			    (off_t)offset);
	if (pixels == MAP_FAILED)
		return -errno;
	buffer->painter.surface.pixels = pixels;
	return 0;
}

int buffer_create(struct buffer *buffer, const struct card *card, int width, int height,
		  enum pixel_format format)
{
	uint32_t fourcc = format == PIXEL_RGB565 ? DRM_FORMAT_RGB565 : DRM_FORMAT_XRGB8888;
	uint32_t handles[4] = {0}, pitches[4] = {0}, offsets[4] = {0};
	uint64_t size;
	int error = drmModeCreateDumbBuffer(card->fd, (uint32_t)width, (uint32_t)height,
					    8 * (uint32_t)pixel_format_bytes(format), 0, handles,
					    pitches, &size);

	if (error < 0)
		return error;
	buffer->handle = handles[0];
	buffer->size = (size_t)size;
	buffer->painter.surface = (struct surface){NULL, pitches[0], width, height, format};
	error = drmModeAddFB2(card->fd, (uint32_t)width, (uint32_t)height, fourcc, handles, pitches,
			      offsets, &buffer->framebuffer, 0);
	return error < 0 ? error : map(buffer, card);
}

void buffer_destroy(struct buffer *buffer, const struct card *card)
{
	if (buffer->painter.surface.pixels)
		munmap(buffer->painter.surface.pixels, buffer->size);
	if (buffer->framebuffer)
		drmModeRmFB(card->fd, buffer->framebuffer);
	if (buffer->handle)
		drmModeDestroyDumbBuffer(card->fd, buffer->handle);
}
