/* The fbdev output: one buffer, drawn into while it shows. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/fb.h>
#include <linux/kd.h>
#include <linux/vt.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "display/crash.h"
#include "display/output.h"

struct fbdev_output {
	struct output base;
	void *mapping; /* NULL without a framebuffer; the members below are then stale */
	size_t size;
	int fd;
	char path[128];
	struct fb_var_screeninfo found; /* put back at the end, if we changed the depth */
	struct fb_var_screeninfo layout;
	int blank; /* the FB_BLANK_ level that we last set, or -1 */
	struct painter painter;
};

/* The text console while we have stopped it drawing. The crash handler must be able to find it. */
static int console_fd = -1;

static void resume_console(void)
{
	if (console_fd < 0)
		return;
	ioctl(console_fd, KDSETMODE, KD_TEXT);
	close(console_fd);
	console_fd = -1;
}

/*
 * The kernel allows this only to root and to a program started from that console. A console whose
 * switching a process controls is a desktop's, and not ours to change.
 */
static bool stop_console(const char *path)
{
	int fd = open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
	struct vt_mode mode;

	if (fd < 0)
		return false;
	if (ioctl(fd, VT_GETMODE, &mode) < 0 || mode.mode != VT_AUTO ||
	    ioctl(fd, KDSETMODE, KD_GRAPHICS) < 0) {
		close(fd);
		return false;
	}
	console_fd = fd;
	crash_set_handler(resume_console);
	return true;
}

static bool console_draws_on(int fd)
{
	struct fb_con2fbmap map = {.console = 1};
	struct stat node;

	return console_fd < 0 && ioctl(fd, FBIOGET_CON2FBMAP, &map) == 0 && fstat(fd, &node) == 0 &&
	       map.framebuffer == minor(node.st_rdev);
}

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

static int map_pixels(struct fbdev_output *fbdev, enum pixel_format format)
{
	const struct fb_var_screeninfo *layout = &fbdev->layout;
	struct fb_fix_screeninfo memory;

	if (ioctl(fbdev->fd, FBIOGET_FSCREENINFO, &memory) < 0)
		return -errno;

	size_t bytes = pixel_format_bytes(format), pitch = memory.line_length;
	size_t lead = memory.smem_start % (size_t)sysconf(_SC_PAGESIZE);
	size_t first = layout->yoffset * pitch + layout->xoffset * bytes;
	if (!layout->xres || layout->xres > SURFACE_SIDE_MAX || !layout->yres ||
	    layout->yres > SURFACE_SIDE_MAX || pitch < layout->xres * bytes ||
	    first + (layout->yres - 1) * pitch + layout->xres * bytes > memory.smem_len)
		return -ENOTSUP;
	fbdev->size = lead + memory.smem_len;

	char *mapping = mmap(NULL, fbdev->size, PROT_READ | PROT_WRITE, MAP_SHARED, fbdev->fd, 0);
	if (mapping == MAP_FAILED)
		return -errno;
	fbdev->mapping = mapping;
	fbdev->painter =
		(struct painter){.surface = {mapping + lead + first, pitch, (int)layout->xres,
					     (int)layout->yres, format}};
	fbdev->blank = -1;
	return 0;
}

/* It sets even the layout that it found, as that makes a driver enable a screen that is off. */
static int set_up(struct fbdev_output *fbdev)
{
	if (ioctl(fbdev->fd, FBIOGET_VSCREENINFO, &fbdev->found) < 0)
		return -errno;

	const unsigned depths[] = {fbdev->found.bits_per_pixel, 32, 16};
	for (size_t i = 0; i < COUNT_OF(depths); i++) {
		struct fb_var_screeninfo wanted = fbdev->found;
		enum pixel_format format;

		wanted.bits_per_pixel = depths[i];
		wanted.activate = FB_ACTIVATE_NOW | FB_ACTIVATE_FORCE;
		ioctl(fbdev->fd, FBIOPUT_VSCREENINFO, &wanted);
		if (ioctl(fbdev->fd, FBIOGET_VSCREENINFO, &fbdev->layout) < 0)
			return -errno;
		if (find_format(&fbdev->layout, &format))
			return map_pixels(fbdev, format);
	}
	return -ENOTSUP;
}

static void close_device(struct fbdev_output *fbdev)
{
	if (fbdev->mapping)
		munmap(fbdev->mapping, fbdev->size);
	fbdev->mapping = NULL;
	if (fbdev->layout.bits_per_pixel != fbdev->found.bits_per_pixel)
		ioctl(fbdev->fd, FBIOPUT_VSCREENINFO, &fbdev->found);
	close(fbdev->fd);
	resume_console();
}

static int open_device(struct fbdev_output *fbdev, const char *path)
{
	snprintf(fbdev->path, sizeof(fbdev->path), "%s", path);
	fbdev->fd = open(path, O_RDWR | O_CLOEXEC);
	if (fbdev->fd < 0)
		return -errno;

	int error = set_up(fbdev);
	if (error < 0)
		close_device(fbdev);
	else
		host_notify(fbdev->base.host, NOTIFY_CHANGED);
	return error;
}

/* False once the device has gone, or another program has changed its size or depth. */
static bool is_unchanged(const struct fbdev_output *fbdev)
{
	const struct fb_var_screeninfo *ours = &fbdev->layout;
	struct fb_var_screeninfo now;

	return ioctl(fbdev->fd, FBIOGET_VSCREENINFO, &now) == 0 && now.xres == ours->xres &&
	       now.yres == ours->yres && now.xres_virtual == ours->xres_virtual &&
	       now.bits_per_pixel == ours->bits_per_pixel && now.xoffset == ours->xoffset &&
	       now.yoffset == ours->yoffset;
}

/* It clears the screen, as a picture left standing would look like an exhibit that has frozen. */
static void fbdev_close(void *self)
{
	struct fbdev_output *fbdev = self;

	if (!fbdev->mapping)
		return;
	if (is_unchanged(fbdev))
		output_paint(self, &fbdev->painter, &fbdev->painter, NULL);
	if (fbdev->blank != FB_BLANK_UNBLANK)
		ioctl(fbdev->fd, FBIOBLANK, FB_BLANK_UNBLANK);
	close_device(fbdev);
}

/* `auto` skips the framebuffer that a DRM card emulates, as the drm output handles that card. */
static bool is_wanted(const struct display_host *host, const char *name)
{
	const char *wanted = host->settings.connector;
	bool automatic = host->settings.output == OUTPUT_AUTO;
	char card[PATH_MAX];

	if (*wanted && (automatic || strncasecmp(wanted, "fb", 2) == 0))
		return strcasecmp(wanted, name) == 0;
	snprintf(card, sizeof(card), "%s/sys/class/graphics/%s/device/drm", host->root, name);
	return !automatic || access(card, F_OK) < 0;
}

static void search(struct fbdev_output *fbdev, struct probe_result *result)
{
	const char *wanted = fbdev->base.host->settings.connector;
	glob_t paths;

	result->presence = PRESENCE_ABSENT;
	problem_set(&result->detail, 0, "no framebuffer /dev/%s; waiting for one",
		    strncasecmp(wanted, "fb", 2) == 0 ? wanted : "fbN");
	list_devices(fbdev->base.host->root, "fb", &paths);
	for (size_t i = 0; i < paths.gl_pathc && !fbdev->mapping; i++) {
		const char *path = paths.gl_pathv[i];
		int error = 0;

		if (is_wanted(fbdev->base.host, strrchr(path, '/') + 1))
			error = open_device(fbdev, path);
		if (error < 0)
			probe_result_set_error(result, path, error);
	}
	globfree(&paths);
}

static void fbdev_probe(void *self, bool routine, struct probe_result *result)
{
	struct fbdev_output *fbdev = self;
	int blank = fbdev->base.host->switched_off ? FB_BLANK_POWERDOWN : FB_BLANK_UNBLANK;

	if (fbdev->mapping && !is_unchanged(fbdev))
		close_device(fbdev);
	if (!fbdev->mapping)
		search(fbdev, result);
	if (!fbdev->mapping)
		return;
	if (blank != fbdev->blank)
		ioctl(fbdev->fd, FBIOBLANK, blank);
	fbdev->blank = blank;
	fbdev->base.screen = &fbdev->painter.surface;
	*result = (struct probe_result){.presence = PRESENCE_PRESENT, .covers_console = true};

	/* Where the console can't be stopped, each probe paints over whatever it has written. */
	if (blank == FB_BLANK_UNBLANK && console_draws_on(fbdev->fd)) {
		result->keep_trying = !stop_console("/dev/tty0") && !stop_console("/dev/tty");
		fbdev->painter.painted = false;
		host_notify(fbdev->base.host, NOTIFY_CHANGED);
	}
	problem_set(&result->detail, 0, "%s at %ux%u, %u bits a pixel%s", fbdev->path,
		    fbdev->layout.xres, fbdev->layout.yres, fbdev->layout.bits_per_pixel,
		    result->keep_trying ? "; the text console draws there too, so the picture is "
					  "repainted each second (boot with fbcon=map:9 to stop it)"
					: "");
}

static enum display_show_result fbdev_show(void *self, const struct layout *layout)
{
	struct fbdev_output *fbdev = self;

	if (!is_unchanged(fbdev))
		host_notify(fbdev->base.host, NOTIFY_PROBE);
	else if (!rect_is_empty(output_paint(self, &fbdev->painter, &fbdev->painter, layout)))
		fbdev->base.host->flips++;
	return SHOW_DONE;
}

static void fbdev_report(const void *self, json_t *report)
{
	const struct fbdev_output *fbdev = self;

	json_object_set_new(report, "device", json_string(fbdev->path));
}

const struct backend fbdev_backend = {
	.size = sizeof(struct fbdev_output),
	.subsystem = "graphics",
	.close = fbdev_close,
	.probe = fbdev_probe,
	.show = fbdev_show,
	.report = fbdev_report,
};
