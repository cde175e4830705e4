/* The interface between the display and its outputs. Private to this folder. */
#pragma once

#include <glob.h>

#include "display/display.h"
#include "video/painter.h"

/* What an output tells the display. They are delivered from the event loop, lowest bit first. */
enum notification {
	NOTIFY_PROBE = 1 << 0, /* the last probe result is out of date */
	NOTIFY_SHOWN = 1 << 1, /* this and the rest go on to struct display_listener */
	NOTIFY_CHANGED = 1 << 2,
	NOTIFY_CLOSED = 1 << 3,
};

/* The part of the display that its outputs share. */
struct display_host {
	sd_event *loop;
	const char *root; /* what precedes /dev and /sys */
	struct display_settings settings;
	const struct vga_timing *timing;
	struct display_listener listener;
	bool switched_off;
	uint64_t flips, mode_sets, refused_flips, lost_flips;

	sd_event_source *defer_source;
	unsigned notifications;
	uint64_t shown_ns; /* for NOTIFY_SHOWN */
};

struct probe_result {
	enum presence presence;
	struct problem detail;
	bool covers_console;
	bool keep_trying; /* the result may change with no udev event */
	bool unfinished;  /* the backend is still probing, and will send NOTIFY_PROBE */
};

/* The first member of each backend's own struct. */
struct output {
	enum display_output kind;
	struct display_host *host;
	const struct surface *screen; /* for its size and format; the backend sets it */
	struct hotplug *hotplug;
	bool enabled; /* no better output is active, so `probed` is kept up to date */
	struct probe_result probed;
};

/* `self` is the backend's own struct, which starts zeroed. All but `probe` may be NULL. */
struct backend {
	size_t size;
	const char *subsystem; /* whose udev events call for a probe */

	/* Fails, with a negative errno, only if it could never work. */
	int (*open)(void *self, struct problem *problem);
	/* Also follows a failed open(). With a `subsystem`, a later probe() starts afresh. */
	void (*close)(void *self);

	/*
	 * Finds, checks or repairs the hardware, and fills a zeroed `result`. `routine` means that
	 * nothing hints at a change in the hardware, so an active output skips the slow checks.
	 */
	void (*probe)(void *self, bool routine, struct probe_result *result);

	/* The rest are called only while the output is active. While off, `picture` is NULL. */
	enum display_show_result (*show)(void *self, const struct layout *layout);
	struct display_refresh (*refresh)(void *self);
	void (*report)(const void *self, json_t *report);
	void (*toggle_pointer_capture)(void *self);
};

extern const struct backend drm_backend, fbdev_backend, window_backend, terminal_backend;
extern const char *const display_output_names[OUTPUTS];

void host_notify(struct display_host *host, unsigned notifications);

/*
 * Draws into `back`, unless `front` shows this picture already. Returns the area in which they now
 * differ. An output with one buffer passes it as both. A NULL picture is black.
 */
struct rect output_paint(const struct output *output, const struct painter *front,
			 struct painter *back, const struct layout *layout);

/* Lists the files /dev/STEM0, /dev/STEM1 and so on, perhaps none. End with globfree(). */
void list_devices(const char *root, const char *stem, glob_t *paths);

/* Records that opening `path` failed with a negative errno, unless the device has simply gone. */
void probe_result_set_error(struct probe_result *result, const char *path, int error);

/* display_new(), with /dev and /sys under the folder `root`, which must outlive the display. */
int display_new_under(const char *root, sd_event *loop, const struct display_settings *settings,
		      const struct vga_timing *timing, const struct display_listener *listener,
		      struct display **result, struct problem *problem);
