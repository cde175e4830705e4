#include "display/kms/commit.h"

static int legacy_set_mode(const struct route *route, const struct placement *placement)
{
	const struct card *card = route->card;
	struct property dpms = card_property(card, route->connector, "DPMS");
	uint32_t connector = route->connector;
	drmModeModeInfo mode = route->mode;
	int error = drmModeSetCrtc(card->fd, route->crtc, placement->framebuffer, 0, 0, &connector,
				   1, &mode);

	if (error == 0 && dpms.value != DRM_MODE_DPMS_ON)
		drmModeConnectorSetProperty(card->fd, connector, dpms.id, DRM_MODE_DPMS_ON);
	return error;
}

static int legacy_flip(const struct route *route, const struct placement *placement,
		       struct rect damage, void *ticket)
{
	return drmModePageFlip(route->card->fd, route->crtc, placement->framebuffer,
			       DRM_MODE_PAGE_FLIP_EVENT, ticket);
}

/* It fails on cards that scan the buffer out directly, which have no need of it. */
void legacy_flush(const struct route *route, uint32_t framebuffer, struct rect damage)
{
	drmModeClip clip = {(uint16_t)damage.x, (uint16_t)damage.y,
			    (uint16_t)(damage.x + damage.width),
			    (uint16_t)(damage.y + damage.height)};

	drmModeDirtyFB(route->card->fd, framebuffer, &clip, 1);
}

const struct committer legacy_committer = {legacy_set_mode, legacy_flip};
