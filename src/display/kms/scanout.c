#include "display/kms/scanout.h"

#include <drm_fourcc.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "base/clock.h"

#define BUSY_TIMEOUT_NS (500 * NS_PER_MS)

/* It starts black. Call buffer_destroy() even after a failure. */
static int buffer_create(struct buffer *buffer, int fd, struct surface shape)
{
	static const uint32_t fourccs[] = {
		[PIXEL_RGB565] = DRM_FORMAT_RGB565,
		[PIXEL_XRGB4444] = DRM_FORMAT_XRGB4444,
		[PIXEL_XRGB8888] = DRM_FORMAT_XRGB8888,
	};
	uint32_t width = (uint32_t)shape.width, height = (uint32_t)shape.height;
	uint32_t handles[4] = {0}, pitches[4] = {0}, offsets[4] = {0};
	uint64_t size = 0, offset = 0;
	int error = drmModeCreateDumbBuffer(fd, width, height,
					    8 * (uint32_t)pixel_format_bytes(shape.format), 0,
					    handles, pitches, &size);

	buffer->handle = handles[0];
	buffer->size = (size_t)size;
	if (error >= 0)
		error = drmModeAddFB2(fd, width, height, fourccs[shape.format], handles, pitches,
				      offsets, &buffer->framebuffer, 0);
	if (error >= 0)
		error = drmModeMapDumbBuffer(fd, buffer->handle, &offset);
	if (error < 0)
		return error;
	shape.pitch = pitches[0];
	shape.pixels =
		mmap(NULL, buffer->size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, (off_t)offset);
	if (shape.pixels == MAP_FAILED)
		return -errno;
	buffer->painter.surface = shape;
	return 0;
}

static void buffer_destroy(struct buffer *buffer, int fd)
{
	if (buffer->painter.surface.pixels)
		munmap(buffer->painter.surface.pixels, buffer->size);
	if (buffer->framebuffer)
		drmModeRmFB(fd, buffer->framebuffer);
	if (buffer->handle)
		drmModeDestroyDumbBuffer(fd, buffer->handle);
}

/* The top left width x height of a buffer, as large as fits on the screen and centred. */
static struct placement place(const struct scanout *scanout, const struct buffer *buffer, int width,
			      int height)
{
	const struct surface *screen = &scanout->screen;
	int across = int_min((screen->height * width + height / 2) / height, screen->width);
	int down = int_min((screen->width * height + width / 2) / width, screen->height);
	struct rect target = {(screen->width - across) / 2, (screen->height - down) / 2, across,
			      down};

	return (struct placement){buffer->framebuffer, width, height, target};
}

static struct placement placement_of(const struct scanout *scanout, const struct buffer *buffer)
{
	return place(scanout, buffer, buffer->painter.surface.width,
		     buffer->painter.surface.height);
}

/* Only enlarging is left to the plane. A smaller picture is also cheaper to draw. */
static bool is_enlarged(const struct scanout *scanout, int width, int height)
{
	return width < scanout->screen.width && height < scanout->screen.height;
}

static bool plane_can_scale(const struct scanout *scanout, int width, int height)
{
	return !is_enlarged(scanout, width, height) ||
	       commit_test(&scanout->pipeline, place(scanout, scanout->buffers, width, height)) ==
		       0;
}

/* Where the plane scales, the picture is drawn pixel for pixel into a corner of the buffer. */
static void choose_drawn_size(const struct scanout *scanout, struct painter *painter,
			      int quarter_turns, const struct layout *layout)
{
	int width = quarter_turns % 2 ? layout->height : layout->width;
	int height = quarter_turns % 2 ? layout->width : layout->height;

	if (!scanout->plane_scales || !is_enlarged(scanout, width, height)) {
		width = scanout->screen.width;
		height = scanout->screen.height;
	}
	if (width != painter->surface.width || height != painter->surface.height)
		painter->painted = false;
	painter->surface.width = width;
	painter->surface.height = height;
}

bool scanout_set_mode(struct scanout *scanout)
{
	scanout->failure = commit_mode(&scanout->pipeline,
				       placement_of(scanout, &scanout->buffers[scanout->front]));
	return scanout->failure == 0;
}

static int start(struct scanout *scanout, enum pixel_format format)
{
	const struct pipeline *pipeline = &scanout->pipeline;

	scanout->screen =
		(struct surface){NULL, 0, pipeline->mode.hdisplay, pipeline->mode.vdisplay, format};
	for (int i = 0; i < 2; i++) {
		int error =
			buffer_create(&scanout->buffers[i], pipeline->card->fd, scanout->screen);

		if (error < 0)
			return error;
	}
	scanout->plane_scales = pipeline->has_nearest_filter &&
				is_enlarged(scanout, VGA_HEIGHT, VGA_HEIGHT) &&
				plane_can_scale(scanout, VGA_WIDTH, VGA_HEIGHT) &&
				plane_can_scale(scanout, VGA_HEIGHT, VGA_WIDTH);
	scanout_set_mode(scanout);
	return scanout->failure;
}

int scanout_new(const struct pipeline *pipeline, struct scanout **result)
{
	/* The first takes half the bytes of the second. Only the last makes colours inexact. */
	static const enum pixel_format formats[] = {PIXEL_XRGB4444, PIXEL_XRGB8888, PIXEL_RGB565};
	int error = -ENXIO;

	for (size_t i = pipeline->card->widens_exactly ? 0 : 1; i < COUNT_OF(formats) && error < 0;
	     i++) {
		struct scanout *scanout = calloc(1, sizeof(*scanout));

		if (!scanout)
			return -ENOMEM;
		scanout->pipeline = *pipeline;
		error = start(scanout, formats[i]);
		if (error < 0)
			scanout_free(scanout);
		else
			*result = scanout;
	}
	return error;
}

void scanout_free(struct scanout *scanout)
{
	if (!scanout)
		return;
	buffer_destroy(&scanout->buffers[0], scanout->pipeline.card->fd);
	buffer_destroy(&scanout->buffers[1], scanout->pipeline.card->fd);
	free(scanout);
}

/*
 * A busy card gets a while to recover. Any other refusal, such as for a CRTC that was switched off,
 * won't pass by itself, so the picture goes out with a mode set instead.
 */
static enum display_show_result handle_refusal(struct scanout *scanout, struct display_host *host,
					       int error)
{
	uint64_t now = clock_now_ns();

	host->refused_flips++;
	if (!scanout->refused_since_ns)
		scanout->refused_since_ns = now;
	if (error == -EBUSY && now - scanout->refused_since_ns < BUSY_TIMEOUT_NS)
		return SHOW_RETRY;
	scanout->cannot_flip =
		!scanout->pipeline.card->atomic && !scanout->has_flipped && error == -EINVAL;
	scanout->front = !scanout->front;
	host->mode_sets += scanout_set_mode(scanout);
	return SHOW_DONE;
}

static enum display_show_result flip(struct scanout *scanout, struct display_host *host,
				     const struct buffer *back, struct rect damage, void *flip_id)
{
	int error = commit_flip(&scanout->pipeline, placement_of(scanout, back), damage, flip_id);

	if (error < 0)
		return handle_refusal(scanout, host, error);
	host->flips++;
	scanout->has_flipped = true;
	scanout->front = !scanout->front;
	return SHOW_PENDING;
}

/* It fails on cards that scan the buffer out directly, which have no need of it. */
static enum display_show_result mark_dirty(struct scanout *scanout, struct display_host *host,
					   const struct buffer *buffer, struct rect damage)
{
	drmModeClip clip = {(uint16_t)damage.x, (uint16_t)damage.y,
			    (uint16_t)(damage.x + damage.width),
			    (uint16_t)(damage.y + damage.height)};

	drmModeDirtyFB(scanout->pipeline.card->fd, buffer->framebuffer, &clip, 1);
	host->flips++;
	return SHOW_DONE;
}

enum display_show_result scanout_show(struct scanout *scanout, const struct output *output,
				      const struct layout *layout, void *flip_id)
{
	struct buffer *front = &scanout->buffers[scanout->front];
	struct buffer *back = scanout->cannot_flip ? front : &scanout->buffers[!scanout->front];
	enum display_show_result result = SHOW_DONE;

	choose_drawn_size(scanout, &back->painter, output->host->settings.quarter_turns, layout);

	struct rect damage = output_paint(output, &front->painter, &back->painter, layout);
	if (!rect_is_empty(damage))
		result = back == front ? mark_dirty(scanout, output->host, front, damage)
				       : flip(scanout, output->host, back, damage, flip_id);
	if (result != SHOW_RETRY)
		scanout->refused_since_ns = 0;
	return result;
}
