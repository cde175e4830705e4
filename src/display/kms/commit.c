#include "display/kms/commit.h"

#include <errno.h>
#include <string.h>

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

/* The kernel won't move a plane straight from one CRTC to another. */
static bool is_primary_plane_for(const struct card *card, uint32_t id, const struct screen *screen)
{
	drmModePlane *plane = drmModeGetPlane(card->fd, id);
	bool available = plane && plane->possible_crtcs & screen->crtc_bit &&
			 (!plane->crtc_id || plane->crtc_id == screen->crtc);

	drmModeFreePlane(plane);
	return available && card_property(card, id, "type").value == DRM_PLANE_TYPE_PRIMARY;
}

static void find_nearest_filter(struct pipeline *pipeline)
{
	drmModePropertyRes *filters =
		drmModeGetProperty(pipeline->card->fd, pipeline->properties[PLANE_SCALING_FILTER]);

	for (int i = 0; filters && i < filters->count_enums && !pipeline->has_nearest_filter; i++) {
		pipeline->has_nearest_filter = !strcmp(filters->enums[i].name, "Nearest Neighbor");
		pipeline->nearest_filter = filters->enums[i].value;
	}
	drmModeFreeProperty(filters);
}

int pipeline_init(struct pipeline *pipeline, const struct card *card, const struct screen *screen,
		  const drmModeModeInfo *mode)
{
	*pipeline = (struct pipeline){
		.card = card, .connector = screen->connector, .crtc = screen->crtc, .mode = *mode};
	if (!card->atomic)
		return 0;

	drmModePlaneRes *planes = drmModeGetPlaneResources(card->fd);
	for (uint32_t i = 0; planes && i < planes->count_planes && !pipeline->plane; i++)
		if (is_primary_plane_for(card, planes->planes[i], screen))
			pipeline->plane = planes->planes[i];
	drmModeFreePlaneResources(planes);
	if (!pipeline->plane)
		return -ENXIO;
	for (int i = 0; i < PLANE_PROPERTIES; i++)
		pipeline->properties[i] =
			card_property(card, pipeline->plane, plane_property_names[i]).id;
	find_nearest_filter(pipeline);
	return 0;
}

/* Leaves out a property that the driver lacks, or that has this value already. */
static void change(drmModeAtomicReq *request, const struct card *card, uint32_t object,
		   const char *name, uint64_t value)
{
	struct property property = card_property(card, object, name);

	if (property.id && property.value != value)
		drmModeAtomicAddProperty(request, object, property.id, value);
}

/* Without memory it returns NULL, which libdrm's other functions refuse. */
static drmModeAtomicReq *new_request(const struct pipeline *pipeline, struct placement placement)
{
	const uint64_t values[] = {
		[PLANE_FB_ID] = placement.framebuffer,
		[PLANE_CRTC_ID] = pipeline->crtc,
		[PLANE_SRC_W] = (uint64_t)placement.width << 16,
		[PLANE_SRC_H] = (uint64_t)placement.height << 16,
		[PLANE_CRTC_X] = (uint64_t)placement.target.x,
		[PLANE_CRTC_Y] = (uint64_t)placement.target.y,
		[PLANE_CRTC_W] = (uint64_t)placement.target.width,
		[PLANE_CRTC_H] = (uint64_t)placement.target.height,
	};
	drmModeAtomicReq *request = drmModeAtomicAlloc();

	for (size_t i = 0; i < COUNT_OF(values); i++)
		drmModeAtomicAddProperty(request, pipeline->plane, pipeline->properties[i],
					 values[i]);
	return request;
}

/* Frees the request, and the blob that it names unless that is 0. */
static int submit(drmModeAtomicReq *request, int fd, uint32_t blob, uint32_t flags, void *flip_id)
{
	int error = drmModeAtomicCommit(fd, request, flags, flip_id);

	drmModeAtomicFree(request);
	if (blob)
		drmModeDestroyPropertyBlob(fd, blob);
	return error;
}

/* The console may be on other screens, or share our CRTC with them. */
static void switch_off_the_rest(drmModeAtomicReq *request, const struct pipeline *pipeline)
{
	const struct card *card = pipeline->card;
	drmModeRes *resources = drmModeGetResources(card->fd);
	drmModePlaneRes *planes = drmModeGetPlaneResources(card->fd);

	for (int i = 0; resources && i < resources->count_connectors; i++)
		if (resources->connectors[i] != pipeline->connector)
			change(request, card, resources->connectors[i], "CRTC_ID", 0);
	for (int i = 0; resources && i < resources->count_crtcs; i++) {
		if (resources->crtcs[i] != pipeline->crtc) {
			change(request, card, resources->crtcs[i], "ACTIVE", 0);
			change(request, card, resources->crtcs[i], "MODE_ID", 0);
		}
	}
	for (uint32_t i = 0; planes && i < planes->count_planes; i++) {
		if (planes->planes[i] != pipeline->plane) {
			change(request, card, planes->planes[i], "FB_ID", 0);
			change(request, card, planes->planes[i], "CRTC_ID", 0);
		}
	}
	drmModeFreePlaneResources(planes);
	drmModeFreeResources(resources);
}

static int set_mode_atomically(const struct pipeline *pipeline, struct placement placement,
			       uint32_t flags)
{
	const struct card *card = pipeline->card;
	uint32_t crtc = pipeline->crtc, mode;
	int error =
		drmModeCreatePropertyBlob(card->fd, &pipeline->mode, sizeof(pipeline->mode), &mode);

	if (error < 0)
		return error;

	drmModeAtomicReq *request = new_request(pipeline, placement);
	drmModeAtomicAddProperty(request, crtc, card_property(card, crtc, "MODE_ID").id, mode);
	change(request, card, crtc, "ACTIVE", 1);
	change(request, card, pipeline->connector, "CRTC_ID", crtc);
	change(request, card, pipeline->connector, "link-status", DRM_MODE_LINK_STATUS_GOOD);
	/* What the last master left in these would alter the chip's pixels. */
	change(request, card, crtc, "DEGAMMA_LUT", 0);
	change(request, card, crtc, "CTM", 0);
	change(request, card, crtc, "GAMMA_LUT", 0);
	change(request, card, pipeline->plane, "rotation", DRM_MODE_ROTATE_0);
	if (pipeline->has_nearest_filter)
		change(request, card, pipeline->plane, "SCALING_FILTER", pipeline->nearest_filter);
	switch_off_the_rest(request, pipeline);
	return submit(request, card->fd, mode, flags | DRM_MODE_ATOMIC_ALLOW_MODESET, NULL);
}

int commit_mode(const struct pipeline *pipeline, struct placement placement)
{
	const struct card *card = pipeline->card;
	uint32_t connector = pipeline->connector;
	drmModeModeInfo mode = pipeline->mode;

	if (card->atomic)
		return set_mode_atomically(pipeline, placement, 0);

	struct property dpms = card_property(card, connector, "DPMS");
	int error = drmModeSetCrtc(card->fd, pipeline->crtc, placement.framebuffer, 0, 0,
				   &connector, 1, &mode);
	if (error == 0 && dpms.value != DRM_MODE_DPMS_ON)
		drmModeConnectorSetProperty(card->fd, connector, dpms.id, DRM_MODE_DPMS_ON);
	return error;
}

int commit_test(const struct pipeline *pipeline, struct placement placement)
{
	return set_mode_atomically(pipeline, placement, DRM_MODE_ATOMIC_TEST_ONLY);
}

int commit_flip(const struct pipeline *pipeline, struct placement placement, struct rect damage,
		void *flip_id)
{
	struct drm_mode_rect clip = {damage.x, damage.y, damage.x + damage.width,
				     damage.y + damage.height};
	uint32_t clips_property = pipeline->properties[PLANE_DAMAGE_CLIPS], clips = 0;
	int fd = pipeline->card->fd;

	if (!pipeline->card->atomic)
		return drmModePageFlip(fd, pipeline->crtc, placement.framebuffer,
				       DRM_MODE_PAGE_FLIP_EVENT, flip_id);

	/* Without a clip the driver sends the whole frame, so failing to make one is harmless. */
	drmModeAtomicReq *request = new_request(pipeline, placement);
	if (clips_property && drmModeCreatePropertyBlob(fd, &clip, sizeof(clip), &clips) == 0)
		drmModeAtomicAddProperty(request, pipeline->plane, clips_property, clips);
	return submit(request, fd, clips, DRM_MODE_ATOMIC_NONBLOCK | DRM_MODE_PAGE_FLIP_EVENT,
		      flip_id);
}
