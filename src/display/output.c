#include "display/output.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

void host_notify(struct display_host *host, unsigned notifications)
{
	host->notifications |= notifications;
	sd_event_source_set_enabled(host->defer_source, SD_EVENT_ONESHOT);
}

struct rect output_paint(const struct output *output, const struct painter *front,
			 struct painter *back, const struct layout *layout)
{
	struct rect damage = {0, 0, back->surface.width, back->surface.height};
	int quarter_turns = output->host->settings.quarter_turns;

	if (!layout) {
		for (int y = 0; y < damage.height; y++)
			memset(surface_row(&back->surface, y), 0,
			       (size_t)damage.width * pixel_format_bytes(back->surface.format));
		back->painted = false;
		return damage;
	}
	if (front->surface.width == damage.width && front->surface.height == damage.height)
		damage = painter_damage(front, quarter_turns, layout);
	if (!rect_is_empty(damage))
		painter_draw(back, quarter_turns, layout);
	return damage;
}

void list_devices(const char *root, const char *stem, glob_t *paths)
{
	char pattern[PATH_MAX];

	*paths = (glob_t){0};
	snprintf(pattern, sizeof(pattern), "%s/dev/%s[0-9]*", root, stem);
	glob(pattern, 0, NULL, paths);
}

void probe_result_set_error(struct probe_result *result, const char *path, int error)
{
	struct problem *detail = &result->detail;

	if (error == -ENOENT || error == -ENODEV || error == -ENXIO)
		return;
	result->presence = PRESENCE_BLOCKED;
	result->keep_trying = true;
	if (error == -EACCES)
		problem_set(detail, error,
			    "no permission to open %s; add this user to the group video", path);
	else if (error == -EPERM)
		problem_set(detail, error,
			    "a device policy forbids %s; check the service's DeviceAllow=, and "
			    "restart it",
			    path);
	else if (error == -EBUSY)
		problem_set(detail, error,
			    "another program, such as a desktop or a boot splash, is DRM master of "
			    "%s; waiting for it to let go",
			    path);
	else if (error == -ENOTSUP)
		problem_set(detail, error,
			    "%s offers neither RGB565 nor 32-bit RGB; boot it with 16 or 32 bits a "
			    "pixel",
			    path);
	else
		problem_set(detail, error, "cannot open %s: %s", path, strerror(-error));
}
