#include "world/pose.h"

#include <math.h>

struct pose pose_from_pov(const struct raybox_pov *pov)
{
	return (struct pose){
		.x = (double)pov->player_x / RAYBOX_POV_ONE,
		.y = (double)pov->player_y / RAYBOX_POV_ONE,
		.heading = atan2(pov->facing_x, pov->facing_y),
		.zoom = hypot(pov->facing_x, pov->facing_y) / RAYBOX_POV_ONE,
	};
}

struct raybox_pov pose_to_pov(const struct pose *pose)
{
	return raybox_pov_look(pose->x, pose->y, pose->heading, pose->zoom);
}
