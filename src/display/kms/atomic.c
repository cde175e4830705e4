#include <errno.h>
#include <xf86drm.h>

#include "display/kms/commit.h"

enum {
	REQUEST_MAX = 192
};

/* The ioctl's own arrays, as libdrm's drmModeAtomicCommit() allocates on every call. */
struct request {
	uint32_t count;
	uint32_t objects[REQUEST_MAX], ones[REQUEST_MAX], properties[REQUEST_MAX];
	uint64_t values[REQUEST_MAX];
};

static const char *const plane_property_names[PLANE_PROPERTIES] = {
	[PLANE_FB_ID] = "FB_ID",
	[PLANE_CRTC_ID] = "CRTC_ID",
	[PLANE_SRC_X] = "SRC_X",
	[PLANE_SRC_Y] = "SRC_Y",
	[PLANE_SRC_W] = "SRC_W",
	[PLANE_SRC_H] = "SRC_H",
	[PLANE_CRTC_X] = "CRTC_X",
	[PLANE_CRTC_Y] = "CRTC_Y",
	[PLANE_CRTC_W] = "CRTC_W",
	[PLANE_CRTC_H] = "CRTC_H",
	[PLANE_DAMAGE_CLIPS] = "FB_DAMAGE_CLIPS",
	[PLANE_SCALING_FILTER] = "SCALING_FILTER",
};

/* A property that the driver lacks is left out. */
static void add(struct request *request, uint32_t object, uint32_t property, uint64_t value)
{
	uint32_t at = request->count;

	if (!property || at == REQUEST_MAX)
		return;
	request->objects[at] = object;
	request->ones[at] = 1;
	request->properties[at] = property;
	request->values[at] = value;
	request->count++;
}

static void change(struct request *request, const struct card *card, uint32_t object,
		   const char *name, uint64_t value)
{
	struct property property = card_property(card, object, name);

	if (property.value != value)
		add(request, object, property.id, value);
}

static int submit(const struct request *request, const struct card *card, uint32_t flags,
		  void *ticket)
{
	struct drm_mode_atomic commit = {
		.flags = flags,
		.count_objs = request->count,
		.objs_ptr = (uintptr_t)request->objects,
		.count_props_ptr = (uintptr_t)request->ones,
		.props_ptr = (uintptr_t)request->properties,
		.prop_values_ptr = (uintptr_t)request->values,
		.user_data = (uintptr_t)ticket,
	};

	return drmIoctl(card->fd, DRM_IOCTL_MODE_ATOMIC, &commit) < 0 ? -errno : 0;
}

static void add_placement(struct request *request, const struct route *route,
			  const struct placement *placement)
{
	const uint64_t values[] = {
		[PLANE_FB_ID] = placement->framebuffer,
		[PLANE_CRTC_ID] = route->crtc,
		[PLANE_SRC_W] = (uint64_t)placement->width << 16,
		[PLANE_SRC_H] = (uint64_t)placement->height << 16,
		[PLANE_CRTC_X] = (uint64_t)placement->target.x,
		[PLANE_CRTC_Y] = (uint64_t)placement->target.y,
		[PLANE_CRTC_W] = (uint64_t)placement->target.width,
		[PLANE_CRTC_H] = (uint64_t)placement->target.height,
	};

	for (size_t i = 0; i < COUNT_OF(values); i++)
		add(request, route->plane, route->properties[i], values[i]);
}

/* The console may be on other screens, or share our CRTC with them. */
static void switch_off_other_screens(struct request *request, const struct route *route)
{
	const struct card *card = route->card;
	drmModeRes *resources = drmModeGetResources(card->fd);

	for (int i = 0; resources && i < resources->count_connectors; i++)
		if (resources->connectors[i] != route->connector)
			change(request, card, resources->connectors[i], "CRTC_ID", 0);
	for (int i = 0; resources && i < resources->count_crtcs; i++) {
		if (resources->crtcs[i] != route->crtc) {
			change(request, card, resources->crtcs[i], "ACTIVE", 0);
			change(request, card, resources->crtcs[i], "MODE_ID", 0);
		}
	}
	drmModeFreeResources(resources);
}

static void switch_off_other_planes(struct request *request, const struct route *route)
{
	drmModePlaneRes *planes = drmModeGetPlaneResources(route->card->fd);

	for (uint32_t i = 0; planes && i < planes->count_planes; i++) {
		if (planes->planes[i] != route->plane) {
			change(request, route->card, planes->planes[i], "FB_ID", 0);
			change(request, route->card, planes->planes[i], "CRTC_ID", 0);
		}
	}
	drmModeFreePlaneResources(planes);
}

/* Whatever the last master left behind would alter the chip's pixels. */
static void add_plain_colours(struct request *request, const struct route *route)
{
	change(request, route->card, route->crtc, "DEGAMMA_LUT", 0);
	change(request, route->card, route->crtc, "CTM", 0);
	change(request, route->card, route->crtc, "GAMMA_LUT", 0);
	change(request, route->card, route->plane, "rotation", DRM_MODE_ROTATE_0);
	if (route->scales_sharply)
		add(request, route->plane, route->properties[PLANE_SCALING_FILTER],
		    route->nearest_neighbour);
}

static int commit_mode(const struct route *route, const struct placement *placement, uint32_t flags)
{
	const struct card *card = route->card;
	struct request request = {0};
	uint32_t mode;
	int error = drmModeCreatePropertyBlob(card->fd, &route->mode, sizeof(route->mode), &mode);

	if (error < 0)
		return error;
	add(&request, route->crtc, card_property(card, route->crtc, "MODE_ID").id, mode);
	change(&request, card, route->crtc, "ACTIVE", 1);
	change(&request, card, route->connector, "CRTC_ID", route->crtc);
	change(&request, card, route->connector, "link-status", DRM_MODE_LINK_STATUS_GOOD);
	add_placement(&request, route, placement);
	add_plain_colours(&request, route);
	switch_off_other_screens(&request, route);
	switch_off_other_planes(&request, route);
	error = submit(&request, card, flags | DRM_MODE_ATOMIC_ALLOW_MODESET, NULL);
	drmModeDestroyPropertyBlob(card->fd, mode);
	return error;
}

static int atomic_set_mode(const struct route *route, const struct placement *placement)
{
	return commit_mode(route, placement, 0);
}

int atomic_test(const struct route *route, const struct placement *placement)
{
	return commit_mode(route, placement, DRM_MODE_ATOMIC_TEST_ONLY);
}

/* Without a clip the driver sends the whole frame, so failing to make one is harmless. */
static int atomic_flip(const struct route *route, const struct placement *placement,
		       struct rect damage, void *ticket)
{
	struct drm_mode_rect clip = {damage.x, damage.y, damage.x + damage.width,
				     damage.y + damage.height};
	uint32_t clips_property = route->properties[PLANE_DAMAGE_CLIPS], clips = 0;
	struct request request;

	request.count = 0;
	add_placement(&request, route, placement);
	if (clips_property)
		drmModeCreatePropertyBlob(route->card->fd, &clip, sizeof(clip), &clips);
	add(&request, route->plane, clips_property, clips);

	int error = submit(&request, route->card,
			   DRM_MODE_ATOMIC_NONBLOCK | DRM_MODE_PAGE_FLIP_EVENT, ticket);
	if (clips)
		drmModeDestroyPropertyBlob(route->card->fd, clips);
	return error;
}

int atomic_find_plane(struct route *route, const struct screen *screen)
{
	route->plane = screen_plane(route->card, screen);
	if (!route->plane)
		return -ENXIO;
	for (int i = 0; i < PLANE_PROPERTIES; i++)
		route->properties[i] =
			card_property(route->card, route->plane, plane_property_names[i]).id;
	route->scales_sharply =
		card_property_choice(route->card, route->properties[PLANE_SCALING_FILTER],
				     "Nearest Neighbor", &route->nearest_neighbour);
	return 0;
}

const struct committer atomic_committer = {atomic_set_mode, atomic_flip};
