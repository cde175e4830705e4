/* The fbdev output: one buffer, drawn into while it shows. */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "display/fbdev/console.h"
#include "display/fbdev/framebuffer.h"
#include "display/nodes.h"

struct fbdev_output {
	struct display_host *host;
	struct framebuffer *framebuffer;
	bool console_silenced;
	struct painter painter;
};

static int fbdev_open(struct display_host *host, void **self, struct problem *problem)
{
	struct fbdev_output *fbdev = calloc(1, sizeof(*fbdev));

	if (!fbdev)
		return -ENOMEM;
	fbdev->host = host;
	*self = fbdev;
	return 0;
}

static void drop_framebuffer(struct fbdev_output *fbdev)
{
	framebuffer_free(fbdev->framebuffer);
	fbdev->framebuffer = NULL;
	console_resume();
	fbdev->console_silenced = false;
}

/* A picture left standing would look like an exhibit that has frozen. */
static void fbdev_release(void *self)
{
	struct fbdev_output *fbdev = self;

	if (fbdev->framebuffer && framebuffer_is_unchanged(fbdev->framebuffer)) {
		const struct surface *surface = &fbdev->framebuffer->surface;

		for (int y = 0; y < surface->height; y++)
			memset((char *)surface->pixels + (size_t)y * surface->pitch, 0,
			       (size_t)surface->width * pixel_format_bytes(surface->format));
	}
	drop_framebuffer(fbdev);
}

static void fbdev_close(void *self)
{
	fbdev_release(self);
	free(self);
}

/* `auto` leaves a card's emulated framebuffer to the drm output, which knows why it is dark. */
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

static void try_node(struct fbdev_output *fbdev, const char *path, struct finding *finding)
{
	int error = framebuffer_open(path, &fbdev->framebuffer);

	if (error == 0) {
		fbdev->painter = (struct painter){.surface = fbdev->framebuffer->surface};
		host_announce(fbdev->host, NEWS_CHANGED);
		return;
	}
	if (error == -ENOTSUP)
		problem_set(&finding->detail, error,
			    "%s offers neither RGB565 nor 32-bit RGB; boot it with 16 or 32 bits a "
			    "pixel",
			    path);
	else if (!node_explain(path, error, &finding->detail))
		return;
	finding->presence = PRESENCE_BLOCKED;
	finding->keep_trying = true;
}

static void search(struct fbdev_output *fbdev, struct finding *finding)
{
	const char *wanted = fbdev->host->settings.connector;
	glob_t nodes;

	finding->presence = PRESENCE_ABSENT;
	problem_set(&finding->detail, 0, "no framebuffer /dev/%s; waiting for one",
		    strncasecmp(wanted, "fb", 2) == 0 ? wanted : "fbN");
	nodes_list(fbdev->host, "fb", &nodes);
	for (size_t i = 0; i < nodes.gl_pathc && !fbdev->framebuffer; i++)
		if (is_wanted(fbdev->host, strrchr(nodes.gl_pathv[i], '/') + 1))
			try_node(fbdev, nodes.gl_pathv[i], finding);
	globfree(&nodes);
}

/* Where the console can't be stopped, each look paints over whatever it has written. */
static bool contend_with_console(struct fbdev_output *fbdev)
{
	if (fbdev->console_silenced ||
	    !console_draws_on(fbdev->framebuffer->fd, fbdev->framebuffer->number))
		return false;
	fbdev->console_silenced = console_silence();
	fbdev->painter.painted = false;
	host_announce(fbdev->host, NEWS_CHANGED);
	return !fbdev->console_silenced;
}

static void fbdev_look(void *self, bool routine, struct finding *finding)
{
	struct fbdev_output *fbdev = self;

	if (fbdev->framebuffer && !framebuffer_is_unchanged(fbdev->framebuffer))
		drop_framebuffer(fbdev);
	if (!fbdev->framebuffer)
		search(fbdev, finding);
	if (!fbdev->framebuffer)
		return;

	const struct fb_var_screeninfo *layout = &fbdev->framebuffer->layout;
	finding->presence = PRESENCE_PRESENT;
	finding->covers_console = true;
	finding->keep_trying = contend_with_console(fbdev);
	problem_set(&finding->detail, 0, "%s at %ux%u, %u bits a pixel%s", fbdev->framebuffer->path,
		    layout->xres, layout->yres, layout->bits_per_pixel,
		    finding->keep_trying
			    ? "; the text console draws there too, so the picture is "
			      "repainted each second (boot with fbcon=map:9 to stop it)"
			    : "");
}

static enum display_show_result fbdev_show(void *self, const struct picture *picture)
{
	struct fbdev_output *fbdev = self;
	struct orientation orientation = host_orientation(fbdev->host, false);

	if (rect_is_empty(painter_damage(&fbdev->painter, orientation, picture)))
		return SHOW_DONE;
	if (!framebuffer_is_unchanged(fbdev->framebuffer)) {
		host_announce(fbdev->host, NEWS_LOOK);
		return SHOW_DONE;
	}
	painter_draw(&fbdev->painter, orientation, picture);
	fbdev->host->flips++;
	return SHOW_DONE;
}

static void fbdev_report(const void *self, json_t *report)
{
	const struct framebuffer *framebuffer = ((const struct fbdev_output *)self)->framebuffer;

	report_surface(report, &framebuffer->surface);
	json_object_set_new(report, "device", json_string(framebuffer->path));
}

const struct backend fbdev_backend = {
	.open = fbdev_open,
	.close = fbdev_close,
	.look = fbdev_look,
	.subsystem = "graphics",
	.release = fbdev_release,
	.show = fbdev_show,
	.report = fbdev_report,
};
