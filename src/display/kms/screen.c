#include "display/kms/screen.h"

#include <stdio.h>
#include <string.h>

/* Adds to a comma-separated list, unless it is there already or would not fit. */
static void list_add(char *list, size_t size, const char *item)
{
	size_t length = strlen(list);

	if (!strstr(list, item) && length + strlen(item) + sizeof(", ") <= size)
		snprintf(list + length, size - length, "%s%s", length ? ", " : "", item);
}

static enum screen_status status_of(const drmModeConnector *connector)
{
	if (connector->connection == DRM_MODE_CONNECTED)
		return SCREEN_CONNECTED;
	return connector->connection == DRM_MODE_DISCONNECTED ? SCREEN_UNPLUGGED : SCREEN_UNKNOWN;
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

/* A read of the EDID can fail now and then. That does not make the monitor in use another one. */
static bool read_edid(const struct screen_search *search, struct screen *screen)
{
	static const uint8_t none[sizeof(screen->edid)];
	uint32_t id = (uint32_t)card_property(search->card, screen->connector, "EDID").value;
	drmModePropertyBlobRes *blob = id ? drmModeGetPropertyBlob(search->card->fd, id) : NULL;
	const void *edid =
		search->edid && screen->connector == search->connector ? search->edid : none;

	memcpy(screen->edid, blob && blob->length >= sizeof(none) ? blob->data : edid,
	       sizeof(none));
	drmModeFreePropertyBlob(blob);
	return memcmp(screen->edid, none, sizeof(none)) != 0;
}

static void consider(const struct screen_search *search, const drmModeRes *resources,
		     const drmModeConnector *connector, struct screen *screen)
{
	const char *type = drmModeGetConnectorTypeName(connector->connector_type);
	const char *wanted = search->wanted->settings.connector;
	enum screen_status status = status_of(connector);
	char name[sizeof(screen->name)];

	snprintf(name, sizeof(name), "%s-%u", type ? type : "Unknown",
		 connector->connector_type_id);
	list_add(screen->connectors, sizeof(screen->connectors), name);
	if ((*wanted && strcasecmp(wanted, name) != 0) || status < screen->status ||
	    (status == screen->status && connector->connector_id != search->connector))
		return;
	screen->status = status;
	screen->connector = connector->connector_id;
	memcpy(screen->name, name, sizeof(name));
	choose_crtc(search->card, resources, connector, screen);

	bool has_edid = read_edid(search, screen);
	modes_choose(&screen->modes, search->wanted->settings.mode, search->wanted->timing,
		     connector, has_edid);
	screen->listed[0] = '\0';
	for (int i = 0; i < connector->count_modes && !screen->modes.count; i++)
		list_add(screen->listed, sizeof(screen->listed),
			 mode_name(&connector->modes[i]).text);
}

static struct screen best_on_card(const struct screen_search *search)
{
	drmModeRes *resources = search->card ? drmModeGetResources(search->card->fd) : NULL;
	struct screen screen = {.status = resources ? SCREEN_NO_CONNECTOR : SCREEN_NO_CARD};

	for (int i = 0; resources && i < resources->count_connectors; i++) {
		drmModeConnector *connector =
			(search->reread ? drmModeGetConnector : drmModeGetConnectorCurrent)(
				search->card->fd, resources->connectors[i]);

		if (connector)
			consider(search, resources, connector, &screen);
		drmModeFreeConnector(connector);
	}
	drmModeFreeResources(resources);
	return screen;
}

/* Returns the card with a better screen than `screen`, if there is one. */
static struct card *search_other_cards(const struct screen_search *search, struct screen *screen,
				       struct probe_result *result)
{
	/* A new card may have taken the name of one that has gone. */
	const char *skip =
		search->card && screen->status != SCREEN_NO_CARD ? search->card->path : "";
	struct card *best = NULL;
	glob_t paths;

	list_devices(search->wanted->root, "dri/card", &paths);
	for (size_t i = 0; i < paths.gl_pathc && screen->status < SCREEN_CONNECTED; i++) {
		const char *path = paths.gl_pathv[i];
		struct card *card = NULL;
		int error = strcmp(path, skip) == 0 ? 0 : card_open(path, &card);
		struct screen found =
			best_on_card(&(struct screen_search){search->wanted, card, .reread = true});

		if (error < 0)
			probe_result_set_error(result, path, error);
		card_free(found.status > screen->status ? best : card);
		if (found.status > screen->status) {
			best = card;
			*screen = found;
		}
	}
	globfree(&paths);
	return best;
}

static void explain_absence(const struct screen *screen, const char *wanted,
			    struct probe_result *result)
{
	result->presence = PRESENCE_ABSENT;
	/* The kernel polls some connectors only every ten seconds. */
	result->keep_trying = screen->status != SCREEN_NO_CARD;
	if (screen->status == SCREEN_NO_CARD)
		problem_set(&result->detail, 0,
			    "no graphics card with an output in /dev/dri; waiting for one");
	else if (screen->status == SCREEN_NO_CONNECTOR)
		problem_set(&result->detail, 0,
			    "no connector is called %s; display.connector can be %s", wanted,
			    screen->connectors);
	else
		problem_set(&result->detail, 0, "no screen on %s; waiting for one",
			    *wanted ? wanted : screen->connectors);
}

struct card *screen_find(struct screen_search search, struct screen *screen,
			 struct probe_result *result)
{
	*screen = best_on_card(&search);
	if (screen->status >= (search.reread ? SCREEN_CONNECTED : SCREEN_UNKNOWN))
		return NULL;

	struct card *card = search_other_cards(&search, screen, result);
	if (screen->status < SCREEN_UNKNOWN && result->presence != PRESENCE_BLOCKED)
		explain_absence(screen, search.wanted->settings.connector, result);
	return card;
}

bool screen_is_running(const struct card *card, const struct screen *screen)
{
	drmModeCrtc *crtc = drmModeGetCrtc(card->fd, screen->crtc);
	bool running = crtc && crtc->mode_valid && crtc->buffer_id;

	drmModeFreeCrtc(crtc);
	return running &&
	       card_property(card, screen->connector, "DPMS").value == DRM_MODE_DPMS_ON &&
	       card_property(card, screen->connector, "link-status").value ==
		       DRM_MODE_LINK_STATUS_GOOD;
}
