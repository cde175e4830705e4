/* Somewhere to show pictures. A display finds, loses and regains its hardware by itself. */
#pragma once

#include <systemd/sd-event.h>

#include "base/device_state.h"
#include "base/problem.h"
#include "video/layout.h"

enum display_output {
	OUTPUT_AUTO,
	OUTPUT_DRM,
	OUTPUT_FBDEV,
	OUTPUT_WINDOW,
	OUTPUT_TERMINAL,
	OUTPUT_NONE,
	OUTPUTS,
};

enum display_mode_kind {
	MODE_AUTO, /* the chip's, else 640x480@60, else the screen's preferred */
	MODE_CHIP,
	MODE_PREFERRED,
	MODE_EXACT,
};

struct display_mode {
	enum display_mode_kind kind;
	int width, height, hz; /* for MODE_EXACT; hz 0 takes any rate */
	bool needs_room; /* for MODE_AUTO: 640x480 is too small, so the preferred comes first */
};

enum display_upright {
	UPRIGHT_AUTO, /* in a window and a terminal only */
	UPRIGHT_NO,
	UPRIGHT_YES,
};

enum display_layout {
	LAYOUT_AUTO,
	LAYOUT_EXHIBIT, /* to the display this means only that a window starts wider */
	LAYOUT_CHIP,
};

/* All zero is the default. */
struct display_settings {
	enum display_output output;
	char connector[32]; /* such as HDMI-A-1; empty takes the first with a screen */
	struct display_mode mode;
	int quarter_turns;
	enum display_layout layout;
	enum display_upright upright;
	bool fullscreen; /* window only */
};

/* Called from the event loop, never from inside a display_*() call. */
struct display_listener {
	/* A screen came, went or changed size, or a frame was lost: show a picture again. */
	void (*changed)(void *user);
	/* The picture that was SHOW_PENDING is on screen, or never will be. */
	void (*shown)(void *user, uint64_t when_ns);
	/* Window and terminal: keys and buttons as evdev codes. Each press gets a release. */
	void (*key)(void *user, unsigned code, bool down);
	/* Window: an evdev REL_* axis moved. */
	void (*motion)(void *user, unsigned code, int amount);
	/* Window: a press, drag or release of the free pointer, from 0 to 1 each way. */
	void (*pointer)(void *user, double x, double y, bool down);
	/* The window was closed, or the terminal hung up. */
	void (*closed)(void *user);
	void *user;
};

/* When the screen refreshes. */
struct display_refresh {
	uint64_t period_ns;   /* 0 if it has no rate of its own */
	uint64_t vblank_ns;   /* a recent vblank on clock_now_ns(); 0 if it has no real vblanks */
	uint64_t blanking_ns; /* how long a vblank lasts; `vblank_ns` marks its end */
};

enum display_show_result {
	SHOW_DONE,    /* it is on screen, or was already, or there is no screen */
	SHOW_PENDING, /* `shown` will follow, even if the device fails; show nothing until then */
	SHOW_RETRY,   /* not taken: offer a picture again at the next vblank */
};

struct display;

/*
 * `timing` is the chip's, and must outlive it. Missing hardware is no error; an output that can
 * never work, such as a terminal on a pipe, is. Returns 0 or a negative errno.
 */
int display_new(sd_event *loop, const struct display_settings *settings,
		const struct vga_timing *timing, const struct display_listener *listener,
		struct display **result, struct problem *problem);
void display_free(struct display *display);

/* Changes the mode if another would suit this chip better. */
void display_set_timing(struct display *display, const struct vga_timing *timing);

/* Changes the mode, if it is automatic, as struct display_mode's `needs_room` says. */
void display_set_needs_room(struct display *display, bool needs_room);

/* The pixels that a picture can fill, once `rotate` is allowed for. No screen counts as 640x480. */
struct rect display_size(const struct display *display);

/* The output that shows pictures now, or OUTPUT_NONE. */
enum display_output display_active_output(const struct display *display);

/* In a window or a terminal, so that someone sits at its keyboard. */
static inline bool display_is_on_desktop(const struct display *display)
{
	enum display_output output = display_active_output(display);

	return output == OUTPUT_WINDOW || output == OUTPUT_TERMINAL;
}

/* Cheap enough to ask once a frame. */
struct display_refresh display_refresh(struct display *display);

/*
 * Turns the layout by `rotate`, and fits it to the screen. Draws and flips only if that differs
 * from what is on screen. Never blocks for long.
 */
enum display_show_result display_show(struct display *display, const struct layout *layout);

/* Whether it has the machine's own screen, even unplugged, in place of the text console. */
bool display_covers_console(const struct display *display);

/* While suspended, drm and fbdev leave the screen to the text console. */
void display_suspend(struct display *display, bool suspended);

/*
 * Off, drm and fbdev stop the signal, a window and a terminal go black, and display_show() draws
 * nothing. It lasts through hotplug. A new display is on, and `changed` follows each change.
 */
void display_set_power(struct display *display, bool on);

/* Window only: holds the pointer for mouse look, or lets it go. */
void display_toggle_pointer_capture(struct display *display);

const struct device_state *display_state(const struct display *display);

/* Adds "display" to `devices`, with the output, mode, and counts of flips and mode sets. */
void display_report(const struct display *display, json_t *devices);

/* For configuration. Each returns 0 or -EINVAL. */
int display_output_parse(const char *text, enum display_output *output, struct problem *problem);
int display_mode_parse(const char *text, struct display_mode *mode, struct problem *problem);
