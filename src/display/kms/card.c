#include "display/kms/card.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xf86drm.h>

static bool drives_screens(int fd)
{
	drmModeRes *resources = drmModeGetResources(fd);
	bool has_outputs = resources && resources->count_connectors && resources->count_crtcs;
	uint64_t dumb = 0;

	drmModeFreeResources(resources);
	return has_outputs && drmGetCap(fd, DRM_CAP_DUMB_BUFFER, &dumb) == 0 && dumb;
}

/*
 * DRM does not say how a card widens colours. On a Pi Zero to 3, vc4 asks the hardware to repeat
 * the bits (SCALER_CTL0_RGBA_EXPAND_ROUND). It asks no such thing of a Pi 5, and a Pi 4 is
 * untested.
 */
static bool widens_exactly(const char *path)
{
	char name[PATH_MAX], alias[128];

	snprintf(name, sizeof(name), "/sys/class/drm%s/device/modalias", strrchr(path, '/'));

	FILE *file = fopen(name, "re");
	bool exact = file && fgets(alias, sizeof(alias), file) && strstr(alias, "brcm,bcm2835-vc4");
	if (file)
		fclose(file);
	return exact;
}

/* Opening a card that has no master makes us its master. Unprivileged, there is no other way. */
static int open_as_master(struct card *card)
{
	card->fd = open(card->path, O_RDWR | O_CLOEXEC | O_NONBLOCK);
	if (card->fd < 0)
		return -errno;
	if (!drives_screens(card->fd))
		return -ENODEV;
	if (!drmIsMaster(card->fd))
		return -EBUSY;
	card->atomic = drmSetClientCap(card->fd, DRM_CLIENT_CAP_ATOMIC, 1) == 0;
	card->widens_exactly = widens_exactly(card->path);

	drmVersion *version = drmGetVersion(card->fd);
	snprintf(card->driver, sizeof(card->driver), "%s", version ? version->name : "unknown");
	drmFreeVersion(version);
	return 0;
}

int card_open(const char *path, struct card **result)
{
	struct card *card = malloc(sizeof(*card));

	if (!card)
		return -ENOMEM;
	*card = (struct card){.fd = -1};
	snprintf(card->path, sizeof(card->path), "%s", path);

	int error = open_as_master(card);
	if (error < 0)
		card_free(card);
	else
		*result = card;
	return error;
}

void card_free(struct card *card)
{
	if (!card)
		return;
	if (card->fd >= 0)
		close(card->fd);
	drmModeFreeCrtc(card->console_crtc);
	free(card);
}

void card_remember_console(struct card *card, uint32_t crtc, uint32_t connector)
{
	if (card->console_crtc)
		return;
	card->console_crtc = drmModeGetCrtc(card->fd, crtc);
	card->console_connector = connector;
}

void card_restore_console(struct card *card)
{
	drmModeCrtc *crtc = card->console_crtc;

	if (crtc && crtc->mode_valid && crtc->buffer_id)
		drmModeSetCrtc(card->fd, crtc->crtc_id, crtc->buffer_id, crtc->x, crtc->y,
			       &card->console_connector, 1, &crtc->mode);
}

/* On an atomic driver the kernel turns DPMS off into a commit of ACTIVE=0. */
void card_switch_off(const struct card *card)
{
	drmModeRes *resources = drmModeGetResources(card->fd);

	for (int i = 0; resources && i < resources->count_connectors; i++) {
		uint32_t connector = resources->connectors[i];
		struct property dpms = card_property(card, connector, "DPMS");

		if (dpms.value != DRM_MODE_DPMS_OFF)
			drmModeConnectorSetProperty(card->fd, connector, dpms.id,
						    DRM_MODE_DPMS_OFF);
	}
	drmModeFreeResources(resources);
}

struct property card_property(const struct card *card, uint32_t object, const char *name)
{
	drmModeObjectProperties *all =
		drmModeObjectGetProperties(card->fd, object, DRM_MODE_OBJECT_ANY);
	struct property found = {0};

	for (uint32_t i = 0; all && i < all->count_props && !found.id; i++) {
		drmModePropertyRes *property = drmModeGetProperty(card->fd, all->props[i]);

		if (property && strcmp(property->name, name) == 0)
			found = (struct property){all->props[i], all->prop_values[i]};
		drmModeFreeProperty(property);
	}
	drmModeFreeObjectProperties(all);
	return found;
}
