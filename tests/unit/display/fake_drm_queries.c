/* The stand-in's calls that change nothing. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <xf86drm.h>

#include "fake_drm_objects.h"

#define COPY_OF(type, ...) memcpy(malloc(sizeof(type)), &(type){__VA_ARGS__}, sizeof(type))

static uint32_t connectors[] = {FIRST_CONNECTOR, FIRST_CONNECTOR + 1};
static uint32_t crtcs[] = {FIRST_CRTC, FIRST_CRTC + 1};
static uint32_t planes[] = {FIRST_PLANE, FIRST_PLANE + 1};

static const char *const property_names[FAKE_PROPERTIES] = {"",
							    "FB_ID",
							    "CRTC_ID",
							    "SRC_X",
							    "SRC_Y",
							    "SRC_W",
							    "SRC_H",
							    "CRTC_X",
							    "CRTC_Y",
							    "CRTC_W",
							    "CRTC_H",
							    "type",
							    "rotation",
							    "FB_DAMAGE_CLIPS",
							    "SCALING_FILTER",
							    "ACTIVE",
							    "MODE_ID",
							    "GAMMA_LUT",
							    "CRTC_ID",
							    "DPMS",
							    "link-status",
							    "EDID"};

bool fake_has_property(uint32_t object, uint32_t property)
{
	uint32_t owner = property < FAKE_ACTIVE           ? FIRST_PLANE
			 : property < FAKE_CONNECTOR_CRTC ? FIRST_CRTC
							  : FIRST_CONNECTOR;

	return object - owner < FAKE_PIPES && property > 0 && property < FAKE_PROPERTIES &&
	       (property != FAKE_DAMAGE_CLIPS || fake.has_damage_clips) &&
	       (property != FAKE_SCALING_FILTER || fake.has_scaling_filter);
}

int drmIsMaster(int fd)
{
	return true;
}

int drmGetCap(int fd, uint64_t capability, uint64_t *value)
{
	*value = capability == DRM_CAP_DUMB_BUFFER;
	return 0;
}

int drmSetClientCap(int fd, uint64_t capability, uint64_t value)
{
	return fake.no_atomic ? -1 : 0;
}

drmVersionPtr drmGetVersion(int fd)
{
	return COPY_OF(drmVersion, .name = "fake");
}

drmModeResPtr drmModeGetResources(int fd)
{
	return COPY_OF(drmModeRes, .count_connectors = FAKE_PIPES, .connectors = connectors,
		       .count_crtcs = FAKE_PIPES, .crtcs = crtcs);
}

drmModeConnectorPtr drmModeGetConnectorCurrent(int fd, uint32_t id)
{
	struct fake_pipe *pipe = &fake.pipes[id - FIRST_CONNECTOR];

	return COPY_OF(drmModeConnector, .connector_id = id, .connection = pipe->connection,
		       .connector_type_id = id - FIRST_CONNECTOR + 1, .modes = pipe->listed,
		       .count_modes = pipe->listed_count);
}

drmModeConnectorPtr drmModeGetConnector(int fd, uint32_t connectorId)
{
	if (fake.probe_waits_for) {
		sem_wait(fake.probe_waits_for);
		sem_post(fake.probe_waits_for);
	}
	fake.probes++;
	return drmModeGetConnectorCurrent(fd, connectorId);
}

const char *drmModeGetConnectorTypeName(uint32_t connector_type)
{
	return "HDMI-A";
}

uint32_t drmModeConnectorGetPossibleCrtcs(int fd, const drmModeConnector *connector)
{
	return 1U << (connector->connector_id - FIRST_CONNECTOR);
}

drmModeEncoderPtr drmModeGetEncoder(int fd, uint32_t encoder_id)
{
	return NULL;
}

drmModeCrtcPtr drmModeGetCrtc(int fd, uint32_t id)
{
	const struct fake_pipe *pipe = &fake.pipes[id - FIRST_CRTC];

	return COPY_OF(drmModeCrtc, .crtc_id = id, .buffer_id = (uint32_t)pipe->values[FAKE_FB_ID],
		       .mode_valid = pipe->mode.clock != 0, .mode = pipe->mode);
}

drmModePlaneResPtr drmModeGetPlaneResources(int fd)
{
	return COPY_OF(drmModePlaneRes, .count_planes = FAKE_PIPES, .planes = planes);
}

drmModePlanePtr drmModeGetPlane(int fd, uint32_t id)
{
	return COPY_OF(drmModePlane, .possible_crtcs = 1U << (id - FIRST_PLANE));
}

drmModeObjectPropertiesPtr drmModeObjectGetProperties(int fd, uint32_t id, uint32_t object_type)
{
	struct {
		drmModeObjectProperties list;
		uint32_t ids[FAKE_PROPERTIES];
		uint64_t values[FAKE_PROPERTIES];
	} *all = malloc(sizeof(*all));

	all->list = (drmModeObjectProperties){0, all->ids, all->values};
	for (uint32_t property = 0; property < FAKE_PROPERTIES; property++) {
		if (fake_has_property(id, property)) {
			all->ids[all->list.count_props] = property;
			all->values[all->list.count_props++] =
				fake.pipes[id % 100].values[property];
		}
	}
	return &all->list;
}

drmModePropertyPtr drmModeGetProperty(int fd, uint32_t id)
{
	static struct drm_mode_property_enum filters[] = {
		{0, "Default"},
		{FAKE_NEAREST_NEIGHBOUR, "Nearest Neighbor"},
	};
	drmModePropertyRes *property = COPY_OF(drmModePropertyRes, .enums = filters,
					       .count_enums = id == FAKE_SCALING_FILTER ? 2 : 0);

	memcpy(property->name, property_names[id], strlen(property_names[id]));
	return property;
}

drmModePropertyBlobPtr drmModeGetPropertyBlob(int fd, uint32_t blob_id)
{
	static uint8_t edid[128];

	edid[8] = (uint8_t)blob_id;
	return COPY_OF(drmModePropertyBlobRes, .length = sizeof(edid), .data = edid);
}

int drmCrtcGetSequence(int fd, uint32_t id, uint64_t *sequence, uint64_t *ns)
{
	*ns = FAKE_VBLANK_NS;
	return fake.no_vblanks ? -1 : 0;
}

#define FREES(function, type)                                                                      \
	void function(type ptr)                                                                    \
	{                                                                                          \
		free(ptr);                                                                         \
	}

FREES(drmFreeVersion, drmVersionPtr)
FREES(drmModeFreeResources, drmModeResPtr)
FREES(drmModeFreeConnector, drmModeConnectorPtr)
FREES(drmModeFreeEncoder, drmModeEncoderPtr)
FREES(drmModeFreeCrtc, drmModeCrtcPtr)
FREES(drmModeFreePlaneResources, drmModePlaneResPtr)
FREES(drmModeFreePlane, drmModePlanePtr)
FREES(drmModeFreeObjectProperties, drmModeObjectPropertiesPtr)
FREES(drmModeFreePropertyBlob, drmModePropertyBlobPtr)
FREES(drmModeFreeProperty, drmModePropertyPtr)
