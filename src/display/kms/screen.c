#include "display/kms/screen.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

/* Adds to a comma-separated list, unless it is there already or would not fit. */
static void list_add(char *list, size_t size, const char *item)
{
	size_t length = strlen(list);

	if (!strstr(list, item) && length + strlen(item) + sizeof(", ") <= size)
		snprintf(list + length, size - length, "%s%s", length ? ", " : "", item);
}

static void name_connector(const drmModeConnector *connector, char *name, size_t size)
{
	const char *type = drmModeGetConnectorTypeName(connector->connector_type);

	snprintf(name, size, "%s-%u", type ? type : "Unknown", connector->connector_type_id);
}

static enum screen_chance chance_of(const drmModeConnector *connector)
{
	if (connector->connection == DRM_MODE_CONNECTED)
		return SCREEN_CONNECTED;
	return connector->connection == DRM_MODE_DISCONNECTED ? SCREEN_UNPLUGGED : SCREEN_PERHAPS;
}

/* The CRTC that drives the connector already, or else the first that could. */
static void choose_crtc(const struct card *card, const drmModeRes *resources,
			const drmModeConnector *connector, struct screen *screen)
{
	uint32_t possible = drmModeConnectorGetPossibleCrtcs(card->fd, connector);
	drmModeEncoder *encoder = drmModeGetEncoder(card->fd, connector->encoder_id);

	screen->crtc = 0;
	for (int i = 0; i < resources->count_crtcs && i < 32; i++) {
		bool in_use = encoder && encoder->crtc_id == resources->crtcs[i];

		if (possible >> i & 1 && (in_use || !screen->crtc)) {
			screen->crtc = resources->crtcs[i];
			screen->crtc_bit = UINT32_C(1) << i;
		}
	}
	drmModeFreeEncoder(encoder);
}

static void choose_modes(const drmModeConnector *connector, const struct screen_search *search,
			 struct screen *screen)
{
	modes_choose(&screen->ladder, search->settings->mode, search->timing, connector->modes,
		     connector->count_modes);
	screen->sizes[0] = '\0';
	for (int i = 0; i < connector->count_modes && !screen->ladder.count; i++)
		list_add(screen->sizes, sizeof(screen->sizes),
			 mode_name(&connector->modes[i]).text);
}

static void consider(const struct card *card, const drmModeRes *resources,
		     const drmModeConnector *connector, const struct screen_search *search,
		     struct screen *screen)
{
	const char *wanted = search->settings->connector;
	enum screen_chance chance = chance_of(connector);
	char name[sizeof(screen->name)];

	name_connector(connector, name, sizeof(name));
	list_add(screen->connectors, sizeof(screen->connectors), name);
	if ((*wanted && strcasecmp(wanted, name) != 0) || chance < screen->chance ||
	    (chance == screen->chance && connector->connector_id != search->favourite))
		return;
	screen->chance = chance;
	screen->connector = connector->connector_id;
	memcpy(screen->name, name, sizeof(name));
	choose_crtc(card, resources, connector, screen);
	choose_modes(connector, search, screen);
}

void screen_find(const struct card *card, const struct screen_search *search, struct screen *screen)
{
	drmModeRes *resources = drmModeGetResources(card->fd);

	*screen = (struct screen){.chance = resources ? SCREEN_NO_CONNECTOR : SCREEN_NO_CARD};
	for (int i = 0; resources && i < resources->count_connectors; i++) {
		uint32_t id = resources->connectors[i];
		drmModeConnector *connector = search->probe
						      ? drmModeGetConnector(card->fd, id)
						      : drmModeGetConnectorCurrent(card->fd, id);

		if (connector)
			consider(card, resources, connector, search, screen);
		drmModeFreeConnector(connector);
	}
	drmModeFreeResources(resources);
}

/* The kernel won't move a plane straight from one CRTC to another. */
static bool plane_suits(const struct card *card, uint32_t id, const struct screen *screen)
{
	drmModePlane *plane = drmModeGetPlane(card->fd, id);
	bool available = plane && plane->possible_crtcs & screen->crtc_bit &&
			 (!plane->crtc_id || plane->crtc_id == screen->crtc);

	drmModeFreePlane(plane);
	return available && card_property(card, id, "type").value == DRM_PLANE_TYPE_PRIMARY;
}

uint32_t screen_plane(const struct card *card, const struct screen *screen)
{
	drmModePlaneRes *planes = drmModeGetPlaneResources(card->fd);
	uint32_t found = 0;

	for (uint32_t i = 0; planes && i < planes->count_planes && !found; i++)
		if (plane_suits(card, planes->planes[i], screen))
			found = planes->planes[i];
	drmModeFreePlaneResources(planes);
	return found;
}

bool screen_is_healthy(const struct card *card, const struct screen *screen)
{
	drmModeCrtc *crtc = drmModeGetCrtc(card->fd, screen->crtc);
	bool running = crtc && crtc->mode_valid && crtc->buffer_id;

	drmModeFreeCrtc(crtc);
	return running &&
	       card_property(card, screen->connector, "DPMS").value == DRM_MODE_DPMS_ON &&
	       card_property(card, screen->connector, "link-status").value ==
		       DRM_MODE_LINK_STATUS_GOOD;
}
