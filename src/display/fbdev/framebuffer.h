/* An open, mapped /dev/fbN. */
#pragma once

#include <linux/fb.h>

#include "video/surface.h"

struct framebuffer {
	int fd;
	unsigned number;
	char path[128];
	struct fb_var_screeninfo found; /* put back at the end, if we changed the depth */
	struct fb_var_screeninfo layout;
	void *mapping;
	size_t size;
	struct surface surface;
};

/* Returns 0, -ENOTSUP if it has no pixel format of ours, or another negative errno. */
int framebuffer_open(const char *path, struct framebuffer **result);
void framebuffer_free(struct framebuffer *framebuffer);

/* False once it has gone, or another program has changed its size or depth. */
bool framebuffer_is_unchanged(const struct framebuffer *framebuffer);
