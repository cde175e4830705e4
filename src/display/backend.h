/* What the display asks of each output, and what it offers them. Private to this folder. */
#pragma once

#include "display/display.h"
#include "video/painter.h"

enum news {
	NEWS_LOOK = 1 << 0, /* for the display itself: what the last look found is out of date */
	NEWS_SHOWN = 1 << 1,
	NEWS_CHANGED = 1 << 2,
	NEWS_CLOSED = 1 << 3,
};

/* Outlives every output. */
struct display_host {
	sd_event *loop;
	const char *root; /* what precedes /dev and /sys */
	struct display_settings settings;
	const struct vga_timing *timing;
	struct display_listener listener;
	uint64_t flips, mode_sets, refused_flips, lost_flips;

	sd_event_source *herald; /* passes the news on from the loop */
	unsigned news;
	uint64_t shown_ns;
};

static inline void host_announce(struct display_host *host, unsigned news)
{
	host->news |= news;
	sd_event_source_set_enabled(host->herald, SD_EVENT_ONESHOT);
}

static inline void host_announce_shown(struct display_host *host, uint64_t when_ns)
{
	host->shown_ns = when_ns;
	host_announce(host, NEWS_SHOWN);
}

static inline struct orientation host_orientation(const struct display_host *host, bool on_a_desk)
{
	enum display_upright upright = host->settings.upright;

	return (struct orientation){
		.quarter_turns = host->settings.quarter_turns,
		.upright = upright == UPRIGHT_AUTO ? on_a_desk : upright == UPRIGHT_YES,
	};
}

/* Reports the size of `surface` as the mode, and its format. */
static inline void report_surface(json_t *report, const struct surface *surface)
{
	static const char *const formats[] = {
		[PIXEL_COLOUR] = "text",
		[PIXEL_RGB565] = "RGB565",
		[PIXEL_XRGB8888] = "XRGB8888",
		[PIXEL_XBGR8888] = "XBGR8888",
	};

	json_object_set_new(report, "mode", json_sprintf("%dx%d", surface->width, surface->height));
	json_object_set_new(report, "format", json_string(formats[surface->format]));
}

/* What an output found when it looked for its hardware. */
struct finding {
	enum presence presence;
	struct problem detail;
	bool covers_console;
	bool keep_trying; /* this may change with no udev event */
};

static inline bool finding_is_lit(const struct finding *finding)
{
	return finding->presence == PRESENCE_PRESENT || finding->presence == PRESENCE_UNKNOWN;
}

/* Any member from `subsystem` on may be NULL. */
struct backend {
	/* Touches no hardware. Fails, with a negative errno, only if it could never work. */
	int (*open)(struct display_host *host, void **self, struct problem *problem);
	void (*close)(void *self);

	/*
	 * Takes, checks or repairs the hardware, and fills a zeroed `finding`. `routine` means that
	 * nothing hints at a change in the hardware, so a lit output should spare the slow checks.
	 */
	void (*look)(void *self, bool routine, struct finding *finding);

	const char *subsystem; /* whose udev events call for a look */

	/* Leaves the screen to the text console until the next look. */
	void (*release)(void *self);

	/* The rest are called only while the last finding was lit. */
	enum display_show_result (*show)(void *self, const struct picture *picture);
	struct display_rhythm (*rhythm)(void *self);
	void (*report)(const void *self, json_t *report);
	void (*toggle_pointer_capture)(void *self);
};

extern const struct backend drm_backend, fbdev_backend, window_backend, terminal_backend,
	none_backend;

extern const char *const display_output_names[OUTPUTS];

/* display_new(), looking for devices under the folder `root`, which is borrowed for good. */
int display_new_under(const char *root, sd_event *loop, const struct display_settings *settings,
		      const struct vga_timing *timing, const struct display_listener *listener,
		      struct display **result, struct problem *problem);
