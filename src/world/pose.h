/* A view in the terms of someone who walks. */
#pragma once

#include "chips/raybox/registers.h"

struct pose {
	double x, y;    /* cells */
	double heading; /* radians; it faces (sin, cos), and turns left as it grows */
	double zoom;    /* the length of the facing vector */
};

/* Any registers give a pose, though not every view plane survives the way back. */
struct pose pose_from_pov(const struct raybox_pov *pov);
struct raybox_pov pose_to_pov(const struct pose *pose);
