/* What transform.h does for pictures, for colours of any size. It suits small regions. */
#pragma once

#include "video/transform.h"

/* As transform_draw(). With `averages`, each pixel is the mean of all those that it stands for. */
void resample_draw(struct transform transform, bool averages, const struct surface *colours,
		   const struct surface *surface, struct rect region);
