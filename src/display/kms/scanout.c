#include "display/kms/scanout.h"

#include <errno.h>
#include <stdlib.h>

#include "base/clock.h"

#define REFUSAL_PATIENCE_NS (500 * NS_PER_MS)

/* Stands for any picture where only its shape matters. */
static const struct picture any_picture;

static bool is_portrait(const struct surface *surface)
{
	return surface->height > surface->width;
}

static struct rect fit_on_screen(const struct scanout *scanout, bool portrait)
{
	return orientation_fit((struct orientation){.quarter_turns = portrait}, &any_picture,
			       scanout->route.mode.hdisplay, scanout->route.mode.vdisplay);
}

static struct placement placement_of(const struct scanout *scanout, const struct buffer *buffer)
{
	const struct surface *surface = &buffer->painter.surface;
	struct rect whole = {0, 0, surface->width, surface->height};

	return (struct placement){
		buffer->framebuffer, surface->width, surface->height,
		scanout->plane_scales ? fit_on_screen(scanout, is_portrait(surface)) : whole};
}

/* A scaling plane shows 640x480 or 480x640 of a square buffer, as the picture is turned. */
static void shape_buffer(struct buffer *buffer, bool portrait)
{
	struct surface *surface = &buffer->painter.surface;

	if (is_portrait(surface) != portrait)
		buffer->painter.painted = false;
	surface->width = portrait ? VGA_HEIGHT : VGA_WIDTH;
	surface->height = portrait ? VGA_WIDTH : VGA_HEIGHT;
}

static int set_mode(struct scanout *scanout, const struct buffer *buffer)
{
	struct placement placement = placement_of(scanout, buffer);
	int error = scanout->committer->set_mode(&scanout->route, &placement);

	scanout->host->mode_sets += error == 0;
	return error;
}

/* Shrinking is left to software, where it costs less than a picture of full size. */
static int test_scaling(struct scanout *scanout, bool portrait)
{
	shape_buffer(&scanout->buffers[0], portrait);
	shape_buffer(&scanout->buffers[1], portrait);

	struct placement placement = placement_of(scanout, &scanout->buffers[0]);
	if (placement.target.width < placement.width)
		return -ERANGE;
	return atomic_test(&scanout->route, &placement);
}

/* With `upright`, the ray caster is turned once more than the cat, so both shapes occur. */
static int test_every_shape(struct scanout *scanout)
{
	struct orientation orientation = host_orientation(scanout->host, false);
	bool portrait = orientation.quarter_turns % 2;
	int error = orientation.upright ? test_scaling(scanout, !portrait) : 0;

	return error < 0 ? error : test_scaling(scanout, portrait);
}

static int light(struct scanout *scanout, enum pixel_format format)
{
	int width = scanout->plane_scales ? VGA_WIDTH : scanout->route.mode.hdisplay;
	int height = scanout->plane_scales ? VGA_WIDTH : scanout->route.mode.vdisplay;
	int error = 0;

	for (int i = 0; i < 2 && error == 0; i++)
		error = buffer_create(&scanout->buffers[i], scanout->route.card, width, height,
				      format);
	if (error == 0 && scanout->plane_scales)
		error = test_every_shape(scanout);
	return error < 0 ? error : set_mode(scanout, &scanout->buffers[0]);
}

static int try_way(struct display_host *host, const struct route *route, enum pixel_format format,
		   bool plane_scales, struct scanout **result)
{
	struct scanout *scanout = calloc(1, sizeof(*scanout));

	if (!scanout)
		return -ENOMEM;
	scanout->host = host;
	scanout->route = *route;
	scanout->committer = route->card->atomic ? &atomic_committer : &legacy_committer;
	scanout->plane_scales = plane_scales;

	int error = light(scanout, format);
	if (error < 0)
		scanout_free(scanout);
	else
		*result = scanout;
	return error;
}

int scanout_new(struct display_host *host, const struct card *card, const struct screen *screen,
		const drmModeModeInfo *mode, struct scanout **result)
{
	static const enum pixel_format formats[] = {PIXEL_XRGB8888, PIXEL_RGB565};
	struct route route = {
		.card = card, .connector = screen->connector, .crtc = screen->crtc, .mode = *mode};
	int error = card->atomic ? atomic_find_plane(&route, screen) : 0;
	bool worth_scaling = route.scales_sharply && mode->hdisplay * mode->vdisplay > VGA_PIXELS;

	if (error < 0)
		return error;
	for (size_t i = 0; i < COUNT_OF(formats); i++) {
		if (worth_scaling && try_way(host, &route, formats[i], true, result) == 0)
			return 0;
		error = try_way(host, &route, formats[i], false, result);
		if (error == 0)
			break;
	}
	return error;
}

void scanout_free(struct scanout *scanout)
{
	if (!scanout)
		return;
	buffer_destroy(&scanout->buffers[0], scanout->route.card);
	buffer_destroy(&scanout->buffers[1], scanout->route.card);
	free(scanout);
}

void scanout_revive(struct scanout *scanout)
{
	scanout->failure = set_mode(scanout, &scanout->buffers[scanout->front]);
}

void scanout_doubt(struct scanout *scanout)
{
	scanout->buffers[scanout->front].painter.painted = false;
}

/*
 * A busy card gets a while to recover. Any other refusal, such as for a CRTC that was switched off,
 * won't pass by itself, so a mode set carries the picture there instead.
 */
static enum display_show_result handle_refusal(struct scanout *scanout, int error)
{
	uint64_t now = clock_now_ns();

	scanout->host->refused_flips++;
	if (!scanout->refused_since_ns)
		scanout->refused_since_ns = now;
	if (error == -EBUSY && now - scanout->refused_since_ns < REFUSAL_PATIENCE_NS)
		return SHOW_RETRY;
	scanout->refused_since_ns = 0;
	scanout->cannot_flip =
		!scanout->route.card->atomic && !scanout->has_flipped && error == -EINVAL;
	scanout->front = !scanout->front;
	scanout_revive(scanout);
	return SHOW_DONE;
}

static enum display_show_result flip(struct scanout *scanout, struct rect damage, void *ticket)
{
	struct placement placement = placement_of(scanout, &scanout->buffers[!scanout->front]);
	int error = scanout->committer->flip(&scanout->route, &placement, damage, ticket);

	if (error < 0)
		return handle_refusal(scanout, error);
	scanout->host->flips++;
	scanout->has_flipped = true;
	scanout->refused_since_ns = 0;
	scanout->front = !scanout->front;
	return SHOW_PENDING;
}

static struct rect damage_to(const struct buffer *front, const struct buffer *back,
			     struct orientation orientation, const struct picture *picture)
{
	const struct surface *next = &back->painter.surface;

	if (next->width != front->painter.surface.width)
		return (struct rect){0, 0, next->width, next->height};
	return painter_damage(&front->painter, orientation, picture);
}

enum display_show_result scanout_show(struct scanout *scanout, const struct picture *picture,
				      void *ticket)
{
	struct orientation orientation = host_orientation(scanout->host, false);
	struct buffer *front = &scanout->buffers[scanout->front];
	struct buffer *back = scanout->cannot_flip ? front : &scanout->buffers[!scanout->front];

	if (scanout->plane_scales)
		shape_buffer(back, orientation_turns(orientation, picture) % 2);

	struct rect damage = damage_to(front, back, orientation, picture);
	if (rect_is_empty(damage)) {
		scanout->refused_since_ns = 0;
		return SHOW_DONE;
	}
	painter_draw(&back->painter, orientation, picture);
	if (!scanout->cannot_flip)
		return flip(scanout, damage, ticket);
	legacy_flush(&scanout->route, front->framebuffer, damage);
	scanout->host->flips++;
	return SHOW_DONE;
}
