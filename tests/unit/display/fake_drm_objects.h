/* What the stand-in's two files share. */
#pragma once

#include "fake_drm.h"

enum {
	FIRST_CONNECTOR = 100,
	FIRST_CRTC = 200,
	FIRST_PLANE = 300,
};

/* Whether the connector, CRTC or plane `object` has this property. */
bool fake_has_property(uint32_t object, uint32_t property);
