#include "display/fbdev/framebuffer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "base/util.h"

static bool find_format(const struct fb_var_screeninfo *layout, enum pixel_format *format)
{
	static const struct {
		unsigned bits, red, green, blue;
		enum pixel_format format;
	} known[] = {
		{32, 16, 8, 0, PIXEL_XRGB8888},
		{32, 0, 8, 16, PIXEL_XBGR8888},
		{16, 11, 5, 0, PIXEL_RGB565},
	};

	for (size_t i = 0; i < COUNT_OF(known); i++) {
		*format = known[i].format;
		if (layout->bits_per_pixel == known[i].bits && layout->red.offset == known[i].red &&
		    layout->green.offset == known[i].green && layout->blue.offset == known[i].blue)
			return true;
	}
	return false;
}

/* Setting even the layout that it has makes a driver light a screen that no console has lit. */
static int settle_layout(struct framebuffer *framebuffer)
{
	const unsigned depths[] = {framebuffer->found.bits_per_pixel, 32, 16};

	for (size_t i = 0; i < COUNT_OF(depths); i++) {
		struct fb_var_screeninfo wanted = framebuffer->found;

		wanted.bits_per_pixel = depths[i];
		wanted.activate = FB_ACTIVATE_NOW | FB_ACTIVATE_FORCE;
		ioctl(framebuffer->fd, FBIOPUT_VSCREENINFO, &wanted);
		if (ioctl(framebuffer->fd, FBIOGET_VSCREENINFO, &framebuffer->layout) < 0)
			return -errno;
		if (find_format(&framebuffer->layout, &framebuffer->surface.format))
			return 0;
	}
	return -ENOTSUP;
}

static int map(struct framebuffer *framebuffer, const struct fb_fix_screeninfo *memory)
{
	const struct fb_var_screeninfo *layout = &framebuffer->layout;
	struct surface *surface = &framebuffer->surface;
	size_t bytes = pixel_format_bytes(surface->format), pitch = memory->line_length;
	size_t lead = memory->smem_start % (size_t)sysconf(_SC_PAGESIZE);
	size_t first = layout->yoffset * pitch + layout->xoffset * bytes;

	if (!layout->xres || layout->xres > SURFACE_SIDE_MAX || !layout->yres ||
	    layout->yres > SURFACE_SIDE_MAX || pitch < layout->xres * bytes ||
	    first + (layout->yres - 1) * pitch + layout->xres * bytes > memory->smem_len)
		return -ENOTSUP;
	framebuffer->size = lead + memory->smem_len;
	framebuffer->mapping = mmap(NULL, framebuffer->size, PROT_READ | PROT_WRITE, MAP_SHARED,
				    framebuffer->fd, 0);
	if (framebuffer->mapping == MAP_FAILED)
		return -errno;
	*surface = (struct surface){(char *)framebuffer->mapping + lead + first, pitch,
				    (int)layout->xres, (int)layout->yres, surface->format};
	return 0;
}

static int take(struct framebuffer *framebuffer, const char *path)
{
	struct fb_fix_screeninfo memory;
	struct stat node;

	snprintf(framebuffer->path, sizeof(framebuffer->path), "%s", path);
	framebuffer->fd = open(path, O_RDWR | O_CLOEXEC);
	if (framebuffer->fd < 0 || fstat(framebuffer->fd, &node) < 0 ||
	    ioctl(framebuffer->fd, FBIOGET_VSCREENINFO, &framebuffer->found) < 0)
		return -errno;
	framebuffer->number = minor(node.st_rdev);

	int error = settle_layout(framebuffer);
	if (error < 0)
		return error;
	if (ioctl(framebuffer->fd, FBIOGET_FSCREENINFO, &memory) < 0)
		return -errno;
	ioctl(framebuffer->fd, FBIOBLANK, FB_BLANK_UNBLANK);
	return map(framebuffer, &memory);
}

int framebuffer_open(const char *path, struct framebuffer **result)
{
	struct framebuffer *framebuffer = malloc(sizeof(*framebuffer));

	if (!framebuffer)
		return -ENOMEM;
	*framebuffer = (struct framebuffer){.mapping = MAP_FAILED};

	int error = take(framebuffer, path);
	if (error < 0)
		framebuffer_free(framebuffer);
	else
		*result = framebuffer;
	return error;
}

void framebuffer_free(struct framebuffer *framebuffer)
{
	if (!framebuffer)
		return;
	if (framebuffer->mapping != MAP_FAILED)
		munmap(framebuffer->mapping, framebuffer->size);
	if (framebuffer->layout.bits_per_pixel != framebuffer->found.bits_per_pixel)
		ioctl(framebuffer->fd, FBIOPUT_VSCREENINFO, &framebuffer->found);
	if (framebuffer->fd >= 0)
		close(framebuffer->fd);
	free(framebuffer);
}

bool framebuffer_is_unchanged(const struct framebuffer *framebuffer)
{
	const struct fb_var_screeninfo *ours = &framebuffer->layout;
	struct fb_var_screeninfo now;

	return ioctl(framebuffer->fd, FBIOGET_VSCREENINFO, &now) == 0 && now.xres == ours->xres &&
	       now.yres == ours->yres && now.xres_virtual == ours->xres_virtual &&
	       now.bits_per_pixel == ours->bits_per_pixel && now.xoffset == ours->xoffset &&
	       now.yoffset == ours->yoffset;
}
